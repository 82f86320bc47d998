-- Guards against this fault:
-- An outer filter is pushed beneath a subquery's LIMIT or OFFSET and lets in rows that were cut off.
CREATE TABLE lap (secs int, club text);
--= CREATE TABLE
INSERT INTO lap VALUES (58, 'north'), (59, 'south'), (61, 'north'), (64, 'south'), (66, 'south');
--= INSERT 0 5
SELECT * FROM (SELECT * FROM lap ORDER BY secs LIMIT 3) s WHERE club = 'south' ORDER BY secs;
--: secs int4|club text
--> 59|south
SELECT * FROM (SELECT * FROM lap ORDER BY secs OFFSET 2) s WHERE club = 'north' ORDER BY secs;
--: secs int4|club text
--> 61|north
