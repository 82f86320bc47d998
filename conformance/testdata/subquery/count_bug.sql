-- Guards against this fault:
-- A correlated count over no rows yields NULL, or loses the outer row, instead of yielding zero.
CREATE TABLE tree (id int, expected int);
--= CREATE TABLE
CREATE TABLE nest (tree int, eggs int);
--= CREATE TABLE
INSERT INTO tree VALUES (191, 2), (192, 0), (NULL, 0);
--= INSERT 0 3
INSERT INTO nest VALUES (191, 3), (191, NULL), (NULL, 1);
--= INSERT 0 3
SELECT id, (SELECT count(*) FROM nest WHERE tree = id) AS nests, (SELECT count(DISTINCT eggs) + 10 FROM nest WHERE tree = id) AS shifted FROM tree ORDER BY 1;
--: id int4|nests int8|shifted int8
--> 191|2|11
--> 192|0|10
--> NULL|0|10
SELECT id FROM tree WHERE expected IN (SELECT count(*) FROM nest WHERE tree = id) ORDER BY 1;
--: id int4
--> 191
--> 192
--> NULL
SELECT id FROM tree WHERE EXISTS (SELECT max(eggs) FROM nest WHERE tree = id) ORDER BY 1;
--: id int4
--> 191
--> 192
--> NULL
