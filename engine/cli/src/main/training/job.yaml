# Run once after a build, to record in a class-data archive the classes that common jobs load.
apiVersion: millrace.dev/v1alpha1
kind: StreamingJob
metadata:
  name: training
spec:
  parallelism: 2
  checkpoints: {interval: 10ms}
  sql: |
    SET 'table.local-time-zone' = 'UTC';
    CREATE TABLE visits (
      page STRING, visitor BIGINT, spent DECIMAL(10, 2), seen TIMESTAMP(3),
      lowered AS LOWER(page),
      WATERMARK FOR seen AS seen - INTERVAL '1' SECOND
    ) WITH ('connector' = 'filesystem', 'path' = 'visits.json', 'format' = 'json');
    CREATE TABLE pages (page STRING, title STRING)
      WITH ('connector' = 'filesystem', 'path' = 'pages.csv', 'format' = 'csv');
    CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '10');
    CREATE TABLE shown (label STRING, amount DOUBLE) WITH ('connector' = 'print');
    CREATE TABLE saved (label STRING, amount BIGINT, closed TIMESTAMP(3))
      WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'json');
    CREATE VIEW costly AS SELECT * FROM visits WHERE spent * 2 > 1 AND page LIKE '/%';

    EXECUTE STATEMENT SET BEGIN
      INSERT INTO saved
      SELECT lowered, COUNT(DISTINCT visitor), window_end
      FROM TABLE(TUMBLE(TABLE costly, DESCRIPTOR(seen), INTERVAL '1' MINUTE))
      GROUP BY window_start, window_end, lowered;

      INSERT INTO shown
      SELECT CONCAT(title, '!'), SUM(spent) + AVG(visitor)
      FROM visits JOIN pages ON visits.page = pages.page
      GROUP BY title;

      INSERT INTO shown
      SELECT CASE WHEN n IN (1, 2) THEN 'few' ELSE CAST(n AS STRING) END, n
      FROM (SELECT n, ROW_NUMBER() OVER (ORDER BY n DESC) AS place FROM numbers)
      WHERE place <= 3;
    END;
