# Counts orders per customer in ten-second windows, and writes the totals to the job's volume.
apiVersion: millrace.dev/v1alpha1
kind: StreamingJob
metadata:
  name: orders
spec:
  parallelism: 2
  slotsPerPod: 2
  checkpoints:
    interval: 2s
  resources:
    limits:
      memory: 512Mi
  sql: |
    CREATE TABLE orders (
      id BIGINT,
      customer AS MOD(id, 10),
      placed AS TO_TIMESTAMP_LTZ(id * 10, 3),
      WATERMARK FOR placed AS placed
    ) WITH (
      'connector' = 'datagen',
      'rows-per-second' = '500',
      'fields.id.kind' = 'sequence',
      'fields.id.start' = '0',
      'fields.id.end' = '999999999'
    );

    CREATE TABLE totals (
      customer BIGINT,
      first_order BIGINT,
      orders BIGINT
    ) WITH (
      'connector' = 'filesystem',
      'path' = '/data/totals',
      'format' = 'csv'
    );

    INSERT INTO totals
    SELECT customer, MIN(id), COUNT(*)
    FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '10' SECOND))
    GROUP BY customer, window_start, window_end;
