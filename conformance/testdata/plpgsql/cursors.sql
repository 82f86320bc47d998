--@@ details
create table numbers as select g as n, 'n' || g as name from generate_series(1, 5) g;
--= SELECT 5
create function moves() returns setof text language plpgsql as $$
  declare c scroll cursor for select n from numbers order by n; x int; count bigint;
  begin
    open c;
    fetch c into x; return next x;
    fetch next from c into x; return next x;
    fetch prior in c into x; return next x;
    fetch last from c into x; return next x;
    fetch first from c into x; return next x;
    fetch absolute x + 2 from c into x; return next x;
    fetch relative -1 from c into x; return next x;
    fetch relative 0 from c into x; return next x;
    fetch forward from c into x; return next x;
    fetch backward from c into x; return next x;
    move c; move forward 1 from c; fetch from c into x; return next x;
    fetch c into x; return next concat(x, found);
    move backward all in c; get diagnostics count = row_count; return next concat(count, found);
    move 2 in c; move all from c; get diagnostics count = row_count; return next count;
    move c; return next found;
    close c;
    open c; fetch c into x; return next x;
  end $$;
--= CREATE FUNCTION
select * from moves();
--: moves text
--> 1
--> 2
--> 1
--> 5
--> 1
--> 3
--> 2
--> 2
--> 3
--> 2
--> 5
--> f
--> 5t
--> 3
--> false
--> 1
create function bound() returns setof text language plpgsql as $$
  declare
    top int := 4;
    c cursor (low int, prefix text) is select prefix || name as label from numbers where n between low and top order by n;
    r record; u refcursor; a int; b text;
  begin
    return next c is null;
    open c(3, '-'); top := 0; fetch c into r; return next r.label; close c;
    top := 2;
    open c(prefix := '+', low := 2); fetch c into b; return next b; close c;
    c := null;
    for each_row in c(1, '*') loop return next each_row.label; end loop;
    return next concat(found, c is null);
    for each_row in c(9, '') loop end loop; return next found;
    open u for select * from numbers order by n desc; fetch u into a, b; return next a || b; close u;
    open u no scroll for execute 'select $1 || name from numbers order by 1' using '#'; fetch u into b; return next b; close u;
    open u for insert into numbers values (6, 'n6') returning n; fetch u into a; return next a;
  end $$;
--= CREATE FUNCTION
select * from bound();
--: bound text
--> true
--> -n3
--> +n2
--> *n1
--> *n2
--> tt
--> false
--> 5n5
--> #n1
--> 6
do $$ declare c cursor for select 1; begin open c; c := 'named'; open c; open c; end $$;
--! 42P03 cursor "named" already in use
--! context: PL/pgSQL function inline_code_block line 1 at OPEN
do $$ declare c refcursor := 'nonesuch'; begin close c; end $$;
--! 34000 cursor "nonesuch" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at CLOSE
do $$ declare c refcursor; begin close c; end $$;
--! 22004 cursor variable "c" is null
--! context: PL/pgSQL function inline_code_block line 1 at CLOSE
do $$ declare c constant refcursor; begin open c for select 1; end $$;
--! 22005 variable "c" is declared CONSTANT
--! context: PL/pgSQL function inline_code_block line 1 at OPEN
do $$ declare c no scroll cursor for select 1; x int; begin open c; move c; fetch prior from c into x; end $$;
--! 55000 cursor can only scan forward
--! hint: Declare it with SCROLL option to enable backward scan.
--! context: PL/pgSQL function inline_code_block line 1 at FETCH
do $$ declare c cursor for select 1; begin open c; move absolute null from c; end $$;
--! 22004 relative or absolute cursor position is null
--! context: PL/pgSQL function inline_code_block line 1 at MOVE
do $$ declare c cursor for select 1; begin c := 'pinned'; for r in c loop close c; end loop; end $$;
--! 24000 cannot drop pinned portal "pinned"
--! context: PL/pgSQL function inline_code_block line 1 at CLOSE
do $$ declare c refcursor; begin open c for delete from numbers; end $$;
--! 42P11 cannot open DELETE query as cursor
--! context: PL/pgSQL function inline_code_block line 1 at OPEN
do $$ declare c refcursor := 'inner'; begin begin open c for select 1; raise 'x'; exception when others then end; move c; end $$;
--! 34000 cursor "inner" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at MOVE
-- A cursor outlasts the function that opens it, and keeps its snapshot and its arguments.
create function opens(c refcursor, low int) returns refcursor language plpgsql as $$
  begin open c for select * from numbers where n >= low order by n; return c; end $$;
--= CREATE FUNCTION
create function opens_two() returns setof refcursor language plpgsql stable as $$
  declare a refcursor := 'a'; b refcursor := 'b';
  begin open a for select count(*) from numbers; return next a; open b for select 'b'; return next b; end $$;
--= CREATE FUNCTION
create function reads(c refcursor) returns int language plpgsql as $$ declare n int; begin fetch c into n; return n; end $$;
--= CREATE FUNCTION
begin;
--= BEGIN
select opens('mine', 3);
--: opens 1790
--> mine
select * from opens_two();
--: opens_two 1790
--> a
--> b
delete from numbers;
--= DELETE 6
fetch 2 from mine;
--: n int4|name text
--> 3|n3
--> 4|n4
--= FETCH 2
select reads('mine');
--: reads int4
--> 5
fetch backward 1 from mine;
--: n int4|name text
--> 4|n4
--= FETCH 1
fetch all from a;
--: count int8
--> 6
--= FETCH 1
fetch all from b;
--: ?column? text
--> b
--= FETCH 1
declare theirs cursor for values (42);
--= DECLARE CURSOR
select reads('theirs');
--: reads int4
--> 42
select opens(null, 1)::text like '<unnamed portal %>';
--: ?column? bool
--> t
rollback;
--= ROLLBACK
fetch mine;
--! 34000 cursor "mine" does not exist
begin;
--= BEGIN
declare itself cursor for select reads('itself');
--= DECLARE CURSOR
fetch itself;
--! 55000 portal "itself" cannot be run
--! context: PL/pgSQL function reads(refcursor) line 1 at FETCH
rollback;
--= ROLLBACK
create function closes(c refcursor) returns int language plpgsql as $$ begin close c; return 1; end $$;
--= CREATE FUNCTION
begin;
--= BEGIN
declare itself cursor for select closes('itself');
--= DECLARE CURSOR
fetch itself;
--! 24000 cannot drop active portal "itself"
--! context: PL/pgSQL function closes(refcursor) line 1 at CLOSE
rollback;
--= ROLLBACK
