-- No statement here connects to a publisher. conformance/moving has those that do.
create subscription s connection 'dbname=d' publication a, b with (connect = false);
--= CREATE SUBSCRIPTION
create view subs as select subname, subskiplsn::text, subenabled, subbinary, substream, subtwophasestate, subdisableonerr,
    subpasswordrequired, subrunasowner, subfailover, subconninfo, subslotname, subsynccommit, subpublications, suborigin
    from pg_subscription where subdbid = (select oid from pg_database where datname = current_database());
--= CREATE VIEW
select * from subs;
--: subname name|subskiplsn text|subenabled bool|subbinary bool|substream char|subtwophasestate char|subdisableonerr bool|subpasswordrequired bool|subrunasowner bool|subfailover bool|subconninfo text|subslotname name|subsynccommit text|subpublications _text|suborigin text
--> s|0/0|f|f|f|d|f|t|f|f|dbname=d|s|off|{a,b}|any
select subname, worker_type, pid, relid, latest_end_time from pg_stat_subscription join subs using (subname) limit 1;
--: subname name|worker_type text|pid int4|relid oid|latest_end_time timestamptz
--> s|NULL|NULL|NULL|NULL
select subname, apply_error_count, sync_error_count, stats_reset from pg_stat_subscription_stats join subs using (subname) limit 1;
--: subname name|apply_error_count int8|sync_error_count int8|stats_reset timestamptz
--> s|0|0|NULL
select count(*) from pg_subscription_rel;
--: count int8
--> 0
select pg_stat_reset_subscription_stats(0);
--! 22023 invalid subscription OID 0
create subscription s connection '' publication a with (connect = false);
--! 42710 subscription "s" already exists
create subscription t connection 'foo' publication a with (connect = false);
--! 42601 invalid connection string syntax: missing "=" after "foo" in connection info string
create subscription t connection 'foo=1' publication a with (connect = false);
--! 42601 invalid connection string syntax: invalid connection option "foo"
create subscription t connection '' publication a, a with (connect = false);
--! 42710 publication name "a" used more than once
create subscription t connection '' publication a with (connect = false, enabled = true);
--! 42601 connect = false and enabled = true are mutually exclusive options
create subscription t connection '' publication a with (connect = false, create_slot);
--! 42601 connect = false and create_slot = true are mutually exclusive options
create subscription t connection '' publication a with (connect = false, copy_data);
--! 42601 connect = false and copy_data = true are mutually exclusive options
create subscription t connection '' publication a with (slot_name = none, enabled = true);
--! 42601 slot_name = NONE and enabled = true are mutually exclusive options
create subscription t connection '' publication a with (slot_name = none);
--! 42601 subscription with slot_name = NONE must also set enabled = false
create subscription t connection '' publication a with (slot_name = none, enabled = false);
--! 42601 subscription with slot_name = NONE must also set create_slot = false
create subscription t connection '' publication a with (slot_name = 'A b', connect = false);
--! 42602 replication slot name "A b" contains invalid character
create subscription t connection '' publication a with (slot_name = '', connect = false);
--! 42602 replication slot name "" is too short
create subscription t connection '' publication a with (x = 1);
--! 42601 unrecognized subscription parameter: "x"
create subscription t connection '' publication a with (binary = x);
--! 42601 binary requires a Boolean value
create subscription t connection '' publication a with (binary, binary);
--! 42601 conflicting or redundant options
create subscription t connection '' publication a with (streaming = x);
--! 42601 streaming requires a Boolean value or "parallel"
create subscription t connection '' publication a with (origin = x);
--! 22023 unrecognized origin value: "x"
create subscription t connection '' publication a with (synchronous_commit = x);
--! 22023 invalid value for parameter "synchronous_commit": "x"
begin;
--= BEGIN
create subscription t connection '' publication a;
--! 25001 CREATE SUBSCRIPTION ... WITH (create_slot = true) cannot run inside a transaction block
rollback;
--= ROLLBACK
--@ spec
create subscription t connection '' publication a with (connect = false, two_phase);
--! 0A000
alter subscription s refresh publication;
--! 55000 ALTER SUBSCRIPTION ... REFRESH is not allowed for disabled subscriptions
alter subscription s set publication c;
--! 55000 ALTER SUBSCRIPTION with refresh is not allowed for disabled subscriptions
alter subscription s add publication c;
--! 55000 ALTER SUBSCRIPTION with refresh is not allowed for disabled subscriptions
alter subscription s drop publication a;
--! 55000 ALTER SUBSCRIPTION with refresh is not allowed for disabled subscriptions
alter subscription s add publication a with (refresh = false);
--! 42710 publication "a" is already in subscription "s"
alter subscription s drop publication z with (refresh = false);
--! 42P17 publication "z" is not in subscription "s"
alter subscription s drop publication a, b with (refresh = false);
--! 42P17 cannot drop all the publications from a subscription
alter subscription s add publication c with (refresh = false);
--= ALTER SUBSCRIPTION
alter subscription s drop publication a with (refresh = false);
--= ALTER SUBSCRIPTION
alter subscription s set (enabled = true);
--! 42601 unrecognized subscription parameter: "enabled"
alter subscription s set (binary, streaming = parallel, disable_on_error, run_as_owner, password_required = false,
    origin = none, synchronous_commit = local, slot_name = other);
--= ALTER SUBSCRIPTION
alter subscription s connection 'dbname=e';
--= ALTER SUBSCRIPTION
alter subscription s connection 'dbname';
--! 42601 invalid connection string syntax: missing "=" after "dbname" in connection info string
alter subscription s skip (lsn = '0/0');
--! 22023 invalid WAL location (LSN): 0/0
alter subscription s skip (lsn = 'x');
--! 22P02 invalid input syntax for type pg_lsn: "x"
alter subscription s skip (lsn = 'a/12');
--= ALTER SUBSCRIPTION
alter subscription z enable;
--! 42704 subscription "z" does not exist
alter subscription z rename to y;
--! 42704 subscription "z" does not exist
alter subscription z owner to current_user;
--! 42704 subscription "z" does not exist
alter subscription s owner to current_user;
--= ALTER SUBSCRIPTION
alter subscription s rename to renamed;
--= ALTER SUBSCRIPTION
comment on subscription renamed is 'note';
--= COMMENT
--@ restart
select * from subs;
--: subname name|subskiplsn text|subenabled bool|subbinary bool|substream char|subtwophasestate char|subdisableonerr bool|subpasswordrequired bool|subrunasowner bool|subfailover bool|subconninfo text|subslotname name|subsynccommit text|subpublications _text|suborigin text
--> renamed|A/12|f|t|p|d|t|f|t|f|dbname=e|other|local|{b,c}|none
select obj_description(oid, 'pg_subscription') from pg_subscription
    where subdbid = (select oid from pg_database where datname = current_database());
--: obj_description text
--> note
alter subscription renamed skip (lsn = none);
--= ALTER SUBSCRIPTION
begin;
--= BEGIN
alter subscription renamed enable;
--= ALTER SUBSCRIPTION
alter subscription renamed set (slot_name = none);
--! 55000 cannot set slot_name = NONE for enabled subscription
rollback;
--= ROLLBACK
begin;
--= BEGIN
alter subscription renamed enable;
--= ALTER SUBSCRIPTION
alter subscription renamed refresh publication;
--! 25001 ALTER SUBSCRIPTION ... REFRESH cannot run inside a transaction block
rollback;
--= ROLLBACK
begin;
--= BEGIN
alter subscription renamed set (failover);
--! 25001 ALTER SUBSCRIPTION ... SET (failover) cannot run inside a transaction block
rollback;
--= ROLLBACK
begin;
--= BEGIN
drop subscription renamed;
--! 25001 DROP SUBSCRIPTION cannot run inside a transaction block
rollback;
--= ROLLBACK
alter subscription renamed set (slot_name = none);
--= ALTER SUBSCRIPTION
alter subscription renamed enable;
--! 55000 cannot enable subscription that does not have a slot name
alter subscription renamed set (failover);
--! 55000 cannot set option "failover" for a subscription that does not have a slot name
begin;
--= BEGIN
drop subscription renamed;
--= DROP SUBSCRIPTION
rollback;
--= ROLLBACK
select * from subs;
--: subname name|subskiplsn text|subenabled bool|subbinary bool|substream char|subtwophasestate char|subdisableonerr bool|subpasswordrequired bool|subrunasowner bool|subfailover bool|subconninfo text|subslotname name|subsynccommit text|subpublications _text|suborigin text
--> renamed|0/0|f|t|p|d|t|f|t|f|dbname=e|NULL|local|{b,c}|none
drop subscription renamed;
--= DROP SUBSCRIPTION
drop subscription renamed;
--! 42704 subscription "renamed" does not exist
drop subscription if exists renamed;
--= DROP SUBSCRIPTION
select * from subs;
--: subname name|subskiplsn text|subenabled bool|subbinary bool|substream char|subtwophasestate char|subdisableonerr bool|subpasswordrequired bool|subrunasowner bool|subfailover bool|subconninfo text|subslotname name|subsynccommit text|subpublications _text|suborigin text
