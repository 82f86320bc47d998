-- Guards against this fault:
-- A bare star over USING or NATURAL repeats the shared columns or lists them in the wrong place.
CREATE TABLE sown (crop text, yr int, plot int);
--= CREATE TABLE
CREATE TABLE reaped (plot int, kilos int, yr int);
--= CREATE TABLE
INSERT INTO sown VALUES ('rye', 2031, 5), ('oat', 2032, 6);
--= INSERT 0 2
INSERT INTO reaped VALUES (5, 700, 2031), (7, 40, 2033);
--= INSERT 0 2
SELECT * FROM sown JOIN reaped USING (plot, yr) ORDER BY 1, 2;
--: plot int4|yr int4|crop text|kilos int4
--> 5|2031|rye|700
SELECT * FROM sown NATURAL RIGHT JOIN reaped ORDER BY 1, 2;
--: yr int4|plot int4|crop text|kilos int4
--> 2031|5|rye|700
--> 2033|7|NULL|40
SELECT plot FROM sown x JOIN sown y USING (plot) ORDER BY plot;
--: plot int4
--> 5
--> 6
SELECT * FROM (sown FULL JOIN reaped USING (yr, plot)) AS z (p, q, r, s) ORDER BY p, q;
--: p int4|q int4|r text|s int4
--> 2031|5|rye|700
--> 2032|6|oat|NULL
--> 2033|7|NULL|40
