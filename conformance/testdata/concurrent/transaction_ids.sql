create table t (who text, id bigint);
--= CREATE TABLE
--@ on a
begin; insert into t values ('a', txid_current());
--= INSERT 0 1
--@ on b
insert into t values ('b', txid_current());
--= INSERT 0 1
--@ on c
begin isolation level repeatable read; select count(*) from t;
--: count int8
--> 1
--@ on a
commit;
--= COMMIT
--@ on c
select txid_snapshot_xmin(txid_current_snapshot()) < id, txid_visible_in_snapshot(id, txid_current_snapshot()) from t;
--: ?column? bool|txid_visible_in_snapshot bool
--> t|t
--@ on c
create table taken as select txid_current_snapshot() as snapshot; commit;
--= COMMIT
select who, txid_visible_in_snapshot(id, snapshot), txid_visible_in_snapshot(id, txid_current_snapshot()) from t, taken;
--: who text|txid_visible_in_snapshot bool|txid_visible_in_snapshot bool
--> a|f|t
--> b|t|t
