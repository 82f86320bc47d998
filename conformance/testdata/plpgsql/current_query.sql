-- An audit trigger records the client's statement, and not its own.
create table accounts (id int);
--= CREATE TABLE
create table audit (query text);
--= CREATE TABLE
create function audited() returns trigger language plpgsql as $$ begin insert into audit values (current_query()); return null; end $$;
--= CREATE FUNCTION
create trigger audited after insert or delete on accounts for each row execute function audited();
--= CREATE TRIGGER
insert into accounts values (1);
--= INSERT 0 1
do $$ begin delete from accounts; end $$;
--= DO
select rtrim(query, ';') from audit order by 1;
--: rtrim text
--> do $$ begin delete from accounts; end $$
--> insert into accounts values (1)
