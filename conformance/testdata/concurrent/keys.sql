-- A key that is taken is not locked, so those who find it taken do not wait for each other.
create table tags (k int primary key, name text unique, n int);
--= CREATE TABLE
insert into tags values (1, 'one', 0), (2, 'two', 0);
--= INSERT 0 2
--@ on a
begin; insert into tags values (1, 'one') on conflict do nothing;
--= INSERT 0 0
--@ on b
begin; insert into tags values (2, 'two') on conflict do nothing;
--= INSERT 0 0
--@ on a
insert into tags values (2, 'two') on conflict (k) do nothing;
--= INSERT 0 0
--@ on b
insert into tags values (1, 'one') on conflict (name) do nothing;
--= INSERT 0 0
insert into tags values (1, 'other');
--! 23505 duplicate key value violates unique constraint "tags_pkey"
insert into tags values (1, 'one') on conflict (k) do update set n = 1;
--= INSERT 0 1
delete from tags where k = 2;
--= DELETE 1
insert into tags values (2, 'two', 0);
--= INSERT 0 1

-- Nor are the other keys of a row that is skipped.
--@ on a
insert into tags values (1, 'three'), (4, 'two'), (5, 'five') on conflict do nothing;
--= INSERT 0 1
--@ on b
insert into tags values (3, 'three'), (4, 'four');
--= INSERT 0 2

-- A new key is.
--@ on b
insert into tags values (1, 'one'), (5, 'cinq') on conflict do nothing;
--? waits
--= INSERT 0 0
--@ on a
commit;
--? releases b
--= COMMIT
--@ on b
commit;
--= COMMIT
select * from tags order by k;
--: k int4|name text|n int4
--> 1|one|1
--> 2|two|0
--> 3|three|NULL
--> 4|four|NULL
--> 5|five|NULL

-- A row that is only locked keeps its key.
--@ on a
begin; select k from tags where k = 1 for update;
--: k int4
--> 1
insert into tags values (1, 'x') on conflict do nothing;
--= INSERT 0 0
insert into tags values (1, 'x');
--! 23505 duplicate key value violates unique constraint "tags_pkey"

-- One that is deleted or given another key may not.
--@ on a
delete from tags where k = 1; update tags set k = 20 where k = 2;
--= UPDATE 1
--@ on b
insert into tags values (1, 'b1') on conflict do nothing;
--? waits
--= INSERT 0 1
--@ on c
insert into tags values (2, 'c2');
--? waits
--= INSERT 0 1
--@ on a
commit;
--? releases b c
--= COMMIT

-- Those who wait for a deleted row do not keep its deleter from adding the key again.
--@ on a
begin; delete from tags where k in (3, 4, 5);
--= DELETE 3
--@ on b
insert into tags values (3, 'b3'), (6, 'b6') on conflict do nothing;
--? waits
--= INSERT 0 0
--@ on c
insert into tags values (4, 'c4') on conflict (k) do update set n = 44;
--? waits
--= INSERT 0 1
--@ on d
insert into tags values (5, 'd5');
--? waits
--! 23505 duplicate key value violates unique constraint "tags_pkey"
--@ on a
insert into tags values (3, 'a3'), (4, 'a4'), (5, 'a5'), (6, 'a6');
--= INSERT 0 4
--@ on a
commit;
--? releases b c d
--= COMMIT
select * from tags order by k;
--: k int4|name text|n int4
--> 1|b1|NULL
--> 2|c2|NULL
--> 3|a3|NULL
--> 4|a4|44
--> 5|a5|NULL
--> 6|a6|NULL
--> 20|two|0

-- A delete that is rolled back to a savepoint leaves the key taken.
--@ on a
begin; savepoint s; delete from tags where k = 3;
--= DELETE 1
--@ on b
insert into tags values (3, 'b3') on conflict do nothing;
--? waits
--= INSERT 0 0
--@ on a
rollback to s;
--? releases b
--= ROLLBACK
--@ on a
commit;
--= COMMIT
