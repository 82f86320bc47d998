-- DataGrip reads all three as it looks at a database.
select xmin::text::bigint >= 0 from pg_namespace where nspname = 'public';
--: ?column? bool
--> t
select txid_current() > 0;
--: ?column? bool
--> t
select count(*) > 0 from pg_aggregate;
--: ?column? bool
--> t
