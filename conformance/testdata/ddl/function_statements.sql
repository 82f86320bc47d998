-- Functions whose statements are run for each call.
create table log (id int generated always as identity primary key, note text unique);
--= CREATE TABLE
create function note(what text) returns int language sql as 'insert into log (note) values (what) returning id';
--= CREATE FUNCTION
create function notes() returns bigint language sql as 'select count(*) from log';
--= CREATE FUNCTION
create function notes_before() returns bigint language sql stable as 'select count(*) from log';
--= CREATE FUNCTION
select note('a');
--: note int4
--> 1
select note('b' || i), notes(), notes_before(), (select count(*) from log) from generate_series(1, 3) i;
--: note int4|notes int8|notes_before int8|count int8
--> 2|2|1|1
--> 3|3|1|1
--> 4|4|1|1
select note('c' || i) from generate_series(1, 5) i limit 2;
--: note int4
--> 5
--> 6
select 1 from (select note('d')) s;
--: ?column? int4
--> 1
select case when i = 2 then note('e' || i) end from generate_series(1, 3) i;
--: case int4
--> NULL
--> 8
--> NULL
select note(x) from (values ('f'), ('a')) v (x);
--! 23505 duplicate key value violates unique constraint "log_note_key"
select note from log order by id;
--: note text
--> a
--> b1
--> b2
--> b3
--> c1
--> c2
--> d
--> e2
insert into log (note) select 'n' || notes() from generate_series(1, 3) returning note;
--: note text
--> n8
--> n9
--> n10
--= INSERT 0 3
insert into log (note) values ('m' || notes()), ('m' || notes()) returning note;
--: note text
--> m11
--> m12
--= INSERT 0 2

-- Several statements, and void.
create table account (id int primary key, balance numeric check (balance >= 0));
--= CREATE TABLE
insert into account values (1, 100), (2, 0);
--= INSERT 0 2
create function transfer(source int, target int, amount numeric) returns numeric language sql as $$
    update account set balance = balance + amount where id = target;
    update account set balance = balance - amount where id = source;
    select balance from account where id = source;
    $$;
--= CREATE FUNCTION
select transfer(1, 2, 30), transfer(amount => 5, source => 2, target => 1);
--: transfer numeric|transfer numeric
--> 70|25
select transfer(1, 2, 1000);
--! 23514 new row for relation "account" violates check constraint "account_balance_check"
select * from account order by id;
--: id int4|balance numeric
--> 1|75
--> 2|25
select id, transfer(id, 3 - id, 1) from (select id from account where id = 1 for update) locked;
--: id int4|transfer numeric
--> 1|74
create function clear() returns void language sql as 'delete from log';
--= CREATE FUNCTION
create function nothing() returns void language sql as '';
--= CREATE FUNCTION
create function selects() returns void language sql as 'select note(i::text) from generate_series(1, 3) i';
--= CREATE FUNCTION
create function sleeps() returns void language sql as 'select pg_sleep(0)';
--= CREATE FUNCTION
create function atomic_void() returns void begin atomic select note('atomic'); end;
--= CREATE FUNCTION
select clear() is null, nothing() is null, selects() is null, sleeps() is null, atomic_void() is null, notes();
--: ?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|notes int8
--> t|t|t|f|t|4
select * from clear();
--: clear 2278
--> NULL
create function first_only() returns int language sql as 'select 1; select note(i::text) * 0 from generate_series(1, 3) i';
--= CREATE FUNCTION
select first_only(), notes();
--: first_only int4|notes int8
--> 0|1
create function all_written() returns text language sql as $$insert into log (note) values ('x'), ('y') returning note$$;
--= CREATE FUNCTION
select all_written(), notes();
--: all_written text|notes int8
--> x|3
create function with_write() returns int language sql as 'with gone as (delete from log returning 1) select 7';
--= CREATE FUNCTION
select with_write(), notes();
--: with_write int4|notes int8
--> 7|0
create function upsert(k int, v numeric) returns account language sql strict as
    'insert into account values (k, v) on conflict (id) do update set balance = account.balance + v returning *';
--= CREATE FUNCTION
select upsert(3, 1), upsert(3, 2), upsert(null, 1);
--: upsert user-defined|upsert user-defined|upsert user-defined
--> (3,1)|(3,3)|NULL
select * from upsert(4, 4);
--: id int4|balance numeric
--> 4|4
create function drain(least_id int) returns table (id int, had numeric) language sql as 'delete from account where id >= least_id returning id, balance';
--= CREATE FUNCTION
select * from drain(3) order by id;
--: id int4|had numeric
--> 3|3
--> 4|4
select drain(3);
--: drain record
create function merged(k int) returns setof text language sql as
    'merge into account a using (select k) s on a.id = s.k when matched then delete when not matched then insert values (s.k, 0) returning merge_action()';
--= CREATE FUNCTION
select merged(9) from generate_series(1, 3);
--: merged text
--> INSERT
--> DELETE
--> INSERT
create function pair(a anyelement, out one anyelement, out two anyarray) language sql as 'select 1; select a, array[a, a]';
--= CREATE FUNCTION
select pair(1), (pair('x'::text)).two;
--: pair record|two _text
--> (1,"{1,1}")|{x,x}
create function loose() returns record language sql as $$select 1; select 2, 'b'::text$$;
--= CREATE FUNCTION
select * from loose() as (a int, b text);
--: a int4|b text
--> 2|b
create function loud(a text) returns text language sql immutable as 'select 1; select upper(a)';
--= CREATE FUNCTION
select loud('éa'), loud('éa' collate "C");
--: loud text|loud text
--> ÉA|éA
select loud(id::text), count(*) from account group by loud(id::text) order by 1;
--: loud text|count int8
--> 1|1
--> 2|1
--> 9|1

-- Recursion.
create function factorial_of(n int) returns numeric language sql immutable as 'select case when n <= 1 then 1 else n * factorial_of(n - 1) end';
--= CREATE FUNCTION
select factorial_of(20), factorial_of(i) from generate_series(0, 4) i;
--: factorial_of numeric|factorial_of numeric
--> 2432902008176640000|1
--> 2432902008176640000|1
--> 2432902008176640000|2
--> 2432902008176640000|6
--> 2432902008176640000|24
create function depth(n int) returns int language sql as 'select case when n = 0 then 0 else (select depth(n - 1) + 1) end';
--= CREATE FUNCTION
select depth(300);
--: depth int4
--> 300
create function countdown(n int) returns setof int language sql stable as 'select n union all select countdown(n - 1) where n > 0';
--= CREATE FUNCTION
select * from countdown(3);
--: countdown int4
--> 3
--> 2
--> 1
--> 0
create table tree (id int, parent int);
--= CREATE TABLE
insert into tree values (1, null), (2, 1), (3, 1), (4, 2);
--= INSERT 0 4
create function subtree(root int) returns setof int language sql as 'select root union all select s from (select id from tree where parent = root) child, subtree(id) s';
--= CREATE FUNCTION
select subtree(1) order by 1;
--: subtree int4
--> 1
--> 2
--> 3
--> 4
create function is_odd(n int) returns bool language sql as 'select true';
--= CREATE FUNCTION
create function is_even(n int) returns bool language sql as 'select case n when 0 then true else is_odd(n - 1) end';
--= CREATE FUNCTION
create or replace function is_odd(n int) returns bool language sql as 'select case n when 0 then false else is_even(n - 1) end';
--= CREATE FUNCTION
select is_even(10), is_odd(10);
--: is_even bool|is_odd bool
--> t|f
create function endless(n int) returns int language sql as 'select endless(n + 1)';
--= CREATE FUNCTION
select endless(0);
--! 54001 stack depth limit exceeded
create materialized view loudly as select loud(id || 'a') from tree;
--= SELECT 4
select * from loudly order by 1;
--: loud text
--> 1A
--> 2A
--> 3A
--> 4A

-- Transactions and cursors.
begin;
--= BEGIN
select note('kept') > 0;
--: ?column? bool
--> t
savepoint s;
--= SAVEPOINT
select note('undone') > 0;
--: ?column? bool
--> t
rollback to s;
--= ROLLBACK
declare c no scroll cursor with hold for select note('cursor' || i) > 0 from generate_series(1, 3) i;
--= DECLARE CURSOR
fetch 1 from c;
--: ?column? bool
--> t
--= FETCH 1
select notes();
--: notes int8
--> 2
commit;
--= COMMIT
close c;
--= CLOSE CURSOR
select note from log order by id;
--: note text
--> kept
--> cursor1
--> cursor2
--> cursor3
create table copied as select note('copy' || id) > 0 from tree;
--= SELECT 4
select notes();
--: notes int8
--> 8
begin read only;
--= BEGIN
select factorial_of(3), depth(2);
--: factorial_of numeric|depth int4
--> 6|2
select note('refused');
--! 25006 cannot execute INSERT in a read-only transaction
rollback;
--= ROLLBACK

-- Errors.
create function bad() returns int language sql as 'delete from log';
--! 42P13 return type mismatch in function declared to return integer
create function bad() returns int language sql as '';
--! 42P13 return type mismatch in function declared to return integer
create function bad() returns int language sql as 'select nope; select 1';
--! 42703 column "nope" does not exist
create function bad() returns int language sql as 'delete from log returning note';
--! 42P13 return type mismatch in function declared to return integer
create function sneaky() returns void language sql stable as 'delete from log';
--= CREATE FUNCTION
select sneaky();
--! 0A000 DELETE is not allowed in a non-volatile function
update account set balance = transfer(1, 2, 0);
--! 27000 tuple to be updated was already modified by an operation triggered by the current command
--@ restart
select factorial_of(5), transfer(1, 2, 1);
--: factorial_of numeric|transfer numeric
--> 120|73
