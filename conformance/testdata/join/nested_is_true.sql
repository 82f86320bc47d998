-- Guards against this fault:
-- A truth test nested under NOT or a comparison is mistaken for null-rejecting, so an outer join turns inner.
CREATE TABLE pupil (id int);
--= CREATE TABLE
CREATE TABLE mark (id int, score int);
--= CREATE TABLE
INSERT INTO pupil VALUES (91), (92), (93);
--= INSERT 0 3
INSERT INTO mark VALUES (91, 80), (92, 20);
--= INSERT 0 2
SELECT p.id FROM pupil p LEFT JOIN mark m ON m.id = p.id WHERE NOT ((m.score > 50) IS TRUE) ORDER BY 1;
--: id int4
--> 92
--> 93
SELECT p.id FROM pupil p LEFT JOIN mark m ON m.id = p.id WHERE ((m.score > 50) IS FALSE) = false ORDER BY 1;
--: id int4
--> 91
--> 93
SELECT p.id FROM pupil p LEFT JOIN mark m ON m.id = p.id WHERE NOT ((m.score > 50) IS NOT UNKNOWN) ORDER BY 1;
--: id int4
--> 93
SELECT p.id FROM pupil p LEFT JOIN mark m ON m.id = p.id WHERE NOT (m.score > 50 AND p.id < 93) ORDER BY 1;
--: id int4
--> 92
--> 93
