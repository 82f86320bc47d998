-- ATTACH, DETACH, and changes that reach every partition.
create table owner (id int primary key);
--= CREATE TABLE
insert into owner values (1), (2);
--= INSERT 0 2
create table p (id serial, region text, owner int references owner, primary key (id, region), constraint named check (region <> '')) partition by list (region);
--= CREATE TABLE
create table p_rest partition of p default;
--= CREATE TABLE
insert into p (region, owner) values ('it', 1), ('es', 2);
--= INSERT 0 2
create table q (gone int, owner int, region text not null, id int not null, constraint named check (region <> ''));
--= CREATE TABLE
alter table q drop column gone;
--= ALTER TABLE
insert into q values (1, 'no', 10), (2, 'se', 11);
--= INSERT 0 2
alter table p attach partition q for values in ('no');
--! 23514 partition constraint of relation "q" is violated by some row
alter table p attach partition q for values in ('no', 'se', 'it');
--! 23514 updated partition constraint for default partition "p_rest" would be violated by some row
alter table p attach partition q for values in ('no', 'se');
--= ALTER TABLE
alter table p attach partition q for values in ('dk');
--! 42809 "q" is already a partition
alter table p attach partition owner for values in ('dk');
--! 42804 child table is missing column "region"
insert into p (region, owner) values ('no', 2) returning *;
--: id int4|region text|owner int4
--> 3|no|2
--= INSERT 0 1
insert into p values (10, 'no', 1);
--! 23505 duplicate key value violates unique constraint "q_pkey"
insert into q values (9, 'no', 12);
--! 23503 insert or update on table "q" violates foreign key constraint "p_owner_fkey"
update p set region = 'se' where region = 'it';
--= UPDATE 1
delete from owner where id = 2;
--! 23503 update or delete on table "owner" violates foreign key constraint "p_owner_fkey" on table "p"
select tableoid::regclass, * from p where region >= 'n' order by id;
--: tableoid 2205|id int4|region text|owner int4
--> q|1|se|1
--> q|3|no|2
--> q|10|no|1
--> q|11|se|2
alter table p add column n int not null default 5;
--= ALTER TABLE
alter table p rename column n to amount;
--= ALTER TABLE
alter table p alter column amount type numeric using amount / 2.0;
--= ALTER TABLE
alter table p add constraint positive check (amount > 0);
--= ALTER TABLE
alter table p add unique (region, owner, id);
--= ALTER TABLE
insert into q values (1, 'no', 20, -1);
--! 23514 new row for relation "q" violates check constraint "positive"
select * from q order by id;
--: owner int4|region text|id int4|amount numeric
--> 1|se|1|2.5000000000000000
--> 2|no|3|2.5000000000000000
--> 1|no|10|2.5000000000000000
--> 2|se|11|2.5000000000000000
alter table q add column extra int;
--! 42809 cannot add column to a partition
alter table q drop column amount;
--! 42P16 cannot drop inherited column "amount"
alter table q rename column amount to other;
--! 42P16 cannot rename inherited column "amount"
alter table q alter column amount type int;
--! 42P16 cannot alter inherited column "amount"
alter table q alter column amount drop not null;
--! 42P16 column "amount" is marked NOT NULL in parent table
alter table q drop constraint positive;
--! 42P16 cannot drop inherited constraint "positive" of relation "q"
alter table q drop constraint q_pkey;
--! 42P16 cannot drop inherited constraint "q_pkey" of relation "q"
alter table p drop column region;
--! 42P16 cannot drop column "region" because it is part of the partition key of relation "p"
alter table p alter column region type varchar;
--! 42P16 cannot alter column "region" because it is part of the partition key of relation "p"
alter table p drop constraint positive;
--= ALTER TABLE
alter table p alter column amount drop not null;
--= ALTER TABLE
insert into q values (1, 'no', 20, -1), (1, 'no', 21, null);
--= INSERT 0 2
alter table p drop column amount;
--= ALTER TABLE
create table child (id int, region text, foreign key (id, region) references p on delete cascade);
--= CREATE TABLE
insert into child values (10, 'no'), (2, 'es');
--= INSERT 0 2
insert into child values (10, 'es');
--! 23503 insert or update on table "child" violates foreign key constraint "child_id_region_fkey"
--@ any-message
alter table p detach partition q;
--! 23503
delete from p where id = 10;
--= DELETE 1
select * from child;
--: id int4|region text
--> 2|es
alter table p detach partition q;
--= ALTER TABLE
alter table p detach partition q;
--! 42P01 relation "q" is not a partition of relation "p"
insert into q values (1, 'zz', 30);
--= INSERT 0 1
select * from p order by id;
--: id int4|region text|owner int4
--> 2|es|2
select * from q order by id;
--: owner int4|region text|id int4
--> 1|se|1
--> 2|no|3
--> 2|se|11
--> 1|no|20
--> 1|no|21
--> 1|zz|30
