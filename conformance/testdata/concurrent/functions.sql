-- A VOLATILE function sees what has been committed since its caller began. A STABLE one does not.
create table account (k int primary key, v int);
--= CREATE TABLE
insert into account values (1, 0);
--= INSERT 0 1
create function balance() returns int language sql as 'select v from account where k = 1';
--= CREATE FUNCTION
create function balances() returns setof int language sql begin atomic select v from account where k = 1; end;
--= CREATE FUNCTION
create function stable_balance() returns int language sql stable as 'select v from account where k = 1';
--= CREATE FUNCTION
create function stable_run() returns int language sql stable as 'select 1; select v from account where k = 1';
--= CREATE FUNCTION
create function wrapped() returns int language sql as 'select 0 + (select stable_run())';
--= CREATE FUNCTION

--@ on a
begin; select pg_advisory_xact_lock(5); update account set v = 1;
--= UPDATE 1
--@ on b
select balance(), stable_balance(), stable_run(), wrapped(), balances() from (select pg_advisory_xact_lock(5) offset 0) l;
--? waits
--: balance int4|stable_balance int4|stable_run int4|wrapped int4|balances int4
--> 1|0|0|1|1
--@ on a
commit;
--? releases b
--= COMMIT

-- Under REPEATABLE READ neither does.
--@ on a
begin; select pg_advisory_xact_lock(5); update account set v = 2;
--= UPDATE 1
--@ on b
begin isolation level repeatable read; select balance() from (select pg_advisory_xact_lock(5) offset 0) l;
--? waits
--: balance int4
--> 1
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
commit;
--= COMMIT

-- After a wait for a row that was only locked, and for a key.
create table other (k int primary key);
--= CREATE TABLE
insert into other values (1);
--= INSERT 0 1
--@ on a
begin; select from other for update; update account set v = 3;
--= UPDATE 1
--@ on b
select balance() from (select from other for update) l;
--? waits
--: balance int4
--> 3
--@ on a
commit;
--? releases b
--= COMMIT
--@ on a
begin; insert into other values (2); update account set v = 4;
--= UPDATE 1
--@ on b
insert into other values (2), (3) on conflict do nothing returning k, balance();
--? waits
--: k int4|balance int4
--> 3|4
--= INSERT 0 1
--@ on a
commit;
--? releases b
--= COMMIT

-- In a cursor.
--@ on b
begin; declare later no scroll cursor for select balance(), stable_balance();
--= DECLARE CURSOR
update account set v = 5;
--= UPDATE 1
--@ on b
fetch later;
--: balance int4|stable_balance int4
--> 5|4
--= FETCH 1
--@ on b
commit;
--= COMMIT
