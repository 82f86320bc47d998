create table t (id int, name text, size int default 5);
--= CREATE TABLE
create view small as select size as s, id, upper(name) as shout from t where size < 10;
--= CREATE VIEW
insert into t values (1, 'ant', 1), (2, 'whale', 99);
--= INSERT 0 2
insert into small (id) values (3) returning *;
--: s int4|id int4|shout text
--> 5|3|NULL
--= INSERT 0 1
insert into small values (50, 4) returning *;
--: s int4|id int4|shout text
--> 50|4|NULL
--= INSERT 0 1
update small set s = s + 1 where shout is not null returning small.*;
--: s int4|id int4|shout text
--> 2|1|ANT
--= UPDATE 1
delete from small where id > 1 returning id, s;
--: id int4|s int4
--> 3|5
--= DELETE 1
merge into small using (values (1), (2)) v (id) on small.id = v.id
  when matched then update set s = 3 when not matched then insert (id) values (v.id + 10) returning merge_action(), small.*;
--: merge_action text|s int4|id int4|shout text
--> UPDATE|3|1|ANT
--> INSERT|5|12|NULL
--= MERGE 2
select * from t order by id;
--: id int4|name text|size int4
--> 1|ant|3
--> 2|whale|99
--> 4|NULL|50
--> 12|NULL|5
create view positive as select * from small where id > 0 with local check option;
--= CREATE VIEW
create view strict as select * from small where id in (select n from generate_series(1, 9) n) with check option;
--= CREATE VIEW
create view above as select id from positive;
--= CREATE VIEW
--@@ details
insert into positive values (50, 5);
--= INSERT 0 1
insert into positive values (1, 0);
--! 44000 new row violates check option for view "positive"
--! detail: Failing row contains (0, null, 1).
insert into above values (-1);
--! 44000 new row violates check option for view "positive"
--! detail: Failing row contains (-1, null, 5).
insert into strict values (50, 6);
--! 44000 new row violates check option for view "small"
--! detail: Failing row contains (6, null, 50).
insert into strict values (1, 60);
--! 44000 new row violates check option for view "strict"
--! detail: Failing row contains (60, null, 1).
update strict set s = null;
--! 44000 new row violates check option for view "small"
--! detail: Failing row contains (1, ant, null).
update strict set s = 4 returning *;
--: s int4|id int4|shout text
--> 4|1|ANT
--= UPDATE 1
merge into strict using (select) s on true when matched then update set id = 11;
--! 44000 new row violates check option for view "strict"
--! detail: Failing row contains (11, ant, 4).
delete from strict;
--= DELETE 1
update small set shout = 'x';
--! 0A000 cannot update column "shout" of view "small"
--! detail: View columns that are not columns of their base relation are not updatable.
insert into positive values (1, 1, 'x');
--! 0A000 cannot insert into column "shout" of view "small"
--! detail: View columns that are not columns of their base relation are not updatable.
create view totals as select sum(size) from t;
--= CREATE VIEW
create view pairs as select a.id from t a, t b;
--= CREATE VIEW
create view few as select * from t limit 1;
--= CREATE VIEW
create view computed as select id + 1 as next from t;
--= CREATE VIEW
delete from totals;
--! 55000 cannot delete from view "totals"
--! detail: Views that return aggregate functions are not automatically updatable.
--! hint: To enable deleting from the view, provide an INSTEAD OF DELETE trigger or an unconditional ON DELETE DO INSTEAD rule.
update pairs set id = 1;
--! 55000 cannot update view "pairs"
--! detail: Views that do not select from a single table or view are not automatically updatable.
--! hint: To enable updating the view, provide an INSTEAD OF UPDATE trigger or an unconditional ON UPDATE DO INSTEAD rule.
insert into few values (1);
--! 55000 cannot insert into view "few"
--! detail: Views containing LIMIT or OFFSET are not automatically updatable.
--! hint: To enable inserting into the view, provide an INSTEAD OF INSERT trigger or an unconditional ON INSERT DO INSTEAD rule.
insert into computed values (1);
--! 55000 cannot insert into view "computed"
--! detail: Views that have no updatable columns are not automatically updatable.
--! hint: To enable inserting into the view, provide an INSTEAD OF INSERT trigger or an unconditional ON INSERT DO INSTEAD rule.
delete from computed where next = 3;
--= DELETE 1
create view bad as select distinct id from t with check option;
--! 0A000 WITH CHECK OPTION is supported only on automatically updatable views
--! hint: Views containing DISTINCT are not automatically updatable.
select * from t order by id;
--: id int4|name text|size int4
--> 4|NULL|50
--> 5|NULL|50
--> 12|NULL|5
