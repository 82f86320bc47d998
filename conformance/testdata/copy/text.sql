--@@ details
create table t (a int not null, b text default 'default', c numeric(4, 1));
--= CREATE TABLE
copy t from stdin;
1	plain	1.25
2	\N	\N
3	tab\there\nnewline \\N \x41\101\xZ\q\	x	0
4		-1
\.
--= COPY 4
copy t (c, a) from stdin (delimiter '|', null 'none', header);
anything at all
none|5
\.
--= COPY 1
select * from t;
--: a int4|b text|c numeric
--> 1|plain|1.3
--> 2|NULL|NULL
--> 3|tab\there\nnewline \\N AAxZq\tx|0.0
--> 4||-1.0
--> 5|default|NULL
copy t to stdout;
--> 1\tplain\t1.3
--> 2\t\\N\t\\N
--> 3\ttab\\there\\nnewline \\\\N AAxZq\\tx\t0.0
--> 4\t\t-1.0
--> 5\tdefault\t\\N
--= COPY 5
copy t (b, a) to stdout (delimiter ' ', null '?', header);
--> b a
--> plain 1
--> ? 2
--> tab\\there\\nnewline\\ \\\\N\\ AAxZq\\tx 3
-->  4
--> default 5
--= COPY 5
copy (select e'\b\f\r\v\\', 1 as "a	b") to stdout (header);
--> ?column?\ta\\tb
--> \\b\\f\\r\\v\\\\\t1
--= COPY 1
-- A bad row is named, and nothing is stored.
copy t from stdin;
6	fine	1
x	bad	1
\.
--! 22P02 invalid input syntax for type integer: "x"
--! context: COPY t, line 2, column a: "x"
copy t from stdin;
6	the later column of an earlier line fails first	1000
x	bad	1
\.
--! 22003 numeric field overflow
--! detail: A field with precision 4, scale 1 must round to an absolute value less than 10^3.
--! context: COPY t, line 1, column c: "1000"
copy t from stdin;
6	short
\.
--! 22P04 missing data for column "c"
--! context: COPY t, line 1: "6	short"
copy t from stdin;
x	short, but the value fails first
\.
--! 22P02 invalid input syntax for type integer: "x"
--! context: COPY t, line 1, column a: "x"
copy t from stdin;
x	long	1	1
\.
--! 22P04 extra data after last expected column
--! context: COPY t, line 1: "x	long	1	1"
copy t from stdin;
6	fine	1
\N	null	1
x	bad	1
\.
--! 23502 null value in column "a" of relation "t" violates not-null constraint
--! detail: Failing row contains (null, null, 1.0).
--! context: COPY t, line 2: "\N	null	1"
copy t (a) from stdin;
ééééééééééééééééééééééééééééééééééééééééééééééééé1ééééééééé
\.
--! 22P02 invalid input syntax for type integer: "ééééééééééééééééééééééééééééééééééééééééééééééééé1ééééééééé"
--! context: COPY t, line 1, column a: "ééééééééééééééééééééééééééééééééééééééééééééééééé1..."
copy t (a, b) from stdin;
6	\xff
\.
--! 22021 invalid byte sequence for encoding "UTF8": 0xff
--! context: COPY t, line 1: "6	\xff"
copy t (a, b) from stdin;
6	\0
\.
--! 22021 invalid byte sequence for encoding "UTF8": 0x00
--! context: COPY t, line 1: "6	\0"
--@ stdin "6\tfine\n7\t\xc3\n"
copy t (a, b) from stdin;
--! 22021 invalid byte sequence for encoding "UTF8": 0xc3 0x0a
--! context: COPY t, line 2
--@ stdin "6\n7\r\n"
copy t (a) from stdin;
--! 22P04 literal carriage return found in data
--! hint: Use "\r" to represent carriage return.
--! context: COPY t, line 2
--@ stdin "6\r\n7\n"
copy t (a) from stdin;
--! 22P04 literal newline found in data
--! hint: Use "\n" to represent newline.
--! context: COPY t, line 2
--@ stdin "6\r\n7\r8\r\n"
copy t (a) from stdin;
--! 22P04 literal carriage return found in data
--! hint: Use "\r" to represent carriage return.
--! context: COPY t, line 2
--@ stdin "6\r7\n"
copy t (a) from stdin;
--! 22P04 literal newline found in data
--! hint: Use "\n" to represent newline.
--! context: COPY t, line 2
--@ stdin "6\n\\.x\n"
copy t (a) from stdin;
--! 22P04 end-of-copy marker corrupt
--! context: COPY t, line 2
--@ stdin "6\n\\."
copy t (a) from stdin;
--! 22P04 end-of-copy marker corrupt
--! context: COPY t, line 2
--@ stdin "6\r\n\\.\n"
copy t (a) from stdin;
--! 22P04 end-of-copy marker does not match previous newline style
--! context: COPY t, line 2
select count(*) from t;
--: count int8
--> 5
-- Line ends and end markers.
create table lines (line text);
--= CREATE TABLE
--@ stdin "a\r\n\r\nb\r\n\\.\r\nignored"
copy lines from stdin;
--= COPY 3
--@ stdin "c\rd\r"
copy lines from stdin;
--= COPY 2
--@ stdin "e\nf\\\ng\nh\\\\\ni\\\\.\nno end\\"
copy lines from stdin;
--= COPY 5
--@ stdin "j\nk\\.\nignored\n"
copy lines from stdin;
--= COPY 2
--@ stdin ""
copy lines from stdin (header);
--= COPY 0
--@ stdin "caf\xe9 \x80\n"
copy lines from stdin (encoding 'windows-1252');
--= COPY 1
--@ stdin "\x81\n"
copy lines from stdin (encoding 'WIN1252');
--! 22P05 character with byte sequence 0x81 in encoding "WIN1252" has no equivalent in encoding "UTF8"
--! context: COPY lines, line 1
select * from lines;
--: line text
--> a
-->
--> b
--> c
--> d
--> e
--> f\ng
--> h\\
--> i\\.
--> no end
--> j
--> k
--> café €
copy (select '€') to stdout (encoding 'latin1');
--! 22P05 character with byte sequence 0xe2 0x82 0xac in encoding "UTF8" has no equivalent in encoding "LATIN1"
-- WHERE, DEFAULT and ON_ERROR.
create table u (a int, b text default 'default', c int);
--= CREATE TABLE
copy u from stdin (default '\D') where a > 1;
1	\D	1
2	\D	2
3	\\D	3
\.
--= COPY 2
copy u from stdin (default '\D');
4	x	\D
\.
--! 22P04 unexpected default marker in COPY data
--! detail: Column "c" has no default value.
--! context: COPY u, line 1: "4	x	\D"
copy u from stdin (on_error ignore, log_verbosity verbose);
5	kept	5
x	skipped	5
6	skipped	x
x	skipped before it is found short
7	kept	7
\.
--= COPY 2
copy u from stdin (on_error ignore);
8	short
\.
--! 22P04 missing data for column "c"
--! context: COPY u, line 1: "8	short"
select * from u;
--: a int4|b text|c int4
--> 2|default|2
--> 3|\\D|3
--> 5|kept|5
--> 7|kept|7
create table nothing ();
--= CREATE TABLE
--@ stdin "\n\n"
copy nothing from stdin;
--= COPY 2
--@ stdin "x\n"
copy nothing from stdin;
--! 22P04 extra data after last expected column
--! context: COPY nothing, line 1: "x"
copy nothing to stdout;
-->
-->
--= COPY 2
