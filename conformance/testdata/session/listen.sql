listen a;
--= LISTEN
listen "B";
--= LISTEN
listen a;
--= LISTEN
select pg_listening_channels();
--: pg_listening_channels text
--> a
--> B
begin;
--= BEGIN
listen c;
--= LISTEN
unlisten a;
--= UNLISTEN
select pg_listening_channels();
--: pg_listening_channels text
--> a
--> B
savepoint s;
--= SAVEPOINT
unlisten *;
--= UNLISTEN
rollback to s;
--= ROLLBACK
commit;
--= COMMIT
select pg_listening_channels();
--: pg_listening_channels text
--> B
--> c
begin;
--= BEGIN
listen d;
--= LISTEN
rollback;
--= ROLLBACK
unlisten nonesuch;
--= UNLISTEN
select * from pg_listening_channels();
--: pg_listening_channels text
--> B
--> c
notify c;
--= NOTIFY
notify c, 'text';
--= NOTIFY
select pg_notify('c', null), pg_notify('c', repeat('x', 7999));
--: pg_notify 2278|pg_notify 2278
--> |
select pg_notify('', 'x');
--! 22023 channel name cannot be empty
select pg_notify(null, 'x');
--! 22023 channel name cannot be empty
select pg_notify(repeat('x', 64), 'x');
--! 22023 channel name too long
select pg_notify('c', repeat('x', 8000));
--! 22023 payload string too long
select pg_notification_queue_usage() < 0.01;
--: ?column? bool
--> t
begin read only;
--= BEGIN
notify c;
--= NOTIFY
commit;
--= COMMIT
do $$ begin listen e; begin listen f; raise 'undone'; exception when others then null; end; end $$;
--= DO
select pg_listening_channels();
--: pg_listening_channels text
--> B
--> c
--> e
discard all;
--= DISCARD ALL
select pg_listening_channels();
--: pg_listening_channels text
