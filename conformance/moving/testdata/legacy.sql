-- A database of which parts cannot be carried over.
create extension ltree;
create table places (
	id int primary key, path ltree not null default 'top', area box, doc xml, paths ltree[],
	depth int generated always as (nlevel(path)) stored not null,
	constraint shallow check (nlevel(path) < 9), constraint known check (id > 0)
);
create index places_path on places (nlevel(path));
comment on index places_path is 'Goes with its index';
insert into places values (1, 'top.a', '(1,1),(0,0)', '<a>b</a>', '{a.b,c}'), (2, default, null, null, null);
create view levels as select nlevel(path) from places;
create view grouped as select id, doc from places group by id;
create rule quiet as on delete to places do instead nothing;

create table cities (name text not null, people int, constraint small check (people < 10) no inherit);
create table audited (since date);
create table capitals (state char(2), rank int, check (people > 0)) inherits (cities);
create table old_capitals (until date) inherits (capitals, audited);
create table ports (rank text, harbour circle) inherits (cities);
create index capitals_state on capitals (state);
insert into cities values ('Hamlet', 5);
insert into capitals values ('Albany', 99, 'NY', 1);
insert into old_capitals values ('Kingston', 24, 'NY', 2, '1777-01-01', '1797-01-01');
insert into ports values ('Hull', 260, 'first', '<(0,0),1>');
alter table ports owner to ann;
grant select on cities to ann;
