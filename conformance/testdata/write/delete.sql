create table t (a int, b text);
--= CREATE TABLE
insert into t select n, 'row ' || n from generate_series(1, 10000) n;
--= INSERT 0 10000
create table gone (a int, why text);
--= CREATE TABLE
insert into gone values (2, 'even'), (2, 'even'), (4, 'even'), (null, 'unknown');
--= INSERT 0 4
delete from t where a > 6 and a <> 9000;
--= DELETE 9993
delete from t where a = 9000 returning b, a * 2 as twice;
--: b text|twice int4
--> row 9000|18000
--= DELETE 1
delete from t using gone where gone.a = t.a returning *;
--: a int4|b text|a int4|why text
--> 2|row 2|2|even
--> 4|row 4|4|even
--= DELETE 2
delete from t where a not in (select a from gone);
--= DELETE 0
delete from t x where exists (select from t where t.a = x.a + 1) returning x.*;
--: a int4|b text
--> 5|row 5
--= DELETE 1
begin;
--= BEGIN
insert into t values (7, 'new'), (8, 'new');
--= INSERT 0 2
update t set b = 'changed' where a > 5;
--= UPDATE 3
savepoint kept;
--= SAVEPOINT
delete from t where a = 7 or a = 1;
--= DELETE 2
select * from t order by a;
--: a int4|b text
--> 3|row 3
--> 6|changed
--> 8|changed
rollback to kept;
--= ROLLBACK
delete from t where a = 8;
--= DELETE 1
commit;
--= COMMIT
--@ restart
select * from t order by a;
--: a int4|b text
--> 1|row 1
--> 3|row 3
--> 6|changed
--> 7|changed
begin read only;
--= BEGIN
delete from t;
--! 25006 cannot execute DELETE in a read-only transaction
rollback;
--= ROLLBACK
delete from t;
--= DELETE 4
select count(*) from t;
--: count int8
--> 0
