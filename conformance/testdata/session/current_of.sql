create table t (k int primary key, v text);
--= CREATE TABLE
insert into t values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
--= INSERT 0 4
create table u (k int);
--= CREATE TABLE
insert into u values (2), (3), (9);
--= INSERT 0 3
create view shown as select * from t;
--= CREATE VIEW
begin;
--= BEGIN
declare c cursor for select v from t where k > 1;
--= DECLARE CURSOR
fetch 2 from c;
--: v text
--> b
--> c
--= FETCH 2
update t set v = v || '!' where current of c returning *;
--: k int4|v text
--> 3|c!
--= UPDATE 1
update t set v = v || '?' where current of c returning *;
--: k int4|v text
--> 3|c!?
--= UPDATE 1
fetch prior from c;
--: v text
--> b
--= FETCH 1
delete from t where current of c returning *;
--: k int4|v text
--> 2|b
--= DELETE 1
delete from t where current of c;
--= DELETE 0
fetch all from c;
--: v text
--> c
--> d
--= FETCH 2
savepoint s;
--= SAVEPOINT
delete from t where current of c;
--! 24000 cursor "c" is not positioned on a row
rollback to s;
--= ROLLBACK
delete from t where current of nonesuch;
--! 34000 cursor "nonesuch" does not exist
rollback to s;
--= ROLLBACK
delete from u where current of c;
--! 24000 cursor "c" is not a simply updatable scan of table "u"
rollback to s;
--= ROLLBACK
delete from shown where current of c;
--! 0A000 WHERE CURRENT OF on a view is not implemented
rollback;
--= ROLLBACK
begin;
--= BEGIN
declare joined cursor for select t.k from t join u using (k) order by t.k desc for update of t;
--= DECLARE CURSOR
declare unlocked cursor for select t.k from t join u using (k);
--= DECLARE CURSOR
declare twice cursor for select a.k from t a join t b using (k) for update;
--= DECLARE CURSOR
declare grouped cursor for select count(*) from t;
--= DECLARE CURSOR
declare sorted cursor for select v from t order by v;
--= DECLARE CURSOR
declare viewed cursor for select k from shown limit 2;
--= DECLARE CURSOR
declare unread scroll cursor for select from t;
--= DECLARE CURSOR
declare padded cursor for select t.k from t left join u using (k) for update of t;
--= DECLARE CURSOR
select name, is_holdable, is_binary, is_scrollable, creation_time between now() and clock_timestamp() from pg_cursors
  where name in ('joined', 'unread');
--: name text|is_holdable bool|is_binary bool|is_scrollable bool|?column? bool
--> unread|f|f|t|t
--> joined|f|f|f|t
fetch joined;
--: k int4
--> 3
--= FETCH 1
move unlocked;
--= MOVE 1
move twice;
--= MOVE 1
move grouped;
--= MOVE 1
move sorted;
--= MOVE 1
move 2 viewed;
--= MOVE 2
prepare mark as update t set v = 'marked' where current of joined returning k;
--= PREPARE
execute mark;
--: k int4
--> 3
--= UPDATE 1
fetch joined;
--: k int4
--> 2
--= FETCH 1
execute mark;
--: k int4
--> 2
--= UPDATE 1
delete from t where current of viewed returning k;
--: k int4
--> 2
--= DELETE 1
savepoint s;
--= SAVEPOINT
delete from u where current of joined;
--! 24000 cursor "joined" does not have a FOR UPDATE/SHARE reference to table "u"
rollback to s;
--= ROLLBACK
delete from t where current of unlocked;
--! 24000 cursor "unlocked" is not a simply updatable scan of table "t"
rollback to s;
--= ROLLBACK
delete from t where current of twice;
--! 24000 cursor "twice" has multiple FOR UPDATE/SHARE references to table "t"
rollback to s;
--= ROLLBACK
delete from t where current of grouped;
--! 24000 cursor "grouped" is not a simply updatable scan of table "t"
rollback to s;
--= ROLLBACK
delete from t where current of sorted;
--! 24000 cursor "sorted" is not a simply updatable scan of table "t"
rollback to s;
--= ROLLBACK
delete from t where current of unread;
--! 24000 cursor "unread" is not positioned on a row
rollback;
--= ROLLBACK
declare held binary no scroll cursor with hold for select k from t;
--= DECLARE CURSOR
move held;
--= MOVE 1
delete from t where current of held;
--! 24000 cursor "held" is held from a previous transaction
select name, statement ~ 'with hold for select k', is_holdable, is_binary, is_scrollable from pg_cursors where name <> '';
--: name text|?column? bool|is_holdable bool|is_binary bool|is_scrollable bool
--> held|t|t|t|f
close held;
--= CLOSE CURSOR

create table parted (k int, v int) partition by list (k);
--= CREATE TABLE
create table one partition of parted for values in (1);
--= CREATE TABLE
create table two partition of parted for values in (2);
--= CREATE TABLE
insert into parted values (1, 10), (2, 20);
--= INSERT 0 2
begin;
--= BEGIN
declare c cursor for select * from parted for update;
--= DECLARE CURSOR
fetch c;
--: k int4|v int4
--> 1|10
--= FETCH 1
update parted set v = v + 1 where current of c;
--= UPDATE 1
update two set v = 0 where current of c;
--= UPDATE 0
fetch c;
--: k int4|v int4
--> 2|20
--= FETCH 1
update two set v = v + 2 where current of c;
--= UPDATE 1
commit;
--= COMMIT
table parted;
--: k int4|v int4
--> 1|11
--> 2|22

do $$
  declare
    c cursor for select k from t where k < 3;
    d refcursor;
    r record;
  begin
    for r in c loop update t set v = 'row ' || r.k where current of c; end loop;
    open d for execute 'select k, v from t where k = 4 for update';
    fetch d into r;
    delete from t where current of d;
    insert into t values (5, r::text);
  end $$;
--= DO
table t;
--: k int4|v text
--> 3|c
--> 1|row 1
--> 2|row 2
--> 5|(4,d)

create view few as select v from t where k > 2;
--= CREATE VIEW
begin;
--= BEGIN
declare c cursor for table few;
--= DECLARE CURSOR
fetch c;
--: v text
--> c
--= FETCH 1
delete from t where current of c returning k;
--: k int4
--> 3
--= DELETE 1
rollback;
--= ROLLBACK
