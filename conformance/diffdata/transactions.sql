-- qserver runs these transactions, and PostgreSQL's sandbox must imitate them.
drop table if exists t;
create table t (k int, v text);
begin; insert into t values (1, 'kept'); commit;
begin; insert into t values (2, 'undone'); rollback;
commit;
select 1 / 0;
begin; insert into t values (3, 'failed'); selec 1; select 1; begin; end;
start transaction isolation level repeatable read;
insert into t values (4, 'a;b'); savepoint s; insert into t values (5, $$;$$); select 1 / 0;
rollback to s; release s;
commit and chain;
insert into t values (6, 'chained');
abort;
begin read only; insert into t values (7, 'read only'); rollback;
begin; set transaction read only; commit;
copy t from stdin;
8	commit;
\.
savepoint outside;
vacuum t;
copy (select * from t order by k) to stdout;

begin; set local time zone 'Asia/Tokyo'; set local datestyle = german; show timezone; commit;
select timestamptz '2024-01-01 00:00+00';

begin; declare brief cursor for table t; declare held cursor with hold for table t; commit;
fetch brief;
fetch held;

select k, null::int as n from t fill method constant 0;
--~ select k, 0 as n from t
