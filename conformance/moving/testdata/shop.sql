-- A database that can be carried over whole. Some objects are made before the ones that they come to need.
create schema "Sales Dept";
create extension citext;
create type mood as enum ('sad', 'it''s ok', 'happy');
create domain price as numeric(10, 2) default 0 constraint positive check (value >= 0);
create type address as (street text, zip varchar(5) collate "C");
create table customers (
	id bigint generated always as identity (start with 10) primary key,
	email citext not null unique, home address, "Mood" mood default 'happy', tags text[], seen inet,
	shout text generated always as (upper(email::text)) stored
);
create table "Sales Dept".orders (
	id serial, customer bigint references customers on delete cascade, day date not null, total price, note text,
	primary key (id, day), check (day > '2000-01-01')
) partition by range (day);
create table "Sales Dept".orders_2024 partition of "Sales Dept".orders for values from ('2024-01-01') to ('2025-01-01');
create table "Sales Dept".orders_rest partition of "Sales Dept".orders default;
create index on "Sales Dept".orders (customer) where id > 0;
create table nothing ();
create sequence tickets as integer increment 5 cycle;
create view totals as select 1::bigint as id, ''::citext as email, 0::numeric as total;
create function doubled(p price) returns numeric language sql immutable
	begin atomic select case when p > 0 then p * 2 end; end;
create function first_customer() returns customers language sql as $$ select * from public.customers limit 1; $$;
create or replace view totals as
	select c.id, c.email, sum(doubled(o.total)) as total from customers c join "Sales Dept".orders o on o.customer = c.id
	group by c.id, c.email;
create function stamp() returns trigger language plpgsql as $body$
begin
	new.note := 'stamped; -- $$ ';
	return new;
end $body$;
insert into customers (email, home, "Mood", tags, seen) values
	('Ann@Example.com', ('1 "Main" St', '01234'), 'it''s ok', '{a,"b c",NULL}', '10.0.0.1'),
	(E'b\\.\n\\.\n\tø;', null, default, null, null);
insert into "Sales Dept".orders (customer, day, total, note)
	select 10 + i % 2, date '2024-12-01' + i, i / 4.0, nullif(repeat('é', i % 3), '') from generate_series(1, 300) i;
insert into nothing default values;
select nextval('tickets'), nextval('tickets');
create trigger stamped before insert on "Sales Dept".orders for each row execute function stamp();
create materialized view big as select * from totals where total > 10;
create unique index on big (id);
comment on table customers is 'Who''s who';
comment on column customers.email is 'Any case';
comment on function doubled is 'Twice';
alter table customers owner to ann;
grant select, update on "Sales Dept".orders to ann with grant option;
grant usage on schema "Sales Dept" to ann;
grant usage on sequence tickets to public;
alter default privileges in schema "Sales Dept" grant select on tables to ann;
