-- Guards against this fault:
-- An inner join on a merged key wrongly narrows the FULL JOIN beneath it and loses one-sided rows.
CREATE TABLE web (acct int, clicks int);
--= CREATE TABLE
CREATE TABLE shop (acct int, visits int);
--= CREATE TABLE
CREATE TABLE owner (acct int, who text);
--= CREATE TABLE
INSERT INTO web VALUES (21, 4), (22, 6);
--= INSERT 0 2
INSERT INTO shop VALUES (22, 1), (23, 8);
--= INSERT 0 2
INSERT INTO owner VALUES (21, 'ines'), (23, 'omar'), (24, 'pia');
--= INSERT 0 3
SELECT * FROM web FULL JOIN shop USING (acct) JOIN owner USING (acct) ORDER BY 1;
--: acct int4|clicks int4|visits int4|who text
--> 21|4|NULL|ines
--> 23|NULL|8|omar
SELECT * FROM web FULL JOIN shop USING (acct) FULL JOIN owner USING (acct) ORDER BY 1;
--: acct int4|clicks int4|visits int4|who text
--> 21|4|NULL|ines
--> 22|6|1|NULL
--> 23|NULL|8|omar
--> 24|NULL|NULL|pia
