-- Guards against this fault:
-- A time filter is pushed beneath carry-forward filling and removes the reading that seeds it (plain SQL equivalent).
CREATE TABLE tank (tick int, litres int);
--= CREATE TABLE
INSERT INTO tank VALUES (1, 210), (2, NULL), (3, NULL), (4, 180), (5, NULL);
--= INSERT 0 5
SELECT * FROM (SELECT tick, max(litres) OVER (PARTITION BY run) AS held FROM (SELECT tick, litres, count(litres) OVER (ORDER BY tick) AS run FROM tank) r) f WHERE tick >= 3 ORDER BY tick;
--: tick int4|held int4
--> 3|210
--> 4|180
--> 5|180
SELECT tick, max(litres) OVER (PARTITION BY run) AS upcoming FROM (SELECT tick, litres, count(litres) OVER (ORDER BY tick DESC) AS run FROM tank) r ORDER BY tick LIMIT 2;
--: tick int4|upcoming int4
--> 1|210
--> 2|180
