-- Runs while the image is built, to find the classes that most jobs load.
CREATE TABLE events (
  id BIGINT,
  ts AS TO_TIMESTAMP_LTZ(id * 100, 3),
  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
) WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '100');

CREATE TABLE totals (k BIGINT, window_end TIMESTAMP(3), n BIGINT, total BIGINT) WITH ('connector' = 'blackhole');

INSERT INTO totals
SELECT k, window_end, COUNT(*), SUM(id)
FROM (SELECT *, MOD(id, 3) AS k FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '5' SECOND)))
WHERE id > 0
GROUP BY k, window_start, window_end;
