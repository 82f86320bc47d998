-- Guards against this fault:
-- The merged key of a FULL JOIN USING comes out NULL for rows found only on the right.
CREATE TABLE stock (sku int, units int);
--= CREATE TABLE
CREATE TABLE price (sku int, cents int);
--= CREATE TABLE
INSERT INTO stock VALUES (11, 5), (12, 0), (NULL, 9);
--= INSERT 0 3
INSERT INTO price VALUES (12, 250), (17, 990), (NULL, 5);
--= INSERT 0 3
SELECT * FROM stock FULL JOIN price USING (sku) ORDER BY 1, 2, 3;
--: sku int4|units int4|cents int4
--> 11|5|NULL
--> 12|0|250
--> 17|NULL|990
--> NULL|9|NULL
--> NULL|NULL|5
SELECT sku, cents FROM stock FULL JOIN price USING (sku) WHERE sku > 12 ORDER BY 1, 2;
--: sku int4|cents int4
--> 17|990
SELECT sku, count(*) FROM stock NATURAL FULL JOIN price GROUP BY sku ORDER BY 1;
--: sku int4|count int8
--> 11|1
--> 12|1
--> 17|1
--> NULL|2
