-- A product's sales in the last ten minutes, for each of its orders.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT order_id, SUM(quantity) OVER recent AS sold, MAX(unit_price) OVER recent AS dearest
FROM orders
WINDOW recent AS (PARTITION BY product_id ORDER BY ordered RANGE BETWEEN INTERVAL '10' MINUTE PRECEDING AND CURRENT ROW);
