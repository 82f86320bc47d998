-- Guards against this fault:
-- An upsert that assigns the key column wipes or resets columns it never mentioned.
CREATE TABLE lamp (id int PRIMARY KEY, room text, watts int DEFAULT 60);
--= CREATE TABLE
INSERT INTO lamp VALUES (261, 'attic', 9), (262, 'porch', 14);
--= INSERT 0 2
INSERT INTO lamp (id) VALUES (261), (263) ON CONFLICT (id) DO UPDATE SET id = excluded.id;
--= INSERT 0 2
SELECT * FROM lamp ORDER BY id;
--: id int4|room text|watts int4
--> 261|attic|9
--> 262|porch|14
--> 263|NULL|60
INSERT INTO lamp VALUES (262, NULL, 99) ON CONFLICT (id) DO UPDATE SET id = excluded.id, room = excluded.room;
--= INSERT 0 1
SELECT * FROM lamp ORDER BY id;
--: id int4|room text|watts int4
--> 261|attic|9
--> 262|NULL|14
--> 263|NULL|60
