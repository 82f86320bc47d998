-- What the grammar and the first run refuse, with each error's place.
--@@ details
do $$ begin x := 1; end $$;
--! 42601 "x" is not a known variable
--! position: 13
do $$ begin a.b := 1; end $$;
--! 42601 "a.b" is not a known variable
--! position: 13
do $$ declare x int; begin x := ; end $$;
--! 42601 assignment source returned 0 columns
--! context: PL/pgSQL assignment "x :="\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int; begin x := 1 +; end $$;
--! 42601 syntax error at end of input
--! position: 36
do $$ declare x int; begin x := (1; end $$;
--! 42601 mismatched parentheses at or near ";"
--! position: 35
do $$ declare x int; begin x := 1); end $$;
--! 42601 mismatched parentheses at or near ")"
--! position: 34
do $$ declare x int; begin if x = 1 null; end if; end $$;
--! 42601 missing "THEN" at end of SQL expression
--! position: 41
do $$ declare x int; begin if then null; end if; end $$;
--! 42601 missing expression at or near "then"
--! position: 31
do $$ declare x int; x text; begin end $$;
--! 42601 duplicate declaration at or near "x"
--! position: 22
do $$ declare x nosuch; begin end $$;
--! 42704 type "nosuch" does not exist
--! position: 17
do $$ declare x nosuch%type; begin end $$;
--! 42704 variable "nosuch" does not exist
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x nosuch.a%type; begin end $$;
--! 42P01 relation "nosuch" does not exist
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x nosuch%rowtype; begin end $$;
--! 42P01 relation "nosuch" does not exist
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x pg_class.zz%type; begin end $$;
--! 42703 column "zz" of relation "pg_class" does not exist
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x; begin end $$;
--! 42601 missing data type declaration at or near ";"
--! position: 16
--@ any-message
do $$ declare x int int; begin end $$;
--! 42601
do $$ declare x anyelement; begin end $$;
--! 0A000 variable "x" has pseudo-type anyelement
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x int not null; begin end $$;
--! 22004 variable "x" must have a default value, since it's declared NOT NULL
--! position: 21
do $$ declare x int not null := null; begin end $$;
--! 22004 null value cannot be assigned to variable "x" declared NOT NULL
--! context: PL/pgSQL function inline_code_block line 1 during statement block local variable initialization
do $$ declare x constant int := 1; begin x := 2; end $$;
--! 22005 variable "x" is declared CONSTANT
--! position: 42
do $$ declare x int collate "C"; begin end $$;
--! 42804 collations are not supported by type integer
--! position: 21
do $$ declare x alias for y; begin end $$;
--! 42704 variable "y" does not exist
--! position: 27
do $$ begin exit; end $$;
--! 42601 EXIT cannot be used outside a loop, unless it has a label
--! position: 13
do $$ begin continue; end $$;
--! 42601 CONTINUE cannot be used outside a loop
--! position: 13
do $$ <<a>> begin continue a; end $$;
--! 42601 block label "a" cannot be used in CONTINUE
--! position: 28
do $$ begin loop exit b; end loop; end $$;
--! 42601 there is no label "b" attached to any block or loop enclosing this statement
--! position: 23
do $$ <<a>> begin end b $$;
--! 42601 end label "b" differs from block's label "a"
--! position: 23
do $$ begin end b $$;
--! 42601 end label "b" specified for unlabeled block
--! position: 17
do $$ begin return 1; end $$;
--! 42804 RETURN cannot have a parameter in function returning void
--! position: 20
do $$ begin return next 1; end $$;
--! 42804 cannot use RETURN NEXT in a non-SETOF function
--! position: 13
do $$ begin return query select 1; end $$;
--! 42804 cannot use RETURN QUERY in a non-SETOF function
--! position: 13
do $$ begin raise notice '% %', 1; end $$;
--! 42601 too few parameters specified for RAISE
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ begin raise notice '%', 1, 2; end $$;
--! 42601 too many parameters specified for RAISE
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ begin raise nosuch; end $$;
--! 42704 unrecognized exception condition "nosuch"
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ begin raise sqlstate 'abc'; end $$;
--! 42601 invalid SQLSTATE code at or near "'abc'"
--! position: 28
do $$ begin raise using foo = 1; end $$;
--! 42601 unrecognized RAISE statement option at or near "foo"
--! position: 25
do $$ begin raise 'a' using message = 'b'; end $$;
--! 42601 RAISE option already specified: MESSAGE
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise using hint = null; end $$;
--! 22004 RAISE statement option cannot be null
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise using errcode = 'zork'; end $$;
--! 42704 unrecognized exception condition "zork"
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise using errcode = 'unique_violation'; end $$;
--! 23505 unique_violation
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise exception using hint='x'; end $$;
--! P0001 P0001
--! hint: x
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise; end $$;
--! 0Z002 RAISE without parameters cannot be used outside an exception handler
--! context: PL/pgSQL function inline_code_block line 1 at RAISE
do $$ begin raise notice; end $$;
--! 42601 syntax error at or near ";"
--! position: 25
do $$ begin null; exception when nosuch then null; end $$;
--! 42704 unrecognized exception condition "nosuch"
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ declare x text; begin get stacked diagnostics x = message_text; end $$;
--! 0Z002 GET STACKED DIAGNOSTICS cannot be used outside an exception handler
--! context: PL/pgSQL function inline_code_block line 1 at GET STACKED DIAGNOSTICS
do $$ declare x text; begin get diagnostics x = message_text; end $$;
--! 42601 diagnostics item MESSAGE_TEXT is not allowed in GET CURRENT DIAGNOSTICS
--! position: 29
do $$ declare x text; begin get stacked diagnostics x = row_count; end $$;
--! 42601 diagnostics item ROW_COUNT is not allowed in GET STACKED DIAGNOSTICS
--! position: 29
do $$ declare x text; begin get diagnostics x = foo; end $$;
--! 42601 unrecognized GET DIAGNOSTICS item at or near "foo"
--! position: 49
do $$ declare x record; begin get diagnostics x = row_count; end $$;
--! 42601 "x" is not a scalar variable
--! position: 47
do $$ begin for x in select 1 loop end loop; end $$;
--! 42601 loop variable of loop over rows must be a record variable or list of scalar variables
--! position: 17
do $$ declare a int; b int; begin for a, b in 1..2 loop end loop; end $$;
--! 42601 integer FOR loop must have only one target variable
--! position: 39
do $$ declare a int; begin for a in reverse select 1 loop end loop; end $$;
--! 42601 cannot specify REVERSE in query FOR loop
--! position: 37
do $$ declare a int; begin for a in 1..2 by 0 loop end loop; end $$;
--! 22023 BY value of FOR loop must be greater than zero
--! context: PL/pgSQL function inline_code_block line 1 at FOR with integer loop variable
do $$ declare a int; begin open a; end $$;
--! 42804 variable "a" must be of type cursor or refcursor
--! position: 33
do $$ declare a int; begin fetch a into a; end $$;
--! 42804 variable "a" must be of type cursor or refcursor
--! position: 34
do $$ declare c cursor(a int) for select a; begin open c; end $$;
--! 42601 cursor "c" has arguments
--! position: 57
do $$ declare c cursor(a int) for select a; begin open c(1,2); end $$;
--! 42601 too many arguments for cursor "c"
--! position: 59
do $$ declare c cursor(a int, b int) for select a; begin open c(1); end $$;
--! 42601 not enough arguments for cursor "c"
--! position: 66
do $$ declare c cursor(a int, b int) for select a; begin open c(z := 1); end $$;
--! 42601 cursor "c" has no argument named "z"
--! position: 65
do $$ declare c cursor(a int, b int) for select a; begin open c(a := 1, a := 2); end $$;
--! 42601 value for parameter "a" of cursor "c" specified more than once
--! position: 73
do $$ declare c cursor for select 1; begin open c(1); end $$;
--! 42601 cursor "c" has no arguments
--! position: 50
do $$ declare c refcursor; begin for r in c loop end loop; end $$;
--! 42601 cursor FOR loop must use a bound cursor variable
--! position: 43
do $$ declare c refcursor; x int; begin fetch all c into x; end $$;
--! 42601 expected FROM or IN at or near "c"
--! position: 51
do $$ declare c refcursor; x int; begin fetch c into x; end $$;
--! 22004 cursor variable "c" is null
--! context: PL/pgSQL function inline_code_block line 1 at FETCH
do $$ declare r record; x int; begin select 1,2 into r, x; end $$;
--! 42601 record variable cannot be part of multiple-item INTO list
--! position: 55
do $$ declare r record; x int; begin select 1,2 into x, r; end $$;
--! 42601 "r" is not a scalar variable
--! position: 57
do $$ declare x int; begin select 1 into x into x; end $$;
--! 42601 INTO specified more than once at or near "into"
--! position: 44
do $$ declare x int; begin select 1 into y; end $$;
--! 42601 "y" is not a known variable
--! position: 42
do $$ declare x int; begin select 1; end $$;
--! 42601 query has no destination for result data
--! hint: If you want to discard the results of a SELECT, use PERFORM instead.
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare x int; begin create table t(a int) into x; end $$;
--! 42601 INTO used with a command that cannot return data
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare x int; begin x := 1, 2; end $$;
--! 42601 assignment source returned 2 columns
--! context: PL/pgSQL assignment "x := 1, 2"\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int; begin if 1, 2 then end if; end $$;
--! 42601 query returned 2 columns
--! context: query: 1, 2\nPL/pgSQL function inline_code_block line 1 at IF
do $$ declare x int; begin x := generate_series(1,2); end $$;
--! 21000 query returned more than one row
--! context: query: x := generate_series(1,2)\nPL/pgSQL function inline_code_block line 1 at assignment
--@ any-message
do $$ declare x int; begin x := 1/0; end $$;
--! 22012
do $$ declare x int; begin x := 'a'; end $$;
--! 22P02 invalid input syntax for type integer: "a"
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int; begin x := y; end $$;
--! 42703 column "y" does not exist
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int:=0; begin x := (select 1/x); end $$;
--! 22012 division by zero
--! context: PL/pgSQL assignment "x := (select 1/x)"\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int:=0; begin x[1] := 1; end $$;
--! 42804 cannot subscript type integer because it does not support subscripting
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare x int:=0; begin x.a := 1; end $$;
--! 42601 "x.a" is not a known variable
--! position: 31
do $$ declare r record; begin r.a := 1; end $$;
--! 55000 record "r" is not assigned yet
--! detail: The tuple structure of a not-yet-assigned record is indeterminate.
--! context: PL/pgSQL assignment "r.a := 1"\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare r record; begin perform r.a; end $$;
--! 55000 record "r" is not assigned yet
--! detail: The tuple structure of a not-yet-assigned record is indeterminate.
--! context: SQL statement "SELECT r.a"\nPL/pgSQL function inline_code_block line 1 at PERFORM
do $$ declare r record; begin r := 1; end $$;
--! 0A000 input of anonymous composite types is not implemented
--! context: PL/pgSQL function inline_code_block line 1 at assignment
do $$ declare r pg_am%rowtype; begin r.zz := 1; end $$;
--! 42703 record "r" has no field "zz"
--! context: PL/pgSQL assignment "r.zz := 1"\nPL/pgSQL function inline_code_block line 1 at assignment
do $$ declare r pg_am%rowtype; begin perform r.zz; end $$;
--! 42703 record "r" has no field "zz"
--! context: SQL statement "SELECT r.zz"\nPL/pgSQL function inline_code_block line 1 at PERFORM
do $$ declare oid int; begin perform oid from pg_am; end $$;
--! 42702 column reference "oid" is ambiguous
--! detail: It could refer to either a PL/pgSQL variable or a table column.
--! context: PL/pgSQL function inline_code_block line 1 at PERFORM
do $$ begin <<a>> null; end $$;
--! 42601 syntax error at or near "null"
--! position: 19
do $$ declare <<a>> begin end $$;
--! 42601 block label must be placed before DECLARE, not after
--! position: 15
do $$ begin null; end; foo $$;
--! 42601 syntax error at or near "foo"
--! position: 24
do $$ begin null $$;
--! 42601 syntax error at end of input
--! position: 18
do $$ begin select 1 $$;
--! 42601 unexpected end of function definition at end of input
--! position: 22
do $$ begin savepoint a; end $$;
--! 0A000 unsupported transaction command in PL/pgSQL
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin execute 'commit'; end $$;
--! 0A000 EXECUTE of transaction commands is not implemented
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ begin execute 'select 1 into x'; end $$;
--! 0A000 EXECUTE of SELECT ... INTO is not implemented
--! hint: You might want to use EXECUTE ... INTO or EXECUTE CREATE TABLE ... AS instead.
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ begin execute null; end $$;
--! 22004 query string argument of EXECUTE is null
--! context: PL/pgSQL function inline_code_block line 1 at EXECUTE
do $$ declare r record; begin for r in execute 'create table z()' loop end loop; end $$;
--! 42P11 cannot open CREATE TABLE query as cursor
--! context: PL/pgSQL function inline_code_block line 1 at FOR over EXECUTE statement
do $$ declare r record; begin for r in execute 'select 1; select 2' loop end loop; end $$;
--! 42P11 cannot open multi-query plan as cursor
--! context: PL/pgSQL function inline_code_block line 1 at FOR over EXECUTE statement
do $$ declare x int; begin foreach x in array 1 loop end loop; end $$;
--! 42804 FOREACH expression must yield an array, not type integer
--! context: PL/pgSQL function inline_code_block line 1 at FOREACH over array
do $$ declare x int; begin foreach y in array 1 loop end loop; end $$;
--! 42601 loop variable of FOREACH must be a known variable or list of variables
--! position: 36
do $$ #variable_conflict foo begin end $$;
--! 42601 syntax error at or near "foo"
--! position: 26
do $$ #print_strict_params foo begin end $$;
--! XX000 unrecognized print_strict_params option foo
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do language sql $$ select 1 $$;
--! 0A000 language "sql" does not support inline code execution
do $$ begin vacuum; end $$;
--! 25001 VACUUM cannot be executed from a function
--! context: SQL statement "vacuum"\nPL/pgSQL function inline_code_block line 1 at SQL statement
do $$ begin case 1 when 2 then null; end case; end $$;
--! 20000 case not found
--! hint: CASE statement is missing ELSE part.
--! context: PL/pgSQL function inline_code_block line 1 at CASE
do 'begin perform ''a'' +; end';
--! 42601 syntax error at end of input
--! position: 26
do $$ begin raise notice 'unterminated; end $$;
--! 42601 unterminated quoted string at or near "'unterminated; end "
--! position: 26
do language nonesuch $$ begin end $$;
--! 42704 language "nonesuch" does not exist
do $$ declare c refcursor; x int; begin fetch all from c into x; end $$;
--! 0A000 FETCH statement cannot return multiple rows
--! position: 41
do $$ declare c refcursor; begin open c; end $$;
--! 42601 syntax error, expected "FOR" at or near ";"
--! position: 40
do $$ begin for i in 1..2 loop end loop x; end $$;
--! 42601 end label "x" specified for unlabeled block
--! position: 41
do $$ begin while true null; end loop; end $$;
--! 42601 missing "LOOP" at end of SQL expression
--! position: 28
do $$ begin if true then null; end; end $$;
--! 42601 syntax error at or near ";"
--! position: 35
do $$ begin null; exception end $$;
--! 42601 syntax error at or near "end"
--! position: 29
do $$ begin assert; end $$;
--! 42601 missing expression at or near ";"
--! position: 19
do $$ declare x int; begin execute 'select 1' into x into x; end $$;
--! 42601 syntax error at or near "into"
--! position: 54
do $$ declare x void; begin end $$;
--! 0A000 variable "x" has pseudo-type void
--! context: compilation of PL/pgSQL function "inline_code_block" near line 1
do $$ begin copy pg_am to stdout; end $$;
--! 0A000 cannot COPY to/from client in PL/pgSQL
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
create function f() returns int language plpgsql as $$ begin return; end $$;
--! 42601 missing expression at or near ";"
--! position: 68
create function f() returns setof int language plpgsql as $$ begin return 1; end $$;
--! 42804 RETURN cannot have a parameter in function returning set
--! position: 75
--! hint: Use RETURN NEXT or RETURN QUERY.
create function f(out a int) language plpgsql as $$ begin return 1; end $$;
--! 42804 RETURN cannot have a parameter in function with OUT parameters
--! position: 66
create function f(out a int) returns setof int language plpgsql as $$ begin return next 1; end $$;
--! 42804 RETURN NEXT cannot have a parameter in function with OUT parameters
--! position: 89
create function f(a int, out a text) language plpgsql as $$ begin end $$;
--! 42P13 parameter name "a" used more than once
--! context: compilation of PL/pgSQL function "f" near line 1
create function f(a int) returns trigger language plpgsql as $$ begin end $$;
--! 42P13 trigger functions cannot have declared arguments
--! hint: The arguments of the trigger can be accessed through TG_NARGS and TG_ARGV instead.
--! context: compilation of PL/pgSQL function "f" near line 1
create function f() returns trigger language sql as $$ select 1 $$;
--! 42P13 SQL functions cannot return type trigger
create function f(trigger) returns int language plpgsql as $$ begin end $$;
--! 0A000 PL/pgSQL functions cannot accept type trigger
create function f() returns int language plpgsql return 1;
--! 42P13 inline SQL function body only valid for language SQL
create function f() returns int language plpgsql as 'a', 'b';
--! 42P13 only one AS item needed for language "plpgsql"
create function f() returns int language plpgsql as $$ begin selec 1; end $$;
--! 42601 syntax error at or near "selec"
--! position: 62
create procedure p() language plpgsql as $$ begin return 1; end $$;
--! 42601 RETURN cannot have a parameter in a procedure
--! position: 58
set check_function_bodies = off;
--= SET
create function later(a bool) returns int language plpgsql as $$ begin if a then selec 1; end if; return 1; end $$;
--= CREATE FUNCTION
create function never() returns int language plpgsql as $$ begin return 1; $$;
--= CREATE FUNCTION
create function untyped() returns int language plpgsql as $$ declare x nonesuch; begin return 1; end $$;
--= CREATE FUNCTION
reset check_function_bodies;
--= RESET
select later(false);
--: later int4
--> 1
select later(true);
--! 42601 syntax error at or near "selec"
--! context: PL/pgSQL function later(boolean) line 1 at SQL statement
select never();
--! 42601 syntax error at end of input
--! context: compilation of PL/pgSQL function "never" near line 1
select untyped();
--! 42704 type "nonesuch" does not exist
--! context: compilation of PL/pgSQL function "untyped" near line 1
create function fired() returns trigger language plpgsql as $$ begin return new; end $$;
--= CREATE FUNCTION
--@ any-message
select fired();
--! 0A000
set plpgsql.extra_errors = 'all';
--= SET
create function hides(a int) returns int language plpgsql as $$ declare a int; begin return 1; end $$;
--! 42712 variable "a" shadows a previously defined variable
--! position: 73
do $$ declare x int; begin select g into x from generate_series(1, 2) g; end $$;
--! P0003 query returned more than one row
--! hint: Make sure the query returns a single row, or use LIMIT 1.
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
do $$ declare x int; begin select 1, 2 into x; end $$;
--! 42804 number of source and target fields in assignment does not match
--! detail: strict_multi_assignment check of extra_errors is active.
--! hint: Make sure the query returns the exact list of columns.
--! context: PL/pgSQL function inline_code_block line 1 at SQL statement
