-- millrace run weekends.sql --jar target/extensions.jar
CREATE TABLE days (`day` DATE) WITH (
  'connector' = 'calendar',
  'first' = '2024-02-24',
  'last' = '2024-03-02'
);

CREATE TABLE weekends (`day` STRING, name STRING) WITH (
  'connector' = 'filesystem',
  'path' = 'weekends',
  'format' = 'pairs',
  'pairs.separator' = ';'
);

INSERT INTO weekends
SELECT CAST(`day` AS STRING), IF(DAYOFWEEK(`day`) = 1, 'Sunday', 'Saturday')
FROM days
WHERE DAYOFWEEK(`day`) IN (1, 7);
