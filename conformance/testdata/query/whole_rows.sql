-- Whole rows, which an outer join makes NULL; fields written as calls, and calls as fields.
create table t(a int, b int, c text);
--= CREATE TABLE
insert into t values (1,10,'x'),(2,20,'y'),(2,null,null),(null,40,'x'),(3,10,'z');
--= INSERT 0 5
create table u(a int8, d numeric, e float8);
--= CREATE TABLE
insert into u values (1,1.5,1),(2,2.50,'nan'),(4,null,-1),(null,0,0);
--= INSERT 0 4
select count(t), count(t.*) from u left join t on false;
--: count int8|count int8
--> 0|0
select row_to_json(t.*) from u left join t on t.a=u.a;
--: row_to_json json
--> {"a":1,"b":10,"c":"x"}
--> {"a":2,"b":20,"c":"y"}
--> {"a":2,"b":null,"c":null}
--> NULL
--> NULL
select s::text, s is null, (s).x from u left join (select null::int x, null::int y) s on u.a = 1;
--: s text|?column? bool|x int4
--> (,)|t|NULL
--> NULL|t|NULL
--> NULL|t|NULL
--> NULL|t|NULL
select t::text, u::text from t full join u using (a);
--: t text|u text
--> (1,10,x)|(1,1.5,1)
--> (2,20,y)|(2,2.50,NaN)
--> (2,,)|(2,2.50,NaN)
--> (3,10,z)|NULL
--> (,40,x)|NULL
--> NULL|(4,,-1)
--> NULL|(,0,0)
select t::text, u::text, v::text from t full join u using (a) full join (values (3),(9)) v(a) using (a);
--: t text|u text|v text
--> (1,10,x)|(1,1.5,1)|NULL
--> (2,20,y)|(2,2.50,NaN)|NULL
--> (2,,)|(2,2.50,NaN)|NULL
--> (3,10,z)|NULL|(3)
--> (,40,x)|NULL|NULL
--> NULL|(4,,-1)|NULL
--> NULL|(,0,0)|NULL
--> NULL|NULL|(9)
select t::text, j::text from (t right join u using (a)) left join (t p join t q using (b)) j on j.b = u.a * 10;
--: t text|j text
--> (1,10,x)|(10,1,x,1,x)
--> (1,10,x)|(10,1,x,3,z)
--> (1,10,x)|(10,3,z,1,x)
--> (1,10,x)|(10,3,z,3,z)
--> (2,20,y)|(20,2,y,2,y)
--> (2,,)|(20,2,y,2,y)
--> NULL|(40,,x,,x)
--> NULL|NULL
select u.a, json_agg(t order by t.b) from u left join t on t.a = u.a group by u.a;
--: a int8|json_agg json
--> 1|[{"a":1,"b":10,"c":"x"}]
--> 2|[{"a":2,"b":20,"c":"y"}, \n {"a":2,"b":null,"c":null}]
--> 4|[null]
--> NULL|[null]
select t::text, count(*) from u left join t on t.a = u.a group by t;
--: t text|count int8
--> NULL|2
--> (2,20,y)|1
--> (2,,)|1
--> (1,10,x)|1
select t::text from u left join t on t.a = u.a group by u.a;
--! 42803 column "t.*" must appear in the GROUP BY clause or be used in an aggregate function
select (select to_json(t)) from u left join t on t.a = u.a;
--: to_json json
--> {"a":1,"b":10,"c":"x"}
--> {"a":2,"b":20,"c":"y"}
--> {"a":2,"b":null,"c":null}
--> NULL
--> NULL
select x::text from u left join t on t.a = u.a, lateral (select t::text) x;
--: x text
--> ("(1,10,x)")
--> ("(2,20,y)")
--> ("(2,,)")
--> ()
--> ()
select e::text from t left join lateral json_each(case when a = 1 then '{"k":null}' else '{}' end::json) e on true;
--: e text
--> (k,null)
--> NULL
--> NULL
--> NULL
--> NULL
select u.a from u left join t on t.a = u.a left join t v on t::text is null and v.a = 1 where v::text is not null;
--: a int8
--> 4
--> NULL
update u set e = e from t left join t v on v.a = t.a + 1 where u.a = t.a and t.b is not null returning v::text;
--: v text
--> (2,20,y)
--> (3,10,z)
--= UPDATE 2
select t.row_to_json from t;
--: row_to_json json
--> {"a":1,"b":10,"c":"x"}
--> {"a":2,"b":20,"c":"y"}
--> {"a":2,"b":null,"c":null}
--> {"a":null,"b":40,"c":"x"}
--> {"a":3,"b":10,"c":"z"}
select a(t), c(t) from t;
--: a int4|c text
--> 1|x
--> 2|y
--> 2|NULL
--> NULL|x
--> 3|z
select t.count from t;
--: count int8
--> 5
select (a).abs, (c).length, (c).upper.md5 from t;
--: abs int4|length int4|md5 text
--> 1|1|02129bb861061d1a052c592e2dc6b383
--> 2|1|57cec4137b614c87cb4e24a3d003a3e0
--> 2|NULL|NULL
--> NULL|1|02129bb861061d1a052c592e2dc6b383
--> 3|1|21c2e59531c8710156d34a3c30ac81d5
select t.text from t;
--! 42703 column t.text does not exist
select t.area from t;
--! 42703 column t.area does not exist
select (a).nonesuch from t;
--! 42809 column notation .nonesuch applied to type integer, which is not a composite type
select x *= y, x *<> y, x *= x from (select row(1,2.0) x, row(1,2.00) y) s;
--: ?column? bool|?column? bool|?column? bool
--> f|t|t
select x *< y, x *>= y from (values (row(1,'a'::text), row(-1,'a'::text)), (row(1,'ab'::text), row(1,'b'::text)), (row(1,null::text), row(1,'b'::text))) v(x,y);
--: ?column? bool|?column? bool
--> t|f
--> t|f
--> f|t
merge into u using t on u.a = t.a and t.b = 10 when not matched by source then update set e = 0 returning t::text;
--: t text
--> NULL
--> NULL
--> NULL
--= MERGE 3
