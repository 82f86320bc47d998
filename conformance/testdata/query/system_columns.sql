create table t (k int primary key, v text);
--= CREATE TABLE
insert into t values (1, 'a'), (2, 'b'), (3, 'b'), (4, 'b');
--= INSERT 0 4
select ctid, k from t;
--: ctid tid|k int4
--> (0,1)|1
--> (0,2)|2
--> (0,3)|3
--> (0,4)|4
select k from t where ctid = '(0,2)';
--: k int4
--> 2
select k from t where ctid in ('(0,1)', '(0,3)', '(9,9)');
--: k int4
--> 1
--> 3
select k from t where ctid = any (array['(0,4)', null]::tid[]);
--: k int4
--> 4
select k from t where ctid > '(0,1)' and ctid <= '(0,3)';
--: k int4
--> 2
--> 3
select k from t where ctid <> '(0,1)' and ctid is not null;
--: k int4
--> 2
--> 3
--> 4
select count(*) from t where ctid is null;
--: count int8
--> 0
select min(ctid), max(ctid), count(ctid), count(distinct xmin::text) from t;
--: min tid|max tid|count int8|count int8
--> (0,1)|(0,4)|4|1
select k from t order by ctid desc limit 2;
--: k int4
--> 4
--> 3
select a.k, b.k from t a join t b on a.ctid < b.ctid and a.v = b.v;
--: k int4|k int4
--> 2|3
--> 2|4
--> 3|4
select k, t.ctid from t join (values (2)) x (k) using (k);
--: k int4|ctid tid
--> 2|(0,2)
select (ctid::text::point)[1] from t;
--: ctid float8
--> 1
--> 2
--> 3
--> 4
select ctid from t a, t b;
--! 42702 column reference "ctid" is ambiguous
select ctid from (select * from t) s;
--! 42703 column "ctid" does not exist
create view placed as select ctid as place, k from t;
--= CREATE VIEW
select * from placed where k = 3;
--: place tid|k int4
--> (0,3)|3
select xmin from placed;
--! 42703 column "xmin" does not exist
create table bad as select ctid from t;
--! 42701 column name "ctid" conflicts with a system column name
delete from t a using t b where a.v = b.v and a.ctid > b.ctid returning a.ctid, a.k;
--: ctid tid|k int4
--> (0,3)|3
--> (0,4)|4
--= DELETE 2
delete from t where ctid in (select ctid from t order by k limit 1) returning k;
--: k int4
--> 1
--= DELETE 1
table t;
--: k int4|v text
--> 2|b
select attname, attnum, atttypid::regtype from pg_attribute where attrelid = 't'::regclass and attname in ('ctid', 'xmin', 'xmax');
--: attname name|attnum int2|atttypid 2206
--> xmax|-4|xid
--> xmin|-2|xid
--> ctid|-1|tid

-- Every committed row lies within the pages that the table's size and relpages tell of.
create table many (n int, same int default 0);
--= CREATE TABLE
insert into many select generate_series(1, 70000);
--= INSERT 0 70000
create index on many (same, n);
--= CREATE INDEX
vacuum analyze many;
--= VACUUM
select count(*), count(distinct ctid) from many
  where ctid >= '(0,0)' and ctid < format('(%s,0)', pg_relation_size('many') / 8192)::tid;
--: count int8|count int8
--> 70000|70000
select count(*) from many where ctid < (select format('(%s,0)', relpages)::tid from pg_class where relname = 'many');
--: count int8
--> 70000
delete from many where ctid = any (array(select ctid from many where n > 32000 order by n limit 1000));
--= DELETE 1000
select count(*), sum(n) from many;
--: count int8|sum int8
--> 69000|2417534500
drop table many;
--= DROP TABLE

-- A ctid is unique within one partition.
create table parted (k int, v int) partition by list (k);
--= CREATE TABLE
create table one partition of parted for values in (1);
--= CREATE TABLE
create table two partition of parted for values in (2);
--= CREATE TABLE
insert into parted values (1, 10), (2, 20), (2, 30);
--= INSERT 0 3
select tableoid::regclass, ctid, v from parted;
--: tableoid 2205|ctid tid|v int4
--> one|(0,1)|10
--> two|(0,1)|20
--> two|(0,2)|30
delete from parted where (tableoid, ctid) in (select tableoid, ctid from parted where v = 20) returning v;
--: v int4
--> 20
--= DELETE 1
select v from parted where ctid = '(0,1)';
--: v int4
--> 10

-- A transaction's new rows can be told apart before it commits.
begin;
--= BEGIN
insert into t values (5, 'c'), (6, 'c');
--= INSERT 0 2
delete from t where ctid not in (select min(ctid) from t group by v);
--= DELETE 1
commit;
--= COMMIT
table t;
--: k int4|v text
--> 2|b
--> 5|c

-- xmin changes when a row is updated, and at no other time.
create table seen as select k, xmin as version from t;
--= SELECT 2
update t set v = v where k = 2;
--= UPDATE 1
select k, t.xmin = version from t join seen using (k);
--: k int4|?column? bool
--> 2|f
--> 5|t
vacuum t;
--= VACUUM
--@ restart
select k, t.xmin = version from t join seen using (k);
--: k int4|?column? bool
--> 2|f
--> 5|t
update t set v = 'lost' from seen where t.k = seen.k and t.xmin = version returning t.k;
--: k int4
--> 5
--= UPDATE 1
select count(*) from t join seen using (k) where t.xmin::text::bigint > version::text::bigint and age(t.xmin) < age(version);
--: count int8
--> 2
begin;
--= BEGIN
select txid_current_if_assigned(), pg_current_xact_id_if_assigned();
--: txid_current_if_assigned int8|pg_current_xact_id_if_assigned xid8
--> NULL|NULL
insert into t values (7, 'd') returning xmin = pg_current_xact_id()::xid, xmax;
--: ?column? bool|xmax xid
--> t|0
--= INSERT 0 1
select txid_current_if_assigned() = txid_current(), pg_current_xact_id()::text = txid_current()::text;
--: ?column? bool|?column? bool
--> t|t
select k, age(xmin) from t where xmin = pg_current_xact_id()::xid;
--: k int4|age int4
--> 7|0
select txid_visible_in_snapshot(txid_current(), txid_current_snapshot());
--: txid_visible_in_snapshot bool
--> f
update t set v = 'e' where k = 2 returning xmin = pg_current_xact_id()::xid;
--: ?column? bool
--> t
--= UPDATE 1
delete from t where k = 5 returning xmin = pg_current_xact_id()::xid, xmax = pg_current_xact_id()::xid;
--: ?column? bool|?column? bool
--> f|t
--= DELETE 1
rollback;
--= ROLLBACK
select count(distinct xmin::text), bool_and(pg_visible_in_snapshot(xmin::text::xid8, pg_current_snapshot())) from t;
--: count int8|bool_and bool
--> 2|t
insert into t values (2, 'x'), (8, 'y') on conflict (k) do update set v = excluded.v returning k, xmax = 0 as inserted;
--: k int4|inserted bool
--> 2|f
--> 8|t
--= INSERT 0 2
insert into t values (8, 'z') on conflict (k) do update set v = excluded.v returning xmax::text::bigint > 0, xmax <> 0;
--: ?column? bool|?column? bool
--> t|t
--= INSERT 0 1
update parted set k = 2 where k = 1 returning v;
--: v int4
--> 10
--= UPDATE 1
select count(distinct xmin::text) from parted;
--: count int8
--> 2
select '7'::xid = 7, '7'::xid <> '8', '4294967303'::xid8::xid, '7'::xid in ('6', '7'), age('2'::xid);
--: ?column? bool|?column? bool|xid xid|?column? bool|age int4
--> t|t|7|t|2147483647
select '7'::xid < '8'::xid;
--! 42883 operator does not exist: xid < xid
select pg_snapshot_xip('12:20:13,15,15,18'), txid_snapshot_xmin('12:20:'), '12:20:13,15,15,18'::pg_snapshot;
--: pg_snapshot_xip xid8|txid_snapshot_xmin int8|pg_snapshot 5038
--> 13|12|12:20:13,15,18
--> 15|12|12:20:13,15,18
--> 18|12|12:20:13,15,18
select '(1,65536)'::tid;
--! 22P02 invalid input syntax for type tid: "(1,65536)"

-- The catalogs' xmin follows their changes.
create table before as select xmin as version from pg_class where relname = 't';
--= SELECT 1
alter table t add column w int;
--= ALTER TABLE
select c.xmin = version, age(c.xmin) < age(version) from pg_class c, before where relname = 't';
--: ?column? bool|?column? bool
--> f|t

select hashtext('a'), hashtext(''), hashtext('a longer text, of é and more'), hashtextextended('a', 0), hashtextextended('a', -5);
--: hashtext int4|hashtext int4|hashtext int4|hashtextextended int8|hashtextextended int8
--> 1075015857|-1477818771|-481915157|3591986179850072241|4255227035821428796
select hashint2(-1::int2), hashint4(-1), hashint8(-5000000000), hashint8extended(7, 1);
--: hashint2 int4|hashint4 int4|hashint8 int4|hashint8extended int8
--> 385747274|385747274|954517114|-3604598377573523768
select '1'::varchar::regclass;
--! 42P01 relation "1" does not exist
select '-'::text::regclass;
--! 42P01 relation "-" does not exist
select '1259'::regclass;
--: regclass 2205
--> pg_class
