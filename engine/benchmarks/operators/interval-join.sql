-- Orders of one product that follow each other within half a minute.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT earlier.order_id, later.order_id AS next_id
FROM orders AS earlier JOIN orders AS later
  ON earlier.product_id = later.product_id
  AND later.ordered BETWEEN earlier.ordered + INTERVAL '1' SECOND AND earlier.ordered + INTERVAL '30' SECOND;
