-- Guards against this fault:
-- Truncating or binning a timestamp before the epoch or origin moves it forward instead of back.
CREATE TABLE log (id int, seen timestamp);
--= CREATE TABLE
INSERT INTO log VALUES (1, '1957-10-04 19:28:34.5'), (2, '1969-12-31 23:59:59.999'), (3, '1999-12-31 23:45:00'), (4, '2000-01-01 00:00:00');
--= INSERT 0 4
SELECT id, date_trunc('second', seen) AS s, date_trunc('hour', seen) AS h, date_trunc('day', seen) AS d FROM log ORDER BY id;
--: id int4|s timestamp|h timestamp|d timestamp
--> 1|1957-10-04 19:28:34|1957-10-04 19:00:00|1957-10-04 00:00:00
--> 2|1969-12-31 23:59:59|1969-12-31 23:00:00|1969-12-31 00:00:00
--> 3|1999-12-31 23:45:00|1999-12-31 23:00:00|1999-12-31 00:00:00
--> 4|2000-01-01 00:00:00|2000-01-01 00:00:00|2000-01-01 00:00:00
SELECT id, date_bin('15 minutes', seen, timestamp '2000-01-01') AS quarter, seen::date AS d FROM log ORDER BY id;
--: id int4|quarter timestamp|d date
--> 1|1957-10-04 19:15:00|1957-10-04
--> 2|1969-12-31 23:45:00|1969-12-31
--> 3|1999-12-31 23:45:00|1999-12-31
--> 4|2000-01-01 00:00:00|2000-01-01
