-- An application's database that uses each kind of object which a dump can bring.
create schema app;
create schema ext;
create extension citext with schema ext;
create extension hstore;
create extension "uuid-ossp";
create extension pgcrypto;
create extension pg_trgm;
create extension btree_gist;
create extension tablefunc;
create extension pg_stat_statements;
set search_path = app, public, ext;

create collation german (provider = icu, locale = 'de');
create type mood as enum ('low', 'fair', 'high');
create type span as range (subtype = float8, subtype_diff = float8mi);
create type place as (name text, spot point);
create domain email as citext check (value like '%@%');

create function slug(title text) returns text language plpgsql immutable strict as $$
begin
	return regexp_replace(lower(title), '\W+', '-', 'g');
end $$;

create table guests (
	id uuid primary key default uuid_generate_v4(),
	address email not null unique,
	name text collate german,
	nickname text collate "en-x-icu",
	login name default current_user,
	secret bytea default digest('none', 'sha256'),
	feels mood default 'fair',
	home place,
	traits hstore default '',
	seen_from inet, network cidr, card macaddr, wide_card macaddr8,
	flags bit(4) default b'0101', more_flags varbit(9),
	credit money default '1,200.50',
	about text,
	words tsvector generated always as (to_tsvector('english', coalesce(about, ''))) stored,
	wanted tsquery,
	rank int,
	constraint one_rank unique (rank) deferrable initially deferred
);
create index guest_words on guests using gin (words);
create index guest_about on guests using gin (about gin_trgm_ops);
create index guest_traits on guests using gist (traits);
create index guest_network on guests using gist (network inet_ops);
create unique index guest_slug on guests (slug(name)) where rank > 0;
create statistics guest_moods (ndistinct, dependencies) on feels, rank from guests;

create table bookings (
	id bigint generated always as identity primary key deferrable,
	guest uuid references guests on delete cascade deferrable,
	room int not null,
	during tstzrange not null check (not isempty(during)),
	nights int4multirange, warmth span, days daterange[],
	changed timestamptz,
	exclude using gist (room with =, during with &&) where (room > 0) deferrable
);
alter table bookings replica identity full;

create table audit (at date not null, what text, entry jsonb) partition by range (at);
create table audit_old partition of audit for values from (minvalue) to ('2025-01-01');
create table audit_new partition of audit default;

create function touch() returns trigger language plpgsql as $$
begin
	new.changed := timestamptz '2025-01-01Z';
	return new;
end $$;
create function log_all() returns trigger language plpgsql security definer set search_path = app, pg_temp as $$
begin
	insert into audit select date '2025-02-01', tg_argv[0], to_jsonb(count(*)) from added;
	return null;
end $$;
create function refuse() returns trigger language plpgsql as $$ begin raise exception 'no % here', tg_op; end $$;
create trigger touch before insert or update of room, during on bookings for each row when (new.room <> 13) execute function touch();
create trigger logged after insert on bookings referencing new table as added for each statement execute function log_all('booked');
create constraint trigger late after update on bookings deferrable initially deferred for each row execute function refuse();
create trigger kept before delete on audit for each row execute function refuse();
create trigger unchanged before update on guests for each row execute function suppress_redundant_updates_trigger();
alter table bookings disable trigger late;
alter table bookings enable always trigger touch;

create view stays as
	select g.id, g.address, count(b.id) as stays, range_agg(b.during) as all_days, g.traits -> 'size' as size
	from guests g left join bookings b on b.guest = g.id group by g.id;
create trigger instead instead of insert on stays for each row execute function refuse();
create view by_mood as
	select * from crosstab('select name, feels::text, rank from app.guests order by 1, 2') as t (name text, fair int);
create view readers as
	select name, ts_rank(words, wanted) as score, similarity(about, 'reads') as alike from guests
	where words @@ websearch_to_tsquery('english', 'reading') and seen_from << '10.0.0.0/8' order by name collate "C";

create function longer(a text, b text) returns text language sql immutable return case when length(b) > length(a) then b else a end;
create aggregate longest(text) (sfunc = longer, stype = text, initcond = '');
create procedure book(who uuid, inout booked bigint default null) language plpgsql as $$
declare
	free cursor (low int) for select generate_series(low, 9) as room;
begin
	for candidate in free(1) loop
		begin
			execute 'insert into app.bookings (guest, room, during) values ($1, $2, ''[2025-03-01,2025-03-05)'') returning id'
				into booked using who, candidate.room;
			return;
		exception when exclusion_violation then
			continue;
		end;
	end loop;
end $$;

alter table guests enable row level security;
alter table bookings enable row level security;
alter table bookings force row level security;
create policy own on guests to ann using (login = current_user) with check (rank is null);
create policy cheerful on guests as restrictive for select using (feels > 'low');
create policy own on bookings for update using (guest in (select id from guests));
grant usage on schema app to ann;
grant select (id, name), update (about) on guests to ann;
revoke execute on function slug from public;
grant execute on function slug to ann with grant option;
grant usage on type mood to ann;
alter default privileges in schema app grant execute on functions to ann;

comment on extension hstore is 'pairs';
comment on collation german is 'as in a dictionary';
comment on type span is 'degrees';
comment on domain email is 'loosely';
comment on constraint email_check on domain email is 'has an at';
comment on constraint one_rank on guests is 'no ties';
comment on trigger touch on bookings is 'stamps';
comment on policy own on guests is 'mine';
comment on procedure book is 'takes a room';
comment on aggregate longest(text) is 'by length';
comment on statistics guest_moods is 'alike';
comment on column stays.size is 'of clothes';

insert into guests (id, address, name, home, traits, seen_from, network, card, wide_card, more_flags, about, wanted, rank)
values ('00000000-0000-0000-0000-000000000001', 'Ann@example.org', 'Änn Lee', ('north', '(1.5,-2)'), 'size=>L, "a b"=>NULL',
	'10.0.0.1/24', '2001:db8::/32', '08:00:2b:01:02:03', '08:00:2b:01:02:03:04:05', b'101', 'She reads the papers', 'read & !fish', 1);
insert into bookings (guest, room, during, nights, warmth, days)
select id, 1, '[2025-03-01,2025-03-03)', '{[1,3),[5,)}', '(18.5,21]', '{empty,"[2025-01-01,)"}' from guests;
call book('00000000-0000-0000-0000-000000000001');
create materialized view longest_name as select longest(about) from guests;
