create type mood as enum ('sad', 'ok');
create type pair as (n int, m mood);
create table t (id int, m mood default 'ok', ms mood[], p pair, check (m <> 'sad' or id > 1));
insert into t values (1, default, '{sad,ok}', (1, 'sad')), (2, 'sad', null, '(2,ok)');
create view v as select id from t where m = 'ok'::mood;
alter type mood add value 'meh' before 'ok';
alter type mood add value 'ok';
alter type mood add value if not exists 'ok';
alter type mood add value 'x' after 'nothing';
alter type mood rename value 'ok' to 'fine';
alter type mood rename to feeling;
insert into t (id) values (3);
insert into t values (4, 'meh');
insert into t values (5, 'ok');
--@ restart
select id, m::text, ms::text, p::text, (p).m::text, pg_typeof(m)::text from t order by t.m, id;
select * from v order by 1;
select enum_range(null::feeling)::text, max(m)::text from t;
create table feeling (a int);
create type t as enum ();
create type t as (a int);
create table holder (r t);
insert into holder select t from t where id = 1;
select (r).id, ((r).p).n, r::text, pg_typeof(r)::text from holder;
select (row(1, 'meh')::pair)::text, ('(1,sad)'::pair = (1, 'sad')::pair);
select row(1)::pair;
alter table t rename id to k;
select (r).k from holder;
alter table t alter k type bigint;
alter type pair add attribute again pair;
--@ details
drop table t;
--@ details
drop type pair;
--@ details
drop type t;
drop table holder;
drop type pair cascade;
drop type feeling cascade;
select * from t order by 1;
drop type feeling;
