-- Roll-ups beside other transactions. PostgreSQL has none, so the answers follow from docs/rollups.md.
--@@ spec
create table t (id int, ts timestamp, v int);
create table other (k int);
insert into t values (1, '2025-01-01', 1), (2, '2025-01-02', 2), (3, '2025-01-03', 4);

-- Creating one waits for a write that is under way, and does not miss it.
--@ on a
begin; update t set v = 8 where id = 1;
--@ on b
create materialized view daily with (continuous) as select time_bucket('1 day', ts) as day, sum(v) as total from t group by 1;
--? waits
--@ on a
commit;
--? releases b
select total from daily order by day;
--> 8
--> 2
--> 4

-- A refresh waits for no writer, and leaves its changes for the next.
--@ on a
begin; delete from t where id = 2; insert into t values (4, '2025-01-03', 16);
refresh materialized view daily;
--@ on a
commit;
select total from daily order by day;
--> 8
--> 20

-- No writer or reader waits for a refresh. A second refresh does, and then stores nothing twice.
--@ on a
begin; refresh materialized view daily;
--@ on b
update t set v = 32 where id = 4;
select total from daily order by day;
--> 8
--> 36
--@ on b
refresh materialized view daily;
--? waits
--@ on a
commit;
--? releases b
select total from daily order by day;
--> 8
--> 36

-- A snapshot keeps its answer, with its own writes, whatever is refreshed meanwhile.
--@ on a
begin isolation level repeatable read; select sum(total) from daily;
--> 44
--@ on b
update t set v = 64 where id = 1; refresh materialized view daily;
--@ on a
update t set v = 0 where id = 3; refresh materialized view daily; select total from daily order by day;
--> 8
--> 32
--@ on a
commit;
select total from daily order by day;
--> 64
--> 32

-- A refresh fails no SERIALIZABLE transaction. A change to the roll-up's answer does.
insert into t values (5, '2025-01-05', 1);
--@ on a
begin isolation level serializable; insert into other select sum(total) from daily; delete from t where id = 5;
--@ on b
refresh materialized view daily;
--@ on a
commit;
--= COMMIT
refresh materialized view daily;
--@ on a
begin isolation level serializable; insert into other select sum(total) from daily;
--@ on b
update t set v = 1 where id = 1;
--@ on a
commit;
--! 40001

-- A snapshot that is older than a roll-up still tells it of its writes.
--@ on a
begin isolation level repeatable read; select count(*) from t;
--> 3
create materialized view yearly with (continuous) as select time_bucket('1 year', ts) as year, sum(v) as total from t group by 1;
--@ on a
delete from t where id = 4; commit;
select total from yearly;
--> 1

-- One that is older than its DROP still reads its own writes in it.
--@ on a
begin isolation level repeatable read; select total from yearly;
--> 1
refresh materialized view yearly; drop materialized view yearly;
--@ on a
update t set v = 5 where id = 1; select total from yearly;
--> 5
--@ on a
commit;
--= COMMIT

-- One that is made in an old snapshot counts what has changed since.
--@ on a
begin isolation level repeatable read; select count(*) from t;
--> 2
update t set v = 6 where id = 1; insert into t values (6, '2026-01-01', 7);
--@ on a
create materialized view yearly with (continuous) as select time_bucket('1 year', ts) as year, sum(v) as total from t group by 1;
--@ on a
select total from yearly;
--> 5
--@ on a
commit;
select total from yearly order by year;
--> 6
--> 7
