-- Guards against this fault:
-- NOT IN drops its NULL handling because the columns are NOT NULL, though the tested expression can be NULL.
CREATE TABLE seat (num int NOT NULL);
--= CREATE TABLE
CREATE TABLE taken (num int NOT NULL);
--= CREATE TABLE
INSERT INTO seat VALUES (171), (172), (173);
--= INSERT 0 3
INSERT INTO taken VALUES (173), (179);
--= INSERT 0 2
SELECT num FROM seat WHERE nullif(num, 171) NOT IN (SELECT num FROM taken) ORDER BY 1;
--: num int4
--> 172
SELECT num FROM seat WHERE (CASE WHEN num % 2 = 1 THEN num END) NOT IN (SELECT num FROM taken) ORDER BY 1;
--: num int4
--> 171
SELECT num FROM seat WHERE num NOT IN (SELECT nullif(num, 179) FROM taken) ORDER BY 1;
--: num int4
