--@@ details
create table t as select a from generate_series(1, 5000) a;
--= SELECT 5000
declare c cursor for select 1;
--! 25P01 DECLARE CURSOR can only be used in transaction blocks
fetch c;
--! 34000 cursor "c" does not exist
close c;
--! 34000 cursor "c" does not exist
begin;
--= BEGIN
declare c scroll cursor for select a, 'n' || a as b from t order by a;
--= DECLARE CURSOR
fetch 0 c;
--: a int4|b text
--= FETCH 0
fetch prior c;
--: a int4|b text
--= FETCH 0
fetch 2 c;
--: a int4|b text
--> 1|n1
--> 2|n2
--= FETCH 2
fetch 0 c;
--: a int4|b text
--> 2|n2
--= FETCH 1
move 0 c;
--= MOVE 1
move 2045 c;
--= MOVE 2045
fetch 3 c;
--: a int4|b text
--> 2048|n2048
--> 2049|n2049
--> 2050|n2050
--= FETCH 3
fetch backward 4 c;
--: a int4|b text
--> 2049|n2049
--> 2048|n2048
--> 2047|n2047
--> 2046|n2046
--= FETCH 4
fetch relative -2 c;
--: a int4|b text
--> 2044|n2044
--= FETCH 1
fetch relative 0 c;
--: a int4|b text
--> 2044|n2044
--= FETCH 1
fetch relative 3 c;
--: a int4|b text
--> 2047|n2047
--= FETCH 1
fetch absolute 4999 c;
--: a int4|b text
--> 4999|n4999
--= FETCH 1
fetch all c;
--: a int4|b text
--> 5000|n5000
--= FETCH 1
fetch c;
--: a int4|b text
--= FETCH 0
move 0 c;
--= MOVE 0
fetch prior c;
--: a int4|b text
--> 5000|n5000
--= FETCH 1
fetch absolute -3 c;
--: a int4|b text
--> 4998|n4998
--= FETCH 1
fetch first c;
--: a int4|b text
--> 1|n1
--= FETCH 1
fetch prior c;
--: a int4|b text
--= FETCH 0
fetch next c;
--: a int4|b text
--> 1|n1
--= FETCH 1
fetch last c;
--: a int4|b text
--> 5000|n5000
--= FETCH 1
move backward all c;
--= MOVE 4999
move forward all c;
--= MOVE 5000
fetch absolute 0 c;
--: a int4|b text
--= FETCH 0
fetch absolute 6000 c;
--: a int4|b text
--= FETCH 0
fetch absolute -6000 c;
--: a int4|b text
--= FETCH 0
fetch backward -2 c;
--: a int4|b text
--> 1|n1
--> 2|n2
--= FETCH 2
fetch -1 c;
--: a int4|b text
--> 1|n1
--= FETCH 1
move absolute 10 c;
--= MOVE 1
declare c cursor for select 1;
--! 42P03 cursor "c" already exists
rollback;
--= ROLLBACK
-- A cursor keeps its snapshot, and dies with the savepoint that it was opened in.
begin;
--= BEGIN
declare early cursor for select max(a) from t;
--= DECLARE CURSOR
insert into t values (9000);
--= INSERT 0 1
savepoint s;
--= SAVEPOINT
declare late cursor for select max(a) from t;
--= DECLARE CURSOR
fetch late;
--: max int4
--> 9000
--= FETCH 1
rollback to s;
--= ROLLBACK
fetch early;
--: max int4
--> 5000
--= FETCH 1
fetch late;
--! 34000 cursor "late" does not exist
rollback;
--= ROLLBACK
begin;
--= BEGIN
declare c no scroll cursor for select a from t order by a;
--= DECLARE CURSOR
fetch absolute 3 c;
--: a int4
--> 3
--= FETCH 1
move 0 c;
--= MOVE 1
fetch relative 2 c;
--: a int4
--> 5
--= FETCH 1
savepoint s;
--= SAVEPOINT
fetch prior c;
--! 55000 cursor can only scan forward
--! hint: Declare it with SCROLL option to enable backward scan.
rollback;
--= ROLLBACK
begin;
--= BEGIN
declare c cursor for select 1 / (a - 1) from t;
--= DECLARE CURSOR
savepoint s;
--= SAVEPOINT
fetch c;
--! 22012 division by zero
rollback to s;
--= ROLLBACK
fetch c;
--! 55000 portal "c" cannot be run
rollback;
--= ROLLBACK
-- WITH HOLD.
begin;
--= BEGIN
declare held cursor with hold for select a from t order by a;
--= DECLARE CURSOR
declare dropped cursor for select 1;
--= DECLARE CURSOR
fetch 2 held;
--: a int4
--> 1
--> 2
--= FETCH 2
commit;
--= COMMIT
fetch dropped;
--! 34000 cursor "dropped" does not exist
begin;
--= BEGIN
declare undone cursor with hold for select 1;
--= DECLARE CURSOR
fetch held;
--: a int4
--> 3
--= FETCH 1
rollback;
--= ROLLBACK
fetch undone;
--! 34000 cursor "undone" does not exist
declare forward_only no scroll cursor with hold for select a from t order by a desc;
--= DECLARE CURSOR
drop table t;
--= DROP TABLE
fetch held;
--: a int4
--> 4
--= FETCH 1
fetch last held;
--: a int4
--> 5000
--= FETCH 1
fetch 2 forward_only;
--: a int4
--> 5000
--> 4999
--= FETCH 2
move 4000 forward_only;
--= MOVE 4000
fetch forward_only;
--: a int4
--> 998
--= FETCH 1
close held;
--= CLOSE CURSOR
close all;
--= CLOSE CURSOR ALL
fetch forward_only;
--! 34000 cursor "forward_only" does not exist
declare failing cursor with hold for select 1 / a from generate_series(0, 1) a;
--! 22012 division by zero
fetch failing;
--! 34000 cursor "failing" does not exist
declare c scroll no scroll cursor with hold for select 1;
--! 42P11 cannot specify both SCROLL and NO SCROLL
declare empty scroll cursor with hold for select 1 as a where false;
--= DECLARE CURSOR
fetch empty;
--: a int4
--= FETCH 0
fetch prior empty;
--: a int4
--= FETCH 0
fetch last empty;
--: a int4
--= FETCH 0
