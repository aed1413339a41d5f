-- The hundred best customers by what they have spent so far.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT customer_id, spent
FROM (
  SELECT *, ROW_NUMBER() OVER (ORDER BY spent DESC, customer_id) AS place
  FROM (SELECT customer_id, SUM(unit_price * quantity) AS spent FROM orders GROUP BY customer_id)
)
WHERE place <= 100;
