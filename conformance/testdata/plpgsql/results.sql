--@@ details
create table items (id int, name text);
--= CREATE TABLE
insert into items values (1, 'one'), (2, 'two'), (3, null);
--= INSERT 0 3
create function nothing() returns void language plpgsql as $$ begin return; end $$;
--= CREATE FUNCTION
select nothing(), nothing() is null;
--: nothing 2278|?column? bool
--> |f
create function rounded() returns int language plpgsql as $$ begin return 2.5; end $$;
--= CREATE FUNCTION
select rounded();
--: rounded int4
--> 3
create function unconvertible() returns int language plpgsql as $$ begin return 'x'::text; end $$;
--= CREATE FUNCTION
select unconvertible();
--! 22P02 invalid input syntax for type integer: "x"
--! context: PL/pgSQL function unconvertible() while casting return value to function's return type
create function item(n int) returns items language plpgsql as $$
  declare r record;
  begin
    case n
      when 0 then return null;
      when 1 then select * into r from items where id = 1; return r;
      when 2 then return (2, 'made'::text);
      when 3 then return (3::bigint, 'wide'::text);
      when 4 then return row(4);
      else return 5;
    end case;
  end $$;
--= CREATE FUNCTION
select item(0), item(1), (item(2)).name;
--: item user-defined|item user-defined|name text
--> NULL|(1,one)|made
select * from item(0), item(1) i;
--: id int4|name text|id int4|name text
--> NULL|NULL|1|one
select item(3);
--! 42804 returned record type does not match expected record type
--! detail: Returned type bigint does not match expected type integer in column 1.
--! context: PL/pgSQL function item(integer) while casting return value to function's return type
select item(4);
--! 42804 returned record type does not match expected record type
--! detail: Number of returned columns (1) does not match expected column count (2).
--! context: PL/pgSQL function item(integer) while casting return value to function's return type
select item(5);
--! 42804 cannot return non-composite value from function returning composite type
--! context: PL/pgSQL function item(integer) line 10 at RETURN
create function all_items() returns setof items language plpgsql as $$
  declare r items;
  begin
    for r in select * from items order by id loop return next r; end loop;
    return next null;
    return next (9, 'nine'::text);
    return query select id * 10, name from items where id = 1;
    return query execute 'select $1, $2' using 5, 'five';
    return query insert into items values (4, 'four') returning *;
    return query select * from items where false;
    if not found then return; end if;
    return next r;
  end $$;
--= CREATE FUNCTION
select * from all_items() with ordinality;
--: id int4|name text|ordinality int8
--> 1|one|1
--> 2|two|2
--> 3|NULL|3
--> NULL|NULL|4
--> 9|nine|5
--> 10|one|6
--> 5|five|7
--> 4|four|8
select all_items() limit 2;
--: all_items user-defined
--> (1,one)
--> (2,two)
create function table_of(top int) returns table (n int, label text) language plpgsql as $$
  begin for i in 1..top loop n := i; label := coalesce(label, '') || 'x'; return next; end loop; end $$;
--= CREATE FUNCTION
select id, t.* from items, lateral table_of(id) t where id < 3 order by 1, 2;
--: id int4|n int4|label text
--> 1|1|x
--> 2|1|x
--> 2|2|xx
select table_of(2), generate_series(1, 3);
--: table_of record|generate_series int4
--> (1,x)|1
--> (2,xx)|2
--> NULL|3
select count(*), sum(n), max(length(label)) from table_of(5000);
--: count int8|sum int8|max int4
--> 5000|12502500|5000
create function one_column() returns table (n int) language plpgsql as $$ begin return query values (1), (2); end $$;
--= CREATE FUNCTION
select * from one_column();
--: n int4
--> 1
--> 2
create function arrays() returns setof int[] language plpgsql as $$
  begin return next '{1}'; return next null; return query select array[2, 3]; end $$;
--= CREATE FUNCTION
select * from arrays();
--: arrays _int4
--> {1}
--> NULL
--> {2,3}
create function strict_set(a int) returns setof int language plpgsql strict as $$ begin return next 1; end $$;
--= CREATE FUNCTION
select * from strict_set(null);
--: strict_set int4
create function mismatched(n int) returns table (a int, b text) language plpgsql as $$
  begin
    if n = 1 then return query select 1, 'a'::varchar(3); end if;
    if n = 2 then return query select 1; end if;
    if n = 3 then return query execute 'select 1.0, 2'; end if;
    return query delete from items;
  end $$;
--= CREATE FUNCTION
select * from mismatched(1);
--! 42804 structure of query does not match function result type
--! detail: Returned type character varying(3) does not match expected type text in column 2.
--! context: SQL statement "select 1, 'a'::varchar(3)"\nPL/pgSQL function mismatched(integer) line 3 at RETURN QUERY
select * from mismatched(2);
--! 42804 structure of query does not match function result type
--! detail: Number of returned columns (1) does not match expected column count (2).
--! context: SQL statement "select 1"\nPL/pgSQL function mismatched(integer) line 4 at RETURN QUERY
select * from mismatched(3);
--! 42804 structure of query does not match function result type
--! detail: Returned type numeric does not match expected type integer in column 1.
--! context: SQL statement "select 1.0, 2"\nPL/pgSQL function mismatched(integer) line 5 at RETURN QUERY
select * from mismatched(4);
--! 42601 DELETE query does not return tuples
--! context: SQL statement "delete from items"\nPL/pgSQL function mismatched(integer) line 6 at RETURN QUERY
create function wrong_next() returns setof items language plpgsql as $$
  declare r record; begin select 1 into r; return next r; end $$;
--= CREATE FUNCTION
select * from wrong_next();
--! 42804 wrong record type supplied in RETURN NEXT
--! detail: Number of returned columns (1) does not match expected column count (2).
--! context: PL/pgSQL function wrong_next() line 2 at RETURN NEXT
-- A function that returns just "record" may give any fields.
create function any_row(n int) returns record language plpgsql as $$
  declare r record;
  begin
    if n = 1 then select 1 as a, 'x y'::text as b into r; elsif n = 2 then r := row(2.5, true, null::date); end if;
    return r;
  end $$;
--= CREATE FUNCTION
select any_row(n), any_row(n)::text from generate_series(1, 3) n;
--: any_row record|any_row text
--> (1,"x y")|(1,"x y")
--> (2.5,t,)|(2.5,t,)
--> NULL|NULL
select * from any_row(1) as (a int, b text);
--: a int4|b text
--> 1|x y
select * from any_row(2) as (a int, b text);
--! 42804 returned record type does not match expected record type
--! detail: Returned type numeric does not match expected type integer in column 1.
--! context: PL/pgSQL function any_row(integer) while casting return value to function's return type
--@ any-message
select * from any_row(1);
--! 42601
create function unpacks() returns text language plpgsql as $$
  declare r record; i items; begin r := any_row(1); i := any_row(1); return r.b || i.id; end $$;
--= CREATE FUNCTION
select unpacks();
--: unpacks text
--> x y1
create function any_rows(query text) returns setof record language plpgsql as $$ begin return query execute query; end $$;
--= CREATE FUNCTION
select * from any_rows('select id, name from items order by 1 limit 2') as (a int, b text);
--: a int4|b text
--> 1|one
--> 2|two
select * from any_rows('select 1') as (a text);
--! 42804 structure of query does not match function result type
--! detail: Returned type integer does not match expected type text in column 1.
--! context: SQL statement "select 1"\nPL/pgSQL function any_rows(text) line 1 at RETURN QUERY
-- A function is called once for each row that reaches it, and sees what came before.
create table calls (n int);
--= CREATE TABLE
create function logged(n int) returns bigint language plpgsql as $$
  begin insert into calls values (n); return (select count(*) from calls); end $$;
--= CREATE FUNCTION
select logged(g) from generate_series(1, 10) g limit 3;
--: logged int8
--> 1
--> 2
--> 3
create function counts() returns bigint language plpgsql stable as $$ begin return (select count(*) from calls); end $$;
--= CREATE FUNCTION
select logged(0), counts();
--: logged int8|counts int8
--> 4|3
create function sees_own_writes() returns text language plpgsql as $$
  declare before bigint := counts(); begin perform logged(0); return before || ' ' || counts(); end $$;
--= CREATE FUNCTION
select sees_own_writes();
--: sees_own_writes text
--> 4 5
create function claims_stable(n int) returns void language plpgsql stable as $$
  begin
    if n = 1 then delete from calls; elsif n = 2 then perform from calls for update; else create table no (); end if;
  end $$;
--= CREATE FUNCTION
select claims_stable(1);
--! 0A000 DELETE is not allowed in a non-volatile function
--! context: SQL statement "delete from calls"\nPL/pgSQL function claims_stable(integer) line 3 at SQL statement
select claims_stable(2);
--! 0A000 SELECT FOR UPDATE is not allowed in a non-volatile function
--! context: SQL statement "SELECT from calls for update"\nPL/pgSQL function claims_stable(integer) line 3 at PERFORM
select claims_stable(3);
--! 0A000 CREATE TABLE is not allowed in a non-volatile function
--! context: SQL statement "create table no ()"\nPL/pgSQL function claims_stable(integer) line 3 at SQL statement
create view counted as select counts(), t.* from table_of(2) t;
--= CREATE VIEW
select * from counted;
--: counts int8|n int4|label text
--> 5|1|x
--> 5|2|xx
drop function counts;
--! 2BP01 cannot drop function counts() because other objects depend on it
--! detail: view counted depends on function counts()
--! hint: Use DROP ... CASCADE to drop the dependent objects too.
create or replace function counts() returns bigint language plpgsql stable as $$ begin return -1; end $$;
--= CREATE FUNCTION
select * from counted;
--: counts int8|n int4|label text
--> -1|1|x
--> -1|2|xx
prepare twice(int) as select (item($1)).name;
--= PREPARE
execute twice(1);
--: name text
--> one
execute twice(2);
--: name text
--> made
create function nests() returns text language plpgsql as $$
  declare r record; begin select any_row(1) as x, any_row(3) as y into r; return to_json(r); end $$;
--= CREATE FUNCTION
select nests();
--: nests text
--> {"x":{"a":1,"b":"x y"},"y":null}
--@ spec
select to_json(any_row(1));
--! 0A000
-- A trigger's transition table does not hide a table from the functions that it calls.
create table fresh as select 100 as id;
--= SELECT 1
create function greatest_fresh() returns int language plpgsql as $$ begin return (select max(id) from fresh); end $$;
--= CREATE FUNCTION
create function compares() returns trigger language plpgsql as $$
  declare theirs int := greatest_fresh();
  begin insert into calls select -(id + theirs + greatest_fresh()) from fresh; return null; end $$;
--= CREATE FUNCTION
create trigger compares after insert on items referencing new table as fresh execute function compares();
--= CREATE TRIGGER
insert into items values (7, 'seven');
--= INSERT 0 1
select min(n) from calls;
--: min int4
--> -207
