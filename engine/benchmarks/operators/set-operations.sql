-- Customers who have paid in euros and never in yen.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT customer_id FROM orders WHERE currency = 'EUR'
EXCEPT
SELECT customer_id FROM orders WHERE currency = 'JPY';
