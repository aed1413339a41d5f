-- A user's scalar, table and aggregate function.
CREATE FUNCTION initials AS 'QueryFunctions$Initials';
CREATE FUNCTION words AS 'QueryFunctions$Words';
CREATE FUNCTION spread AS 'QueryFunctions$Spread';
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT product_id, initials(word) AS letters, spread(quantity) AS widest
FROM orders, LATERAL TABLE(words(remark || ' ' || status)) AS split(word)
GROUP BY product_id, initials(word);
