--@@ details
create table people (id int primary key, name varchar(5), born date, tags text[]);
--= CREATE TABLE
insert into people values (1, 'Ada', '1815-12-10', '{a,b}'), (2, 'Alan', '1912-06-23', null);
--= INSERT 0 2
create type pair as (a int, b text);
--= CREATE TYPE
create type nest as (p pair, list int[]);
--= CREATE TYPE
create domain positive as int check (value > 0);
--= CREATE DOMAIN
create domain required as int not null;
--= CREATE DOMAIN
create domain ordered_pair as pair check ((value).a < 10);
--= CREATE DOMAIN
-- Blocks hide names, and labels reach past that.
create function scopes(x int) returns text language plpgsql as $$
  <<outer_block>>
  declare
    quantity int := 30;
    y alias for $1;
    twice constant int not null default x * 2;
  begin
    declare
      quantity int := quantity + 1;
      x text := 'inner';
    begin
      outer_block.quantity := quantity + 10;
      scopes.x := 7;
      return concat_ws(' ', quantity, outer_block.quantity, x, y, scopes.x, twice, $1);
    end;
  end outer_block $$;
--= CREATE FUNCTION
select scopes(1);
--: scopes text
--> 31 41 inner 7 7 2 7
create function typed() returns text language plpgsql as $$
  declare
    n people.name%type := 'Grace';
    m n%type;
    p people%rowtype;
    q public.people%rowtype;
    r pair%rowtype;
    ns people.name%type[];
    ps people%rowtype array;
    b pair.b%type;
  begin
    select * into p from people where id = 1;
    q.id := 9;
    ps[1] := p;
    ns := array[n];
    return concat_ws(' ', pg_typeof(n), pg_typeof(m), p, q, r is null, pg_typeof(ns), ps, pg_typeof(b), p.tags[2]);
  end $$;
--= CREATE FUNCTION
select typed();
--: typed text
--> character varying character varying (1,Ada,1815-12-10,"{a,b}") (9,,,) t character varying[] {"(1,Ada,1815-12-10,\\"{a,b}\\")"} text b
--@ any-message
do $$ declare n people.name%type; begin n := 'too long'; end $$;
--! 22001
-- A declaration is evaluated each time that its block is entered.
create function fresh() returns text language plpgsql as $$
  declare t text := '';
  begin
    for i in 1..3 loop
      declare n int; k int := i * 2; begin t := t || coalesce(n, 0) || k; n := 5; end;
    end loop;
    return t;
  end $$;
--= CREATE FUNCTION
select fresh();
--: fresh text
--> 020406
-- Assignment converts by a cast, or else by way of text.
create function converts() returns text language plpgsql as $$
  declare i int; n numeric(4, 1); t text; b bool; d date; c char(3); j jsonb; f float4; a bigint[]; s smallint;
  begin
    i := 2.6; n = 1.26; t := true; b := 'yes'::text; d := '2020-01-02 03:04'::timestamp; c := 'a';
    j := '{"a": 1}'::text; f := 1::numeric / 3; a := array[1.4, 2.5]; s := '12'::varchar;
    return concat_ws('|', i, n, t, b, d, c, j, f, a, s);
  end $$;
--= CREATE FUNCTION
select converts();
--: converts text
--> 3\|1.3\|true\|t\|2020-01-02\|a  \|{"a": 1}\|0.33333334\|{1,3}\|12
do $$ declare s smallint; i int := 70000; begin s := i; end $$;
--! 22003 smallint out of range
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare i int; t text := 'x'; begin i := t; end $$;
--! 22P02 invalid input syntax for type integer: "x"
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare b bool; begin b := 1; b := 2; end $$;
--! 22P02 invalid input syntax for type boolean: "2"
--! context: PL/pgSQL assignment "b := 2"\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare i int not null := 1; begin select null into i; end $$;
--! 22004 null value cannot be assigned to variable "i" declared NOT NULL
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare p positive := 1; begin p := p - 1; end $$;
--! 23514 value for domain positive violates check constraint "positive_check"
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare r required; begin end $$;
--! 23502 domain required does not allow null values
--! context: PL/pgSQL function inline_code_block line 1 during statement block local variable initialization
do $$ declare a positive[] := '{1}'; n int := 0; begin a[2] := n; end $$;
--! 23514 value for domain positive violates check constraint "positive_check"
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare p ordered_pair := row(1, 'a'); begin p.a := 10; end $$;
--! 23514 value for domain ordered_pair violates check constraint "ordered_pair_check"
--! context: PL/pgSQL function inline_code_block line 1 at assignment
create function takes(p positive) returns positive language plpgsql as $$ begin return p - 1; end $$;
--= CREATE FUNCTION
select takes(2);
--: takes int4
--> 1
select takes(1);
--! 23514 value for domain positive violates check constraint "positive_check"
--! context: PL/pgSQL function takes(positive) while casting return value to function's return type
-- Elements, slices and fields.
create function parts() returns setof text language plpgsql as $$
  declare a int[]; m int[] := '{{1,2},{3,4}}'; n nest; ps pair[]; j jsonb := '{}'; r record; e int[];
  begin
    a[3] := 3; return next a;
    a[5] := 5; a[1] := 1; return next a;
    a[2:3] := array[20, 30]; return next a;
    a[a[1] + 1] := a[5] * 2; return next a || array_length(a, 1) || a[9];
    m[2][1] := 30; return next m; return next m[1][2] + m[2][1]; return next m[1];
    e[2][3] := 1; return next e;
    n.p.a := 1; n.list[2] := 2; return next n::text;
    n.p := row(4, 'four'); n.p.b := (n).p.b || '!'; return next n::text;
    ps[2].b := 'x'; ps[1] := (1, 'y'); return next ps; return next ps[2].b;
    j['a']['b'] := '1'; j['c'] := to_jsonb('t'::text); return next j;
    select 1 as x, array['p'] as y into r; r.x := '2'; r.y[2] := 'q'; return next r::text;
    a := '{}'; a := a || 1; a := array_append(a, null); a := a || a[1] + 1; a := 0 || a; return next a;
    a := null; a := a || 7; return next a;
    a[(select 2)] := (select max(id) from people); return next a;
    a[1.6] := 9.5; a['3'] := '4'; return next a;
  end $$;
--= CREATE FUNCTION
select * from parts();
--: parts text
--> [3:3]={3}
--> {1,NULL,3,NULL,5}
--> {1,20,30,NULL,5}
--> {1,10,30,NULL,5,5,NULL}
--> {{1,2},{30,4}}
--> 32
--> NULL
--> [2:2][3:3]={{1}}
--> ("(1,)",[2:2]={2})
--> ("(4,four!)",[2:2]={2})
--> {"(1,y)","(,x)"}
--> x
--> {"a": {"b": 1}, "c": "t"}
--> (2,"{p,q}")
--> {0,1,NULL,2}
--> {7}
--> {7,2}
--> {7,10,4}
do $$ declare m int[] := '{{1}}'; begin m[2][2] := 1; end $$;
--! 2202E array subscript out of range
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare m int[] := '{{1}}'; begin m[1] := 1; end $$;
--! 2202E wrong number of array subscripts
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare m int[] := '{{1}}'; begin m := m || 1; end $$;
--! 22000 argument must be empty or one-dimensional array
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare a int[]; begin a[null::int] := 1; end $$;
--! 22004 array subscript in assignment must not be null
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare a int[] := '{1}'; begin a[2147483647] := 1; end $$;
--! 54000 array size exceeds the maximum allowed (134217727)
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare n nest; begin n.p.z := 1; end $$;
--! 42703 cannot assign to field "z" of column "n" because there is no such column in data type pair
--! context: PL/pgSQL function inline_code_block line 1 at assignment
-- A copy does not change with its original.
create function copies() returns text language plpgsql as $$
  declare a int[] := '{1,2}'; b int[]; p pair := (1, 'a'); q pair;
  begin
    a[1] := 5; b := a; a[1] := 6; b[2] := 7;
    p.a := 2; q := p; p.a := 3;
    return concat(a, b, p, q);
  end $$;
--= CREATE FUNCTION
select copies();
--: copies text
--> {6,2}{5,7}(3,a)(2,a)
-- A record takes the shape of what it is given.
create function records() returns setof text language plpgsql as $$
  declare r record; p pair; q people;
  begin
    return next concat(r is null, r is not null);
    select id, name into r from people where id = 2; return next r.name || r::text;
    select * into r from people where false; return next concat(r, r is null, r.id);
    r := row(1, 'two'::text, 3.0); return next r.f2 || r.f3;
    r := (5, 'five')::pair; return next concat(r.b, pg_typeof(r.a), to_json(r));
    p := r; return next p::text;
    select 1 into p; return next p::text;
    select '7', 8, 9 into p; return next p::text;
    p := '(3,three)'; return next p.b;
    p := null; return next concat(p is null, p.a, p);
    select * into q from people where id = 1;
    select q.* into r; return next r::text;
    return next row(q.*) is not distinct from r;
    q.id := 3; insert into people values (q.*); insert into people select 4, (q).name;
    return next (select count(*) from people);
    r := null; return next r is null;
  end $$;
--= CREATE FUNCTION
select * from records();
--: records text
--> tf
--> Alan(2,Alan)
--> (,,,)t
--> two3.0
--> fiveinteger{"a":5,"b":"five"}
--> (5,five)
--> (1,)
--> (7,8)
--> three
--> t
--> (1,Ada,1815-12-10,"{a,b}")
--> true
--> 4
--> true
-- Names that are both a variable's and a column's.
create function variable_wins(id int) returns bigint language plpgsql as $$
  #variable_conflict use_variable
  begin return (select count(*) from people where people.id = id); end $$;
--= CREATE FUNCTION
create function column_wins(id int) returns bigint language plpgsql as $$
  #variable_conflict use_column
  begin return (select count(*) from people where id = column_wins.id or id is null); end $$;
--= CREATE FUNCTION
select variable_wins(1), column_wins(1);
--: variable_wins int8|column_wins int8
--> 1|1
create function sets_column(name text) returns text language plpgsql as $$
  declare t text; begin update people set name = sets_column.name where id = 4 returning people.name into t; return t; end $$;
--= CREATE FUNCTION
select sets_column('Kay');
--: sets_column text
--> Kay
do $$ declare people record; begin select 1 as id into people; perform people.id from people; end $$;
--! 42702 column reference "people.id" is ambiguous
--! detail: It could refer to either a PL/pgSQL variable or a table column.
--! context: PL/pgSQL function inline_code_block line 1 at PERFORM
-- The words of statements may name variables, and quoted names keep their case.
create function words() returns text language plpgsql as $$
  declare return int := 1; "Open" int := 2; query int := 3; message text; dat int := 4;
  begin
    return := return + "Open" + query + dat; /* a /* nested */ comment; */ message = E'it\'s;'; -- another; one
    return message || return;
  end; $$;
--= CREATE FUNCTION
select words();
--: words text
--> it's;10
-- Parameters.
create function outputs(a int, inout b int, out c text, variadic rest int[] default '{}') language plpgsql as $$
  begin b := a + b; c := rest::text; end $$;
--= CREATE FUNCTION
select * from outputs(1, 2, 3, 4);
--: b int4|c text
--> 3|{3,4}
select outputs(2, 1);
--: outputs record
--> (3,{})
create function added(a anyelement, b anyelement) returns anyelement language plpgsql as $$
  declare result alias for $0; other a%type; begin other := b; result := a + other; return result; end $$;
--= CREATE FUNCTION
select added(1, 2), added(1.5, 2.25), added('1 day'::interval, '1 hour');
--: added int4|added numeric|added interval
--> 3|3.75|1 day 01:00:00
create function ends(a anyarray, out head anyelement, out tail anyarray) language plpgsql as $$
  begin head := a[1]; tail := a[2:]; end $$;
--= CREATE FUNCTION
select * from ends(array['a', 'b']), ends(array[1.5, 2]) e(h, t);
--: head text|tail _text|h numeric|t _numeric
--> a|{b}|1.5|{2}
create function field_x(r record) returns text language plpgsql as $$ begin return r.x; end $$;
--= CREATE FUNCTION
select field_x(s), field_x(t) from (select 1 as x) s, (select 'b' as y, 2 as x) t;
--: field_x text|field_x text
--> 1|2
create function never_null(a int) returns int language plpgsql strict as $$ begin return 1; end $$;
--= CREATE FUNCTION
select never_null(null), never_null(0);
--: never_null int4|never_null int4
--> NULL|1
create function lowered(a text) returns text language plpgsql as $$
  declare c text collate "C" := a; begin return lower(a) || lower(c); end $$;
--= CREATE FUNCTION
select lowered('É'), lowered('É' collate "C");
--: lowered text|lowered text
--> éÉ|ÉÉ
-- A row type follows its table.
create table shifting (a int);
--= CREATE TABLE
create function shifted() returns text language plpgsql as $$
  declare s shifting%rowtype; begin select * into s from shifting; return to_json(s); end $$;
--= CREATE FUNCTION
insert into shifting values (1);
--= INSERT 0 1
select shifted();
--: shifted text
--> {"a":1}
alter table shifting add b text default 'b';
--= ALTER TABLE
select shifted();
--: shifted text
--> {"a":1,"b":"b"}
alter table shifting drop a;
--= ALTER TABLE
select shifted();
--: shifted text
--> {"b":"b"}
--@ restart
select scopes(2), copies();
--: scopes text|copies text
--> 31 41 inner 7 7 4 7|{6,2}{5,7}(3,a)(2,a)
create function of_catalog() returns text language plpgsql as $$
  declare c pg_class; n pg_catalog.pg_namespace%rowtype;
  begin
    select * into c from pg_class where relname = 'people'; select * into n from pg_namespace where oid = c.relnamespace;
    return n.nspname || '.' || c.relname;
  end $$;
--= CREATE FUNCTION
select of_catalog(), current_setting('plpgsql.variable_conflict');
--: of_catalog text|current_setting text
--> public.people|error
set plpgsql.variable_conflict = use_variable;
--= SET
do $$ declare id int; begin perform id from people; end $$;
--= DO
