create table shifts (id int primary key, ward text, on_call bool);
--= CREATE TABLE
create index on shifts (ward);
--= CREATE INDEX
insert into shifts values (1, 'east', true), (2, 'east', true), (3, 'west', true), (4, 'west', true);
--= INSERT 0 4

-- Transactions that insert different keys, and read nothing, do not meet.
--@ on a
begin isolation level serializable; insert into shifts values (5, 'north', true) on conflict do nothing;
--= INSERT 0 1
--@ on b
begin isolation level serializable; insert into shifts values (6, 'south', true) on conflict do nothing;
--= INSERT 0 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--= COMMIT

-- Nor do those that keep to their own rows. PostgreSQL, which would scan so small a table, cannot tell.
--@ on a
--@ spec
begin isolation level serializable; update shifts set on_call = true where id = 1;
--= UPDATE 1
--@ on b
--@ spec
begin isolation level serializable; update shifts set on_call = true where ward = 'west';
--= UPDATE 2
--@ on a
--@ spec
commit;
--= COMMIT
--@ on b
--@ spec
commit;
--= COMMIT

-- Write skew: each sees that the other is on call.
--@ on a
begin isolation level serializable; select count(*) from shifts where ward = 'east' and on_call;
--: count int8
--> 2
--@ on b
begin isolation level serializable; select count(*) from shifts where ward = 'east' and on_call;
--: count int8
--> 2
--@ on a
update shifts set on_call = false where id = 1;
--= UPDATE 1
--@ on b
update shifts set on_call = false where id = 2;
--= UPDATE 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--! 40001 could not serialize access due to read/write dependencies among transactions

-- Phantoms: each adds a row to the range that the other found empty.
--@ on a
begin isolation level serializable; select id from shifts where id between 10 and 19;
--: id int4
--@ on b
begin isolation level serializable; select id from shifts where id between 20 and 29;
--: id int4
--@ on a
insert into shifts values (20, 'east', false);
--= INSERT 0 1
--@ on b
insert into shifts values (10, 'east', false);
--= INSERT 0 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--! 40001 could not serialize access due to read/write dependencies among transactions

-- An update moves a row into what the other looked for.
--@ on a
begin isolation level serializable; select id from shifts where ward = 'attic';
--: id int4
--@ on b
begin isolation level serializable; select id from shifts where ward = 'cellar';
--: id int4
--@ on a
update shifts set ward = 'cellar' where id = 5;
--= UPDATE 1
--@ on b
update shifts set ward = 'attic' where id = 6;
--= UPDATE 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--! 40001 could not serialize access due to read/write dependencies among transactions

-- Each deletes the row that the other read.
--@ on a
begin isolation level serializable; select ward from shifts where id = 3;
--: ward text
--> west
--@ on b
begin isolation level serializable; select ward from shifts where id = 4;
--: ward text
--> west
--@ on a
delete from shifts where id = 4;
--= DELETE 1
--@ on b
delete from shifts where id = 3;
--= DELETE 1
--@ on a
commit;
--= COMMIT
--@ on b
commit;
--! 40001 could not serialize access due to read/write dependencies among transactions

-- A key that was looked for in vain, and then added by another, is a reason to retry and not a duplicate.
--@ on a
begin isolation level serializable; select ward from shifts where id = 30;
--: ward text
--@ on b
begin isolation level serializable; select ward from shifts where id = 30;
--: ward text
--@ on a
insert into shifts values (30, 'east', true); commit;
--= COMMIT
--@ on b
insert into shifts values (30, 'west', true);
--! 40001 could not serialize access due to read/write dependencies among transactions
--@ on b
rollback;
--= ROLLBACK

-- One that was not looked for is a duplicate.
--@ on b
begin isolation level serializable; select 1 as one;
--: one int4
--> 1
--@ on a
begin isolation level serializable; insert into shifts values (31, 'east', true); commit;
--= COMMIT
--@ on b
insert into shifts values (31, 'west', true);
--! 23505 duplicate key value violates unique constraint "shifts_pkey"
--@ on b
rollback;
--= ROLLBACK
select * from shifts order by id;
--: id int4|ward text|on_call bool
--> 1|east|f
--> 2|east|t
--> 3|west|t
--> 5|cellar|t
--> 6|south|t
--> 20|east|f
--> 30|east|t
--> 31|east|t
