create extension tablefunc;
--= CREATE EXTENSION
create table sales (year int, region text, month int, amount numeric(6, 2));
--= CREATE TABLE
insert into sales values (2023, 'n', 1, 10), (2023, 'n', 3, 30), (2023, 's', 4, 40), (2024, 's', 2, null), (null, 'x', 1, 5);
--= INSERT 0 5
select * from crosstab('select year, month, amount from sales order by 1, 2') t(year int, a numeric, b numeric);
--: year int4|a numeric|b numeric
--> 2023|10.00|30.00
--> 2024|NULL|NULL
--> NULL|5.00|NULL
select * from crosstab('select year, month, amount from sales order by 1, 2', 7) t(year int, a numeric);
--: year int4|a numeric
--> 2023|10.00
--> 2024|NULL
--> NULL|5.00
select * from crosstab('select year, region, month, amount from sales order by 1, 3', 'select generate_series(1, 3)')
  t(year text, region text, jan float8, feb int, mar numeric(4, 1));
--: year text|region text|jan float8|feb int4|mar numeric
--> 2023|n|10|NULL|30.0
--> 2024|s|NULL|NULL|NULL
--> NULL|x|5|NULL|NULL
select * from crosstab2('select year::text, month, region from sales order by 1, 2');
--: row_name text|category_1 text|category_2 text
--> 2023|n|n
--> 2024|s|NULL
--> NULL|x|NULL
select * from crosstab3('select year::text, month, region from sales order by 1, 2');
--: row_name text|category_1 text|category_2 text|category_3 text
--> 2023|n|n|s
--> 2024|s|NULL|NULL
--> NULL|x|NULL|NULL
select crosstab4('select year::text, month, region from sales order by 1, 2')::text;
--: crosstab4 text
--> (2023,n,n,s,)
--> (2024,s,,,)
--> (,x,,,)
select ('(a,b,c)'::tablefunc_crosstab_2).category_2;
--: category_2 text
--> c
drop type tablefunc_crosstab_2;
--! 2BP01 cannot drop type tablefunc_crosstab_2 because extension tablefunc requires it
--@ spec
drop function normal_rand;
--! 0A000

drop function if exists normal_rand(text);
--= DROP FUNCTION
create view pivot as select * from crosstab('select year, month, month from sales order by 1, 2') t(year int, a int, b int);
--= CREATE VIEW
select * from pivot a join pivot b using (year);
--: year int4|a int4|b int4|a int4|b int4
--> 2023|1|3|1|3
--> 2024|2|NULL|2|NULL
select n, t.* from generate_series(1, 2) n, crosstab('select 1, 2, ' || n) t(a int, b int);
--: n int4|a int4|b int4
--> 1|1|1
--> 2|1|2
select count(*), sum(b) from crosstab('select n / 2, 0, n from generate_series(0, 19999) n') t(a int, b int, c int);
--: count int8|sum int8
--> 10000|99990000
select * from crosstab('select 1, 2 where false') t(a text);
--: a text
select * from crosstab('') t(a int, b int);
--: a int4|b int4
select * from crosstab('select 1, 2, 3; select 4, 5, 6') t(a int, b int);
--: a int4|b int4
--> 4|6
select * from crosstab('select 1, 2') t(a int, b int);
--! 22023 invalid crosstab source data query
select * from crosstab('select 1, 2, 3') t(a text, b int);
--! 42804 invalid crosstab return type
select * from crosstab('select 1, 2, 3') t(a int, b int, c text);
--! 42804 invalid crosstab return type
select crosstab('select 1, 2, 3');
--! 0A000 function returning record called in context that cannot accept type record
select * from crosstab('select * from nonesuch') t(a int, b int);
--! 42P01 relation "nonesuch" does not exist
select * from crosstab('delete from sales returning 1, 2, 3') t(a int, b int);
--! 0A000 DELETE is not allowed in a non-volatile function
select * from crosstab('drop table sales') t(a int, b int);
--! 0A000 DROP TABLE is not allowed in a non-volatile function
select * from crosstab('select 1, 2, 3', 'select 1, 2') t(a int, b int);
--! 22023 invalid crosstab categories query
select * from crosstab('select 1, 2, 3', 'select null::int') t(a int, b int);
--! 22004 crosstab category value must not be null
select * from crosstab('select 1, 2, 3', 'values (1), (1)') t(a int, b int);
--! 42710 duplicate category name
select * from crosstab('select 1, 2, 3', 'select 1 where false') t(a int, b int);
--! 21000 crosstab categories query must return at least one row
select * from crosstab('select 1, 2', 'select 1') t(a int, b int);
--! 22023 invalid crosstab source data query
select * from crosstab('select 1, 2, 3', 'select 1') t(a int, b int, c int);
--! 42804 invalid crosstab return type
create view endless as select * from crosstab('select 1, 2, b from endless') t(a int, b int);
--= CREATE VIEW
--@ any-message
select * from endless;
--! 54001
select count(*), abs(avg(n) - 10) < 0.2, abs(stddev(n) - 2) < 0.2 from normal_rand(20000, 10, 2) n;
--: count int8|?column? bool|?column? bool
--> 20000|t|t
select normal_rand(-1, 0, 1);
--! 22023 number of rows cannot be negative
--@ spec
select * from connectby('sales', 'year', 'month', '1', 0) t(a int, b int, level int);
--! 0A000
drop extension tablefunc cascade;
--= DROP EXTENSION
select null::tablefunc_crosstab_2;
--! 42704 type "tablefunc_crosstab_2" does not exist
