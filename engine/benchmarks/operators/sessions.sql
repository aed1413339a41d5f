-- Each customer's bursts of orders.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT customer_id, window_start, COUNT(*) AS placed, SUM(quantity) AS items
FROM TABLE(SESSION(TABLE orders PARTITION BY customer_id, DESCRIPTOR(ordered), INTERVAL '1' MINUTE))
GROUP BY customer_id, window_start, window_end;
