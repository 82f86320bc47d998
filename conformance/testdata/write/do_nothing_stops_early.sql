-- Guards against this fault:
-- ON CONFLICT DO NOTHING abandons the rest of the batch at the first conflicting row.
CREATE TABLE kept (meter int, tick int, kwh int, PRIMARY KEY (meter, tick));
--= CREATE TABLE
CREATE TABLE incoming (meter int, tick int, kwh int);
--= CREATE TABLE
INSERT INTO kept VALUES (28, 2, 500);
--= INSERT 0 1
INSERT INTO incoming VALUES (28, 1, 11), (28, 2, 12), (28, 3, 13), (28, 3, 13), (29, 2, 14);
--= INSERT 0 5
INSERT INTO kept SELECT * FROM incoming ORDER BY meter, tick ON CONFLICT DO NOTHING;
--= INSERT 0 3
SELECT * FROM kept ORDER BY meter, tick;
--: meter int4|tick int4|kwh int4
--> 28|1|11
--> 28|2|500
--> 28|3|13
--> 29|2|14
