-- Guards against this fault:
-- A filter through a function that swallows NULL is treated as null-rejecting and padded rows vanish.
CREATE TABLE van (id int);
--= CREATE TABLE
CREATE TABLE weight_limit (id int, tons int);
--= CREATE TABLE
INSERT INTO van VALUES (101), (102), (103);
--= INSERT 0 3
INSERT INTO weight_limit VALUES (101, 2), (102, 12);
--= INSERT 0 2
SELECT v.id FROM van v LEFT JOIN weight_limit l ON l.id = v.id WHERE coalesce(l.tons, 40) > 10 ORDER BY 1;
--: id int4
--> 102
--> 103
SELECT v.id FROM van v LEFT JOIN weight_limit l ON l.id = v.id WHERE greatest(l.tons, 3) = 3 ORDER BY 1;
--: id int4
--> 101
--> 103
SELECT v.id FROM van v LEFT JOIN weight_limit l ON l.id = v.id WHERE CASE WHEN l.tons < 5 THEN 0 ELSE 1 END = 1 ORDER BY 1;
--: id int4
--> 102
--> 103
SELECT v.id FROM van v LEFT JOIN weight_limit l ON l.id = v.id WHERE concat(l.tons, 't') <> '2t' ORDER BY 1;
--: id int4
--> 102
--> 103
