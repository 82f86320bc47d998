-- Runs of 50,000 NULLs and more, which cross batches and segments.
-- Only rows 50001, 100002 and 170003 hold values.
create table long_run (id int, ts timestamp, parity int, v int, label text);
--= CREATE TABLE
create view source as
  select id, timestamp '2024-01-01' + id * interval '1 second' as ts, id % 2 as parity,
    case when id in (50001, 100002, 170003) then id * 3 end as v,
    case when id in (50001, 100002, 170003) then 'row ' || id end as label
  from generate_series(1, 220003) id;
--= CREATE VIEW
insert into long_run select * from source where id <= 30000;
--= INSERT 0 30000
insert into long_run select * from source where id between 30001 and 50001;
--= INSERT 0 20001
insert into long_run select * from source where id between 50002 and 50004;
--= INSERT 0 3
insert into long_run select * from source where id between 50005 and 140000;
--= INSERT 0 89996
insert into long_run select * from source where id between 140001 and 170002;
--= INSERT 0 30002
insert into long_run select * from source where id > 170002;
--= INSERT 0 50001
-- For the twins: each row beside its nearest values.
create view anchor as select * from long_run where v is not null;
--= CREATE VIEW
create view nearest as
  select id, ts, parity,
    case when id >= 170003 then 170003 when id >= 100002 then 100002 when id >= 50001 then 50001 end as previous_id,
    case when id <= 50001 then 50001 when id <= 100002 then 100002 when id <= 170003 then 170003 end as next_id
  from long_run;
--= CREATE VIEW

select v, label, count(*), min(id), max(id) from (select id, v, label from long_run fill method previous) f group by 1, 2;
--~ select v, label, count(*), min(n.id), max(n.id) from nearest n left join anchor a on a.id = previous_id group by 1, 2
--: v int4|label text|count int8|min int4|max int4
--> 150003|row 50001|50001|50001|100001
--> 300006|row 100002|70001|100002|170002
--> 510009|row 170003|50001|170003|220003
--> NULL|NULL|50000|1|50000
select v, label, count(*), min(id), max(id) from (select id, v, label from long_run fill method next) f group by 1, 2;
--~ select v, label, count(*), min(n.id), max(n.id) from nearest n left join anchor a on a.id = next_id group by 1, 2
--: v int4|label text|count int8|min int4|max int4
--> 150003|row 50001|50001|1|50001
--> 300006|row 100002|50001|50002|100002
--> 510009|row 170003|70001|100003|170003
--> NULL|NULL|50000|170004|220003
select id, v from long_run fill method next limit 2;
--~ select id, next_id * 3 as v from nearest order by id limit 2
--: id int4|v int4
--> 1|150003
--> 2|150003
select id, v from long_run fill method previous limit 4 offset 99999;
--~ select id, previous_id * 3 as v from nearest order by id limit 4 offset 99999
--: id int4|v int4
--> 100000|150003
--> 100001|150003
--> 100002|300006
--> 100003|300006

-- Descending input turns each method round.
select v, count(*), min(id), max(id) from (select id, v from (select * from long_run order by id desc) d fill method previous) f group by 1;
--~ select next_id * 3 as v, count(*), min(id), max(id) from nearest group by 1
--: v int4|count int8|min int4|max int4
--> 150003|50001|1|50001
--> 300006|50001|50002|100002
--> 510009|70001|100003|170003
--> NULL|50000|170004|220003
select v, count(*), min(id), max(id) from (select id, v from (select * from long_run order by id desc) d fill method next) f group by 1;
--~ select previous_id * 3 as v, count(*), min(id), max(id) from nearest group by 1
--: v int4|count int8|min int4|max int4
--> 150003|50001|50001|100001
--> 300006|70001|100002|170002
--> 510009|50001|170003|220003
--> NULL|50000|1|50000

select v, count(*), min(id), max(id) from (select id, ts, v from long_run fill method previous time_bound 10h) f group by 1;
--~ select case when id - previous_id <= 36000 then previous_id * 3 end as v, count(*), min(id), max(id) from nearest group by 1
--: v int4|count int8|min int4|max int4
--> 150003|36001|50001|86001
--> 300006|36001|100002|136002
--> 510009|36001|170003|206003
--> NULL|112000|1|220003
select v, count(*), min(id), max(id) from (select id, ts, v from long_run fill method next time_bound 10h) f group by 1;
--~ select case when next_id - id <= 36000 then next_id * 3 end as v, count(*), min(id), max(id) from nearest group by 1
--: v int4|count int8|min int4|max int4
--> 150003|36001|14001|50001
--> 300006|36001|64002|100002
--> 510009|36001|134003|170003
--> NULL|112000|1|220003
select v - 3 * id as error, count(*), min(id), max(id) from (select id, ts, v from long_run fill method linear) f group by 1;
--~ select 0 * previous_id * next_id as error, count(*), min(id), max(id) from nearest group by 1
--: error int4|count int8|min int4|max int4
--> 0|120003|50001|170003
--> NULL|100000|1|220003
select parity, v, count(*), min(id), max(id) from (select parity, id, ts, v from long_run fill method next fill_group parity) f group by 1, 2;
--~ select parity, case when parity = 0 and id <= 100002 then 300006 when parity = 1 and id <= 50001 then 150003 when parity = 1 and id <= 170003 then 510009 end as v,
--~   count(*), min(id), max(id) from long_run group by 1, 2
--: parity int4|v int4|count int8|min int4|max int4
--> 1|NULL|25000|170005|220003
--> 1|510009|60001|50003|170003
--> 0|300006|50001|2|100002
--> 1|150003|25001|1|50001
--> 0|NULL|60000|100004|220002

-- Insertion order survives a restart, and a filter keeps it.
--@ restart
select v, count(*), min(id), max(id) from (select id, v from long_run where id % 7 <> 5 fill method next) f group by 1;
--~ select next_id * 3 as v, count(*), min(id), max(id) from nearest where id % 7 <> 5 group by 1
--: v int4|count int8|min int4|max int4
--> 150003|42858|1|50001
--> 300006|42858|50002|100002
--> 510009|60001|100003|170003
--> NULL|42857|170004|220003
select v, count(*), min(id), max(id) from (select id, v from long_run where id % 7 <> 5 fill method previous) f group by 1;
--~ select previous_id * 3 as v, count(*), min(id), max(id) from nearest where id % 7 <> 5 group by 1
--: v int4|count int8|min int4|max int4
--> 150003|42858|50001|100001
--> 300006|60001|100002|170002
--> 510009|42858|170003|220003
--> NULL|42857|1|50000
