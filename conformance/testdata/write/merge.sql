create table stock (item text, amount int default 0, note text);
--= CREATE TABLE
create table moves (item text, change int);
--= CREATE TABLE
insert into stock values ('nut', 5, null), ('bolt', 2, null), ('gear', 1, null), ('cog', 7, null);
--= INSERT 0 4
insert into moves values ('nut', 3), ('bolt', -2), ('screw', 4), ('rivet', 0), (null, 1);
--= INSERT 0 5
merge into stock s using moves m on s.item = m.item
  when matched and amount + change = 0 then delete
  when matched then update set amount = amount + change
  when not matched and change = 0 then do nothing
  when not matched then insert (item, amount) values (item, 100 / change)
  returning merge_action(), *;
--: merge_action text|item text|change int4|item text|amount int4|note text
--> DELETE|bolt|-2|bolt|2|NULL
--> UPDATE|nut|3|nut|8|NULL
--> INSERT|screw|4|screw|25|NULL
--> INSERT|NULL|1|NULL|100|NULL
--= MERGE 4
merge into stock s using moves m on s.item = m.item
  when not matched by source and amount = 1 then delete
  when not matched by source then update set note = 'idle'
  when not matched by target and item = 'rivet' then insert values (item, default, 'new')
  returning merge_action() || '!', s.*, m.change, (select merge_action());
--: ?column? text|item text|amount int4|note text|change int4|merge_action text
--> UPDATE!|cog|7|idle|NULL|UPDATE
--> DELETE!|gear|1|NULL|NULL|DELETE
--> INSERT!|rivet|0|new|0|INSERT
--> UPDATE!|NULL|100|idle|NULL|UPDATE
--= MERGE 4
merge into stock using (values ('nut', 1), ('nut', 2)) m (item, change) on stock.item = m.item when matched then update set amount = change;
--! 21000 MERGE command cannot affect row a second time
merge into stock using (values ('nut', 1), ('nut', 2)) m (item, change) on stock.item = m.item when matched then delete;
--! 21000 MERGE command cannot affect row a second time
merge into stock using (values ('nut', 1), ('nut', 2)) m (item, change) on stock.item = m.item
  when matched and change = 2 then update set (amount, note) = (select change, count(*)::text from moves);
--! 42803 column "moves.change" must appear in the GROUP BY clause or be used in an aggregate function
merge into stock using (select 1) one on false when not matched then insert default values;
--= MERGE 1
merge into stock using moves on true when matched then do nothing;
--= MERGE 0
with source as (select 'cog' as item)
  merge into stock using source join moves on moves.change = 4 on stock.item = source.item when matched then update set amount = change;
--= MERGE 1
with merged as (merge into stock using (select) s on item is null when matched then delete returning merge_action() as what, amount)
  select * from merged order by amount;
--: what text|amount int4
--> DELETE|0
--> DELETE|100
--@ params nut|6
merge into stock using (select $1::text as item) m on stock.item = m.item when matched then update set amount = $2;
--$ text|int4
--= MERGE 1
select * from stock order by item;
--: item text|amount int4|note text
--> cog|4|idle
--> nut|6|NULL
--> rivet|0|new
--> screw|25|NULL
--@@ details
merge into stock using moves on true when matched then delete when matched then do nothing;
--! 42601 unreachable WHEN clause specified after unconditional WHEN clause
merge into stock using stock on true when matched then delete;
--! 42712 name "stock" specified more than once
--! detail: The name is used both as MERGE target table and data source.
merge into stock s using moves m on true when not matched then insert values (s.item);
--! 42P01 invalid reference to FROM-clause entry for table "s"
--! position: 79
--! detail: There is an entry for table "s", but it cannot be referenced from this part of the query.
merge into stock s using moves m on true when not matched by source then update set amount = m.change;
--! 42P01 invalid reference to FROM-clause entry for table "m"
--! position: 94
--! detail: There is an entry for table "m", but it cannot be referenced from this part of the query.
merge into stock s using moves m on true when matched and sum(change) > 0 then delete;
--! 42803 aggregate functions are not allowed in MERGE WHEN conditions
--! position: 59
merge into stock s using moves m on true when matched and 1 then delete;
--! 42804 argument of WHEN must be type boolean, not type integer
--! position: 59
merge into stock s using moves m on true when not matched then insert (item) values (1, 2);
--! 42601 INSERT has more expressions than target columns
--! position: 89
update stock set amount = 1 returning merge_action();
--! 42601 MERGE_ACTION() can only be used in the RETURNING list of a MERGE command
--! position: 39
