-- The three best-selling products of each five minutes, in steps of one.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT window_end, product_id, items
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY items DESC, product_id) AS place
  FROM (
    SELECT window_start, window_end, product_id, SUM(quantity) AS items
    FROM TABLE(HOP(TABLE orders, DESCRIPTOR(ordered), INTERVAL '1' MINUTE, INTERVAL '5' MINUTE))
    GROUP BY window_start, window_end, product_id
  )
)
WHERE place <= 3;
