-- Guards against this fault:
-- A predicate is moved between ON, WHERE and an input of an outer join where that changes which rows are padded.
CREATE TABLE team (id int, tier text);
--= CREATE TABLE
CREATE TABLE prize (id int, amount int);
--= CREATE TABLE
INSERT INTO team VALUES (121, 'gold'), (122, 'tin'), (123, 'gold');
--= INSERT 0 3
INSERT INTO prize VALUES (121, 50), (122, 10), (124, 70);
--= INSERT 0 3
SELECT t.id, p.amount FROM team t LEFT JOIN prize p ON p.id = t.id AND t.tier = 'gold' ORDER BY 1;
--: id int4|amount int4
--> 121|50
--> 122|NULL
--> 123|NULL
SELECT t.id, p.amount FROM team t LEFT JOIN prize p ON p.id = t.id AND (t.tier = 'tin' OR t.tier = 'lead') ORDER BY 1;
--: id int4|amount int4
--> 121|NULL
--> 122|10
--> 123|NULL
SELECT t.id FROM team t LEFT JOIN prize p ON p.id = t.id WHERE p.amount IS NULL ORDER BY 1;
--: id int4
--> 123
SELECT t.id, p.id FROM team t FULL JOIN prize p ON p.id = t.id AND p.amount > 20 ORDER BY 1, 2;
--: id int4|id int4
--> 121|121
--> 122|NULL
--> 123|NULL
--> NULL|122
--> NULL|124
