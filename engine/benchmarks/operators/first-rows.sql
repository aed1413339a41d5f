-- The first order of each customer and product.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT customer_id, product_id, order_id
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY customer_id, product_id ORDER BY ordered) AS place FROM orders)
WHERE place = 1;
