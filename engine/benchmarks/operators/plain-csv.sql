-- Little more than reading.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT order_id, remark FROM orders WHERE status <> 'paid' AND quantity > 8;
