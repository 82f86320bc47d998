-- Keys that are expressions prune.
create table words (word varchar(9), n bigint) partition by list (lower(word));
--= CREATE TABLE
create table words_a partition of words for values in ('a');
--= CREATE TABLE
create table words_b (n bigint, word varchar(9)) partition by range ((n % (5 + 5)));
--= CREATE TABLE
alter table words attach partition words_b for values in ('b');
--= ALTER TABLE
create table words_b_low partition of words_b for values from (0) to (5);
--= CREATE TABLE
create table words_b_high partition of words_b for values from (5) to (10);
--= CREATE TABLE
create table words_rest partition of words default;
--= CREATE TABLE
insert into words values ('A', 1), ('b', 12), ('B', 17), ('c', 3), (null, 4);
--= INSERT 0 5
select * from words where lower(word) = 'b' and n % (5 + 5) >= 5;
--: word varchar|n int8
--> B|17
select * from words where lower(word) = any (array['a', 'c']);
--: word varchar|n int8
--> A|1
--> c|3
select * from words where lower(word) is null or not lower(word) <> 'a';
--: word varchar|n int8
--> A|1
--> NULL|4
select * from words where upper(word) = 'A';
--: word varchar|n int8
--> A|1
select * from words where word = 'B' and n % 3 = 2;
--: word varchar|n int8
--> B|17
--@ params b
select n from words where $1 = lower(word);
--$ text
--: n int8
--> 12
--> 17
update words set n = n + 5 where lower(word) in ('b') and n % 10 < 5 returning *;
--: word varchar|n int8
--> b|17
--= UPDATE 1
--@ spec
explain (costs off) select n from words where lower(word) = 'a';
--> Seq Scan on words_a words
-->   Filter: (lower((word)::text) = 'a'::text)
--@ spec
explain (costs off) select n from words where lower(word) = 'b' and n % '10'::bigint = 7;
--> Seq Scan on words_b_high words
-->   Filter: ((lower((word)::text) = 'b'::text) AND ((n % '10'::bigint) = 7))
