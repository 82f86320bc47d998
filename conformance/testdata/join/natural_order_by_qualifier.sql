-- Guards against this fault:
-- One side's qualifier can no longer be used in ORDER BY after a NATURAL join merges its columns.
CREATE TABLE plan (step int, label text);
--= CREATE TABLE
CREATE TABLE done (step int, label text);
--= CREATE TABLE
INSERT INTO plan VALUES (71, 'mix'), (72, 'bake'), (73, 'cool');
--= INSERT 0 3
INSERT INTO done VALUES (72, 'bake'), (71, 'mix'), (70, 'shop');
--= INSERT 0 3
SELECT * FROM plan NATURAL JOIN done AS d ORDER BY plan.step DESC;
--: step int4|label text
--> 72|bake
--> 71|mix
SELECT * FROM plan NATURAL FULL JOIN done AS d ORDER BY d.step NULLS FIRST, plan.step;
--: step int4|label text
--> 73|cool
--> 70|shop
--> 71|mix
--> 72|bake
