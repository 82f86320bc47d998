--@@ details
create table t (a int, b text);
--= CREATE TABLE
-- Two rows, after a header extension.
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x01\x00\x00\x00\x02xx\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x02hi\x00\x02\xff\xff\xff\xff\x00\x00\x00\x00\xff\xff"
copy t from stdin (format binary);
--= COPY 2
-- The trailer may be missing.
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x02hi"
copy t from stdin (format binary);
--= COPY 1
-- Bad headers.
--@ stdin "PG\x43OPY"
copy t from stdin (format binary);
--! 22P04 COPY file signature not recognized
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00"
copy t from stdin (format binary);
--! 22P04 invalid COPY file header (missing flags)
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x01\x00\x00\x00\x00\x00\x00"
copy t from stdin (format binary);
--! 22P04 invalid COPY file header (WITH OIDS)
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x02\x00\x00\x00\x00\x00\x00"
copy t from stdin (format binary);
--! 22P04 unrecognized critical flags in COPY file header
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00"
copy t from stdin (format binary);
--! 22P04 invalid COPY file header (missing length)
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x09x"
copy t from stdin (format binary);
--! 22P04 invalid COPY file header (wrong length)
-- Bad tuples.
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x02hi\x00\x03"
copy t from stdin (format binary);
--! 22P04 row field count is 3, expected 2
--! context: COPY t, line 2
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07"
copy t from stdin (format binary);
--! 22P04 unexpected EOF in COPY data
--! context: COPY t, line 1, column b
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x20\x00\x00\x00x"
copy t from stdin (format binary);
--! 22P04 unexpected EOF in COPY data
--! context: COPY t, line 1, column b
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\xff\xff\xff\xfe"
copy t from stdin (format binary);
--! 22P04 invalid field size
--! context: COPY t, line 1, column a
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x05\x00\x00\x00\x07x\xff\xff\xff\xff"
copy t from stdin (format binary);
--! 22P03 incorrect binary data format
--! context: COPY t, line 1, column a
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x02\x00\x07\xff\xff\xff\xff"
copy t from stdin (format binary);
--! 08P01 insufficient data left in message
--! context: COPY t, line 1, column a
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\xff\xff\xff\xff\x00\x00\x00\x01\xff"
copy t from stdin (format binary);
--! 22021 invalid byte sequence for encoding "UTF8": 0xff
--! context: COPY t, line 1, column b
--@ stdin "PG\x43OPY\x0a\xff\x0d\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x02hi\xff\xffx"
copy t from stdin (format binary);
--! 22P04 received copy data after EOF marker
--! context: COPY t, line 2
select * from t;
--: a int4|b text
--> 7|hi
--> NULL|
--> 7|hi
