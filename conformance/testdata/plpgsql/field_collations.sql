-- A field of a row variable has the collation of its column.
create table words (id int, word text collate "en-x-icu", plain text collate "C");
--= CREATE TABLE
insert into words values (1, 'a', 'a');
--= INSERT 0 1
create function before_b() returns text language plpgsql as $$ declare w words; begin select * into w from words; return concat(w.word < 'B', w.plain < 'B', w.word collate "C" < 'B', w.word < 'B' collate "C"); end $$;
--= CREATE FUNCTION
select before_b();
--: before_b text
--> tfff
create function keep_first() returns trigger language plpgsql as $$ begin new.word := least(new.word, old.word); new.plain := least(new.plain, old.plain); return new; end $$;
--= CREATE FUNCTION
create trigger keep_first before update on words for each row execute function keep_first();
--= CREATE TRIGGER
update words set word = 'B', plain = 'B' returning *;
--: id int4|word text|plain text
--> 1|a|B
--= UPDATE 1
-- A variable's collation is implicit, so that a COLLATE clause overrides it.
create function declared() returns text language plpgsql as $$ declare w text collate "en-x-icu" := 'a'; begin return concat(w < 'B', w < 'B' collate "C"); end $$;
--= CREATE FUNCTION
select declared();
--: declared text
--> tf
