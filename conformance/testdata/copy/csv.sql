--@@ details
create table t (a int, b text, c text);
--= CREATE TABLE
copy t from stdin csv header;
a,b,c
1,plain,"quoted"
2,,""
3,"with ""quotes"", and
a newline",part"ly, "quoted
4, spaces ,\N
\.
--= COPY 4
copy t from stdin (format csv, delimiter ';', quote '''', escape '\', null 'NULL');
5;'it\'s \\ \x';NULL
6;'NULL';'a''b'
\.
--= COPY 2
copy t from stdin (format csv, force_not_null (b), force_null (c));
7,,""
\.
--= COPY 1
copy t from stdin (format csv, force_not_null *, force_null *);
8,,""
\.
--= COPY 1
select * from t;
--: a int4|b text|c text
--> 1|plain|quoted
--> 2|NULL|
--> 3|with "quotes", and\na newline|partly, quoted
--> 4| spaces |\\N
--> 5|it's \\ \\x|NULL
--> 6|\NULL|ab
--> 7||NULL
--> 8||NULL
copy t to stdout csv header;
--> a,b,c
--> 1,plain,quoted
--> 2,,""
--> 3,"with ""quotes"", and
--> a newline","partly, quoted"
--> 4, spaces ,\\N
--> 5,it's \\ \\x,
--> 6,NULL,ab
--> 7,"",
--> 8,"",
--= COPY 8
copy t to stdout (format csv, force_quote (a, c), null 'plain', delimiter '|', escape '\');
--> "1"\|"plain"\|"quoted"
--> "2"\|plain\|""
--> "3"\|"with \\"quotes\\", and
--> a newline"\|"partly, quoted"
--> "4"\| spaces \|"\\\\N"
--> "5"\|it's \\ \\x\|plain
--> "6"\|NULL\|"ab"
--> "7"\|\|plain
--> "8"\|\|plain
--= COPY 8
copy (select * from t where a < 3) to stdout csv force quote *;
--> "1","plain","quoted"
--> "2",,""
--= COPY 2
copy (values ('\.'), (''), (null)) to stdout csv;
--> "\\."
--> ""
-->
--= COPY 3
copy (insert into t values (9) returning a) to stdout csv;
--> 9
--= COPY 1
copy t from stdin (format csv, header match);
a,b,c
10,x,y
\.
--= COPY 1
copy t from stdin (format csv, header match);
a,c,b
\.
--! 22P04 column name mismatch in header line field 2: got "c", expected "b"
--! context: COPY t, line 1: "a,c,b"
copy t from stdin (format csv, header match);
a,,c
\.
--! 22P04 column name mismatch in header line field 2: got null value (""), expected "b"
--! context: COPY t, line 1: "a,,c"
copy t from stdin (format csv, header match);
a,b
\.
--! 22P04 wrong number of fields in header line: got 2, expected 3
--! context: COPY t, line 1: "a,b"
-- Lines are counted inside quotes too.
copy t from stdin csv;
11,x,y
12,"two
lines",y
x,y,z
\.
--! 22P02 invalid input syntax for type integer: "x"
--! context: COPY t, line 4, column a: "x"
--@ stdin "11,x,y\n12,\"open\n"
copy t from stdin csv;
--! 22P04 unterminated CSV quoted field
--! context: COPY t, line 3: "12,"open\n"
--@ stdin "11,x,y\n12,x\ry,z\n"
copy t from stdin csv;
--! 22P04 unquoted carriage return found in data
--! hint: Use quoted CSV field to represent carriage return.
--! context: COPY t, line 2
--@ stdin "11,x,y\r\n12,x\ny,z\r\n"
copy t from stdin csv;
--! 22P04 unquoted newline found in data
--! hint: Use quoted CSV field to represent newline.
--! context: COPY t, line 2
--@ stdin "\"\",x,y\n"
copy t from stdin csv;
--! 22P02 invalid input syntax for type integer: ""
--! context: COPY t, line 1, column a: ""
create table lines (line text);
--= CREATE TABLE
--@ stdin "a\r\n\"b\nc\r\"\r\n\\.x\r\n\"\\.\"\r\n\r\n\\.\r\nignored"
copy lines from stdin csv;
--= COPY 5
--@ stdin "d\n\\."
copy lines from stdin csv;
--= COPY 2
select * from lines;
--: line text
--> a
--> b\nc\r
--> \\.x
--> \\.
--> NULL
--> d
--> \\.
