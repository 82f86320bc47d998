-- Guards against this fault:
-- Dividing exact numerics goes through floating point and loses digits or scale.
CREATE TABLE fund (id int, pot numeric(30,12), share numeric(30,12));
--= CREATE TABLE
INSERT INTO fund VALUES (1, 91000000, 0.87), (2, 1, 3), (3, -12.5, 1.2);
--= INSERT 0 3
SELECT id, pot / share AS each, pot % share AS rest FROM fund ORDER BY id;
--: id int4|each numeric|rest numeric
--> 1|104597701.149425287356|0.130000000000
--> 2|0.33333333333333333333|1.000000000000
--> 3|-10.4166666666666667|-0.500000000000
SELECT avg(pot), avg(id), sum(id) / 4 AS whole FROM fund ORDER BY 1;
--: avg numeric|avg numeric|whole int8
--> 30333329.500000000000|2.0000000000000000|1
