-- The hundred dearest orders of each currency, with their places.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT currency, order_id, unit_price, place
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY currency ORDER BY unit_price DESC, order_id) AS place FROM orders)
WHERE place <= 100;
