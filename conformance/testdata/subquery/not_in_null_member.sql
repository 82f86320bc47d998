-- Guards against this fault:
-- NOT IN runs as a plain anti join and ignores a NULL on either side.
CREATE TABLE guest (badge int);
--= CREATE TABLE
CREATE TABLE barred (badge int);
--= CREATE TABLE
INSERT INTO guest VALUES (161), (162), (NULL);
--= INSERT 0 3
INSERT INTO barred VALUES (162), (NULL);
--= INSERT 0 2
SELECT badge FROM guest WHERE badge NOT IN (SELECT badge FROM barred) ORDER BY 1;
--: badge int4
SELECT badge FROM guest WHERE badge NOT IN (SELECT badge FROM barred WHERE badge > 0) ORDER BY 1;
--: badge int4
--> 161
SELECT badge FROM guest WHERE badge NOT IN (SELECT badge FROM barred WHERE badge < 0) ORDER BY 1;
--: badge int4
--> 161
--> 162
--> NULL
SELECT badge, badge NOT IN (SELECT badge FROM barred) AS allowed FROM guest ORDER BY 1;
--: badge int4|allowed bool
--> 161|NULL
--> 162|f
--> NULL|NULL
