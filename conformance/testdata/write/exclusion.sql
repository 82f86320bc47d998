create table loaded (r int4range, exclude using gist (r with &&));
--= CREATE TABLE
copy loaded from stdin;
[1,3)
[2,4)
\.
--! 23P01 conflicting key value violates exclusion constraint "loaded_r_excl"
--@@ details
create table early (room int, during int4range, exclude using gist (room with =, during with &&));
--! 42704 data type integer has no default operator class for access method "gist"
--! hint: You must specify an operator class for the index or define a default operator class for the data type.
create extension btree_gist;
--= CREATE EXTENSION
create table booking (id int, room int, during int4range, exclude using gist (room with =, during with &&));
--= CREATE TABLE
insert into booking values (1, 1, '[1,5)'), (2, 1, '[5,9)'), (3, 2, '[1,100)'), (4, 1, 'empty'), (5, 1, 'empty'),
  (6, null, '[1,5)'), (7, 1, null), (8, 1, '[20,)');
--= INSERT 0 8
insert into booking values (9, 1, '[4,6)');
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(1, [4,6)) conflicts with existing key (room, during)=(1, [1,5)).
insert into booking values (9, 1, '(,2)');
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(1, (,2)) conflicts with existing key (room, during)=(1, [1,5)).
insert into booking values (9, 1, '[500,501)');
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(1, [500,501)) conflicts with existing key (room, during)=(1, [20,)).
insert into booking values (9, 2, '[50,51)');
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(2, [50,51)) conflicts with existing key (room, during)=(2, [1,100)).
insert into booking values (9, 3, '[1,9)'), (10, 3, '[20,30)'), (11, 3, '[2,3)');
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(3, [2,3)) conflicts with existing key (room, during)=(3, [1,9)).
update booking set during = '[0,4)' where id = 1;
--= UPDATE 1
update booking set during = '[0,6)' where id = 1;
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(1, [0,6)) conflicts with existing key (room, during)=(1, [5,9)).
update booking set room = 2 where id = 2;
--! 23P01 conflicting key value violates exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(2, [5,9)) conflicts with existing key (room, during)=(2, [1,100)).
update booking set room = room + 10;
--= UPDATE 8
insert into booking values (9, 11, '[3,5)'), (10, 11, '[4,5)'), (11, 11, '[4,5)'), (12, 11, '[9,20)') on conflict do nothing returning id;
--: id int4
--> 10
--> 12
--= INSERT 0 2
insert into booking values (9, 11, '[3,5)') on conflict on constraint booking_room_during_excl do nothing;
--= INSERT 0 0
insert into booking values (9, 11, '[3,5)') on conflict on constraint booking_room_during_excl do update set id = 0;
--! 42809 ON CONFLICT DO UPDATE not supported with exclusion constraints
insert into booking values (9, 11, '[3,5)') on conflict (room, during) do nothing;
--! 42P10 there is no unique or exclusion constraint matching the ON CONFLICT specification
--@ restart
begin; delete from booking where id = 1; insert into booking values (1, 11, '[1,2)'); commit;
--= COMMIT
select * from booking;
--: id int4|room int4|during int4range
--> 2|11|[5,9)
--> 3|12|[1,100)
--> 4|11|empty
--> 5|11|empty
--> 6|NULL|[1,5)
--> 7|11|NULL
--> 8|11|[20,)
--> 10|11|[4,5)
--> 12|11|[9,20)
--> 1|11|[1,2)
-- Expressions, WHERE, and other operators.
create table stay (guest text, arrives date, leaves date, cancelled boolean default false,
  constraint one_bed exclude using gist (lower(guest) with =, daterange(arrives, leaves) with &&) where (not cancelled));
--= CREATE TABLE
insert into stay values ('Ann', '2024-01-01', '2024-01-05');
--= INSERT 0 1
insert into stay values ('ANN', '2024-01-04', '2024-01-06');
--! 23P01 conflicting key value violates exclusion constraint "one_bed"
--! detail: Key (lower(guest), daterange(arrives, leaves))=(ann, [2024-01-04,2024-01-06)) conflicts with existing key (lower(guest), daterange(arrives, leaves))=(ann, [2024-01-01,2024-01-05)).
insert into stay values ('ANN', '2024-01-04', '2024-01-06', true);
--= INSERT 0 1
update stay set cancelled = false where cancelled;
--! 23P01 conflicting key value violates exclusion constraint "one_bed"
--! detail: Key (lower(guest), daterange(arrives, leaves))=(ann, [2024-01-04,2024-01-06)) conflicts with existing key (lower(guest), daterange(arrives, leaves))=(ann, [2024-01-01,2024-01-05)).
update stay set cancelled = not cancelled;
--= UPDATE 2
create table zoo (cage int, animal text, exclude using gist (cage with =, animal with <>));
--= CREATE TABLE
insert into zoo values (1, 'zebra'), (1, 'zebra'), (2, 'lion');
--= INSERT 0 3
insert into zoo values (1, 'lion');
--! 23P01 conflicting key value violates exclusion constraint "zoo_cage_animal_excl"
--! detail: Key (cage, animal)=(1, lion) conflicts with existing key (cage, animal)=(1, zebra).
create table alone (r numrange, exclude using gist (r with -|-));
--= CREATE TABLE
insert into alone values ('[1,2)'), ('[1,3)'), ('[4,5)');
--= INSERT 0 3
insert into alone values ('[3,4)');
--! 23P01 conflicting key value violates exclusion constraint "alone_r_excl"
--! detail: Key (r)=([3,4)) conflicts with existing key (r)=([1,3)).
create table nets (net inet, exclude using gist (net inet_ops with &&));
--= CREATE TABLE
insert into nets values ('10.0.0.0/8'), ('192.168.0.0/16');
--= INSERT 0 2
insert into nets values ('10.1.2.3');
--! 23P01 conflicting key value violates exclusion constraint "nets_net_excl"
--! detail: Key (net)=(10.1.2.3) conflicts with existing key (net)=(10.0.0.0/8).
create table same (a int, b text, exclude (a with =) include (b), exclude using hash (b with =));
--= CREATE TABLE
insert into same values (1, 'a'), (2, 'a');
--! 23P01 conflicting key value violates exclusion constraint "same_b_excl"
--! detail: Key (b)=(a) conflicts with existing key (b)=(a).
insert into same values (1, 'a'), (1, 'b');
--! 23P01 conflicting key value violates exclusion constraint "same_a_b_excl"
--! detail: Key (a)=(1) conflicts with existing key (a)=(1).
create table wrong (a int, exclude (a with <));
--! 42809 operator <(integer,integer) is not commutative
--! detail: Only commutative operators can be used in exclusion constraints.
create table wrong (a int, exclude (a with <>));
--! 42809 operator <>(integer,integer) is not a member of operator family "integer_ops"
--! detail: The exclusion operator must be related to the index operator class for the constraint.
create table wrong (a int, exclude (a with &&));
--! 42883 operator does not exist: integer && integer
--! hint: No operator matches the given name and argument types. You might need to add explicit type casts.
create table wrong (a int4range, exclude using gist (a with @>));
--! 42809 operator @>(anyrange,anyrange) is not commutative
--! detail: Only commutative operators can be used in exclusion constraints.
create table wrong (a int[], exclude using gin (a with &&));
--! 0A000 access method "gin" does not support exclusion constraints
create table wrong (a int, exclude (b with =));
--! 42703 column "b" named in key does not exist
select conname, contype, conkey, cardinality(conexclop), conexclop[1], pg_get_constraintdef(oid), pg_get_constraintdef(oid, true),
  pg_get_indexdef(conindid) from pg_constraint where contype = 'x';
--: conname name|contype char|conkey _int2|cardinality int4|conexclop oid|pg_get_constraintdef text|pg_get_constraintdef text|pg_get_indexdef text
--> loaded_r_excl|x|{1}|1|3888|EXCLUDE USING gist (r WITH &&)|EXCLUDE USING gist (r WITH &&)|CREATE INDEX loaded_r_excl ON public.loaded USING gist (r)
--> booking_room_during_excl|x|{2,3}|2|96|EXCLUDE USING gist (room WITH =, during WITH &&)|EXCLUDE USING gist (room WITH =, during WITH &&)|CREATE INDEX booking_room_during_excl ON public.booking USING gist (room, during)
--> one_bed|x|{0,0}|2|98|EXCLUDE USING gist (lower(guest) WITH =, daterange(arrives, leaves) WITH &&) WHERE ((NOT cancelled))|EXCLUDE USING gist (lower(guest) WITH =, daterange(arrives, leaves) WITH &&) WHERE (NOT cancelled)|CREATE INDEX one_bed ON public.stay USING gist (lower(guest), daterange(arrives, leaves)) WHERE (NOT cancelled)
--> zoo_cage_animal_excl|x|{1,2}|2|96|EXCLUDE USING gist (cage WITH =, animal WITH <>)|EXCLUDE USING gist (cage WITH =, animal WITH <>)|CREATE INDEX zoo_cage_animal_excl ON public.zoo USING gist (cage, animal)
--> alone_r_excl|x|{1}|1|3897|EXCLUDE USING gist (r WITH -\|-)|EXCLUDE USING gist (r WITH -\|-)|CREATE INDEX alone_r_excl ON public.alone USING gist (r)
--> nets_net_excl|x|{1}|1|3552|EXCLUDE USING gist (net inet_ops WITH &&)|EXCLUDE USING gist (net inet_ops WITH &&)|CREATE INDEX nets_net_excl ON public.nets USING gist (net inet_ops)
--> same_a_b_excl|x|{1}|1|96|EXCLUDE USING btree (a WITH =) INCLUDE (b)|EXCLUDE USING btree (a WITH =) INCLUDE (b)|CREATE INDEX same_a_b_excl ON public.same USING btree (a) INCLUDE (b)
--> same_b_excl|x|{2}|1|98|EXCLUDE USING hash (b WITH =)|EXCLUDE USING hash (b WITH =)|CREATE INDEX same_b_excl ON public.same USING hash (b)
select indexrelid::regclass, indisunique, indisexclusion from pg_index where indisexclusion;
--: indexrelid 2205|indisunique bool|indisexclusion bool
--> loaded_r_excl|f|t
--> booking_room_during_excl|f|t
--> alone_r_excl|f|t
--> one_bed|f|t
--> zoo_cage_animal_excl|f|t
--> nets_net_excl|f|t
--> same_a_b_excl|f|t
--> same_b_excl|f|t
-- Existing rows.
create table slots (r int4range);
--= CREATE TABLE
insert into slots values ('[1,3)'), ('[7,9)'), ('[2,4)');
--= INSERT 0 3
alter table slots add exclude using gist (r with &&);
--! 23P01 could not create exclusion constraint "slots_r_excl"
--! detail: Key (r)=([1,3)) conflicts with key (r)=([2,4)).
delete from slots where r = '[2,4)';
--= DELETE 1
alter table slots add constraint apart exclude using gist (r with &&) deferrable;
--= ALTER TABLE
update slots set r = int4range(lower(r) + 6, upper(r) + 6);
--= UPDATE 2
insert into slots values ('[8,10)');
--! 23P01 conflicting key value violates exclusion constraint "apart"
--! detail: Key (r)=([8,10)) conflicts with existing key (r)=([7,9)).
insert into slots values ('[1,2)') on conflict do nothing;
--! 55000 ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters
begin; set constraints apart deferred;
--= SET CONSTRAINTS
insert into slots values ('[100,200)'); insert into slots values ('[110,111)'); insert into slots values ('[150,151)');
--= INSERT 0 1
delete from slots where r = '[110,111)';
--= DELETE 1
commit;
--! 23P01 conflicting key value violates exclusion constraint "apart"
--! detail: Key (r)=([150,151)) conflicts with existing key (r)=([100,200)).
begin; set constraints apart deferred; insert into slots values ('[8,10)'); delete from slots where r = '[7,9)'; commit;
--= COMMIT
drop index apart;
--! 2BP01 cannot drop index apart because constraint apart on table slots requires it
--! hint: You can drop constraint apart on table slots instead.
alter table slots rename constraint apart to disjoint;
--= ALTER TABLE
create table more (like slots including all);
--= CREATE TABLE
insert into more values ('[1,3)'), ('[2,3)');
--! 23P01 conflicting key value violates exclusion constraint "more_r_excl"
--! detail: Key (r)=([2,3)) conflicts with existing key (r)=([1,3)).
alter table slots drop constraint disjoint;
--= ALTER TABLE
insert into slots values ('[8,10)');
--= INSERT 0 1
alter table booking alter column room type bigint using 1;
--! 23P01 could not create exclusion constraint "booking_room_during_excl"
--! detail: Key (room, during)=(1, [5,9)) conflicts with key (room, during)=(1, [1,100)).
alter table booking drop column room;
--= ALTER TABLE
insert into booking select * from booking;
--= INSERT 0 10
-- Partitions.
create table parts (k int, r int4range, exclude using gist (r with &&)) partition by list (k);
--! 0A000 unique constraint on partitioned table must include all partitioning columns
--! detail: EXCLUDE constraint on table "parts" lacks column "k" which is part of the partition key.
create table parts (k int, r int4range, exclude using gist (k with <>, r with &&)) partition by list (k);
--! 0A000 cannot match partition key to index on column "k" using non-equal operator "<>"
create table parts (k int, r int4range, exclude using gist (k with =, r with &&)) partition by list (k);
--= CREATE TABLE
create table part1 partition of parts for values in (1);
--= CREATE TABLE
insert into parts values (1, '[1,3)'), (1, '[2,4)');
--! 23P01 conflicting key value violates exclusion constraint "part1_k_r_excl"
--! detail: Key (k, r)=(1, [2,4)) conflicts with existing key (k, r)=(1, [1,3)).
insert into parts values (1, '[1,3)'), (1, '[2,4)') on conflict do nothing;
--= INSERT 0 1
-- Many rows, in no order.
create table many (room int, during int4range, exclude using gist (room with =, during with &&));
--= CREATE TABLE
insert into many select n % 3, int4range(n * 7919 % 6007 * 10, n * 7919 % 6007 * 10 + 9) from generate_series(1, 6000) n;
--= INSERT 0 6000
insert into many select n % 3, int4range(n * 997, n * 997 + 1) from generate_series(1, 60) n on conflict do nothing;
--= INSERT 0 39
