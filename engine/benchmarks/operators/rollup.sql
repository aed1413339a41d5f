-- Sales by currency and status, with subtotals.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT currency, status, COUNT(*) AS placed, SUM(unit_price) AS total, COUNT(DISTINCT product_id) AS products
FROM orders GROUP BY ROLLUP (currency, status);
