-- Guards against this fault:
-- Pruning skips the default partition although it holds matching rows.
CREATE TABLE parcel (zone int, grams int) PARTITION BY LIST (zone);
--= CREATE TABLE
CREATE TABLE parcel_near PARTITION OF parcel FOR VALUES IN (230, 231);
--= CREATE TABLE
CREATE TABLE parcel_rest PARTITION OF parcel DEFAULT;
--= CREATE TABLE
INSERT INTO parcel VALUES (230, 10), (231, 20), (239, 30), (NULL, 40);
--= INSERT 0 4
SELECT * FROM parcel WHERE zone = 239 ORDER BY grams;
--: zone int4|grams int4
--> 239|30
SELECT * FROM parcel WHERE zone IN (231, 239) ORDER BY grams;
--: zone int4|grams int4
--> 231|20
--> 239|30
SELECT * FROM parcel WHERE zone IS NULL ORDER BY grams;
--: zone int4|grams int4
--> NULL|40
SELECT * FROM parcel WHERE (zone = 230) IS NOT TRUE ORDER BY grams;
--: zone int4|grams int4
--> 231|20
--> 239|30
--> NULL|40
