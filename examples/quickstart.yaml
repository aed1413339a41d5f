# Counts and sums generated orders by shop, in windows of two seconds.
#   On a laptop:  ./millrace run examples/quickstart.yaml
#   On a cluster: kubectl apply -f examples/quickstart.yaml
# While it runs, change `parallelism` and save (or apply) the file.
apiVersion: millrace.dev/v1alpha1
kind: StreamingJob
metadata:
  name: quickstart
spec:
  parallelism: 2
  sql: |
    CREATE TABLE orders (
      shop INT,
      cents INT,
      placed AS CAST(CURRENT_TIMESTAMP AS TIMESTAMP(3)),
      WATERMARK FOR placed AS placed - INTERVAL '0.5' SECOND
    ) WITH (
      'connector' = 'datagen',
      'rows-per-second' = '1000',
      'fields.shop.min' = '1', 'fields.shop.max' = '3',
      'fields.cents.min' = '100', 'fields.cents.max' = '9999'
    );

    CREATE TABLE sales (
      window_end TIMESTAMP(3),
      shop INT,
      orders BIGINT,
      revenue DECIMAL(12, 2)
    ) WITH ('connector' = 'print');

    INSERT INTO sales
    SELECT window_end, shop, COUNT(*), CAST(SUM(cents) * 0.01 AS DECIMAL(12, 2))
    FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '2' SECOND))
    GROUP BY window_start, window_end, shop;
