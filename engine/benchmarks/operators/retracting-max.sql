-- The highest and lowest balance of each branch, over a changelog.
CREATE TABLE sink WITH ('connector' = 'blackhole') AS
SELECT branch, MAX(balance) AS highest, MIN(balance) AS lowest FROM accounts GROUP BY branch;
