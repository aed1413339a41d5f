-- Orders that have not been shipped.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT order_id, status FROM orders
WHERE NOT EXISTS (SELECT 1 FROM shipments WHERE shipments.order_id = orders.order_id);
