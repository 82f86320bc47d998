-- The database already has public.t and app.counter, which the script must not see.
select * from public.t;
select * from app.counter;
create table public.t (k int);
insert into t values (1);
create schema app;
create table app.counter as table public.t;
set search_path = app;
table counter;
reset all;
select current_schema(), * from t;
drop schema public cascade;
