-- The two busiest pages of each minute, from two minutes of generated visits.
--   ./millrace run examples/busiest-pages.sql
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE visits (
  n BIGINT,
  page AS CASE WHEN n % 6 < 3 THEN '/home' WHEN n % 6 < 5 THEN '/search' ELSE '/cart' END,
  seen AS TO_TIMESTAMP_LTZ(n * 1000, 3),
  WATERMARK FOR seen AS seen - INTERVAL '5' SECOND
) WITH (
  'connector' = 'datagen',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '119'
);

CREATE TABLE busiest (window_end TIMESTAMP(3), place BIGINT, page STRING, visits BIGINT)
  WITH ('connector' = 'print');

CREATE VIEW per_minute AS
SELECT window_start, window_end, page, COUNT(*) AS visits
FROM TABLE(TUMBLE(TABLE visits, DESCRIPTOR(seen), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, page;

INSERT INTO busiest
SELECT window_end, place, page, visits
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY visits DESC) AS place
  FROM per_minute
)
WHERE place <= 2;
