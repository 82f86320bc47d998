-- Anonymous records that share a column print as they would alone.
select row(1, 'a') union all select row(2.5, 'b');
--: row record
--> (1,a)
--> (2.5,b)
values (row(1.5)), (row(2::float8));
--: column1 record
--> (1.5)
--> (2)
values (row(null)), (row(1));
--: column1 record
--> ()
--> (1)
select case when false then row(null, 1) else row(date '2024-01-01', null) end;
--: row record
--> (2024-01-01,)
-- PostgreSQL keeps the types of each record. Here a column has one shape, and no value may change for that.
--@ spec
select row(1.5::float8) union all select row(9007199254740993);
--! 0A000
--@ spec
values (row(date '2020-01-01')), (row(timestamp '2020-01-01 10:00'));
--! 0A000
--@ spec
values (row(0.1::real)), (row(1::float8));
--! 0A000
--@ spec
select array[row(1, row(1.50)), row(2, row(1::float8))];
--! 0A000
