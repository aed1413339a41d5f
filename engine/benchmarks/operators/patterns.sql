-- Runs of rising prices of one product.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT *
FROM orders MATCH_RECOGNIZE (
  PARTITION BY product_id ORDER BY ordered, order_id
  MEASURES low.unit_price AS lowest, LAST(rising.unit_price) AS highest, COUNT(rising.order_id) AS steps
  AFTER MATCH SKIP PAST LAST ROW
  PATTERN (low rising{2,} falling)
  DEFINE
    rising AS rising.unit_price > COALESCE(LAST(rising.unit_price, 1), low.unit_price),
    falling AS falling.unit_price < LAST(rising.unit_price)
);
