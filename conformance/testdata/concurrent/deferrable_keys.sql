create table t (id int primary key deferrable initially deferred, v text);
--= CREATE TABLE
insert into t values (1, 'old');
--= INSERT 0 1
-- Neither insert waits. The later one is checked once the earlier has ended.
--@ on a
begin; insert into t values (2, 'a');
--= INSERT 0 1
--@ on b
begin; insert into t values (2, 'b');
--= INSERT 0 1
--@ on b
commit;
--? waits
--! 23505 duplicate key value violates unique constraint "t_pkey"
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; insert into t values (3, 'a');
--= INSERT 0 1
--@ on b
insert into t values (3, 'b');
--? waits
--= INSERT 0 1
--@ on a
rollback;
--? releases b
--= ROLLBACK
--@ on a
begin; insert into t values (4, 'a');
--= INSERT 0 1
--@ on b
begin; insert into t values (4, 'b');
--= INSERT 0 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--! 23505 duplicate key value violates unique constraint "t_pkey"
-- A value that another is giving up.
--@ on a
begin; update t set id = 5 where id = 1;
--= UPDATE 1
--@ on b
insert into t values (1, 'b');
--? waits
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; delete from t where id = 5;
--= DELETE 1
--@ on b
insert into t values (5, 'b');
--? waits
--! 23505 duplicate key value violates unique constraint "t_pkey"
--@ on a
rollback;
--? releases b
--= ROLLBACK
select * from t;
--: id int4|v text
--> 2|a
--> 3|b
--> 4|a
--> 5|old
--> 1|b
