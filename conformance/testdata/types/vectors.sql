--@@ text

select array[25::oid]::oidvector = '25'::oidvector, array[1,2]::int2vector = '1 2'::int2vector, array[25]::oidvector::text, array_lower(array[25::oid]::oidvector,1);
--: ?column? bool|?column? bool|array text|array_lower int4
--> t|f|25|1

select array['text'::regtype]::oidvector;
--: array 30
--> 25

select array[]::oidvector = ''::oidvector, array_dims(''::oidvector), array_dims(array[]::oidvector), array_length(''::oidvector,1), cardinality(''::int2vector);
--! 42804 array is not a valid oidvector

select array[null::oid]::oidvector;
--! 42804 array is not a valid oidvector

select array[[1::oid],[2::oid]]::oidvector;
--! 42804 array is not a valid oidvector

select array[1::int2,null]::int2vector;
--! 42804 array is not a valid int2vector

select '{25}'::oid[]::oidvector;
--! 42846 cannot cast type oid[] to oidvector

select '25'::oidvector = array[25::oid], '25'::oidvector::oid[] = array[25::oid], '25 3'::oidvector::oid[], '25 3'::oidvector::int8[], '1 2'::int2vector::int[], '1 2'::int2vector::text[];
--! 42883 operator does not exist: oidvector = oid[]

select '25'::oidvector::oid[] = array[25::oid], '25 3'::oidvector::oid[], '25 3'::oidvector::int8[], '1 2'::int2vector::int[], '1 2'::int2vector::text[];
--: ?column? bool|oid _oid|int8 _int8|int4 _int4|text _text
--> f|[0:1]={25,3}|[0:1]={25,3}|[0:1]={1,2}|[0:1]={1,2}

select '9'::oidvector < '1 2'::oidvector, '9'::int2vector < '1 2'::int2vector, '1 2'::oidvector > '1', ''::oidvector < '1';
--: ?column? bool|?column? bool|?column? bool|?column? bool
--> t|f|t|t

select v from (values ('9'::oidvector), ('1 2'), (''), ('1')) t(v) order by 1;
--: v 30
-->
--> 1
--> 9
--> 1 2

select v from (values ('9'::int2vector), ('1 2'), (''), ('1')) t(v) order by 1;
--: v 22
-->
--> 1
--> 1 2
--> 9

select greatest('9'::oidvector, '1 2');
--: greatest 30
--> 1 2

select ('1 2 3'::oidvector)[0], ('1 2 3'::oidvector)[0:1], pg_typeof(('1 2 3'::int2vector)[1:2]), '1 2'::oidvector || 3::oid, pg_typeof('1 2'::oidvector || 3::oid), '1 2'::int2vector || '3'::int2vector;
--: oidvector oid|oidvector _oid|pg_typeof 2206|?column? _oid|pg_typeof 2206|?column? _int2
--> 1|{1,2}|smallint[]|[0:2]={1,2,3}|oid[]|[0:2]={1,2,3}

select array_append('1 2'::int2vector, 3::int2), array_remove('1 2'::int2vector, 1::int2), array_position('1 2'::int2vector, 2::int2), array_cat('1 2'::int2vector,'1 2'::int2vector);
--: array_append _int2|array_remove _int2|array_position int4|array_cat _int2
--> [0:2]={1,2,3}|[0:0]={2}|1|[0:3]={1,2,1,2}

select array_prepend(3::int2,'1 2'::int2vector), array_replace('1 2'::int2vector, 1::int2, null), trim_array('1 2'::int2vector,1), pg_typeof(trim_array('1 2'::int2vector,1));
--: array_prepend _int2|array_replace _int2|trim_array 22|pg_typeof 2206
--> [0:2]={3,1,2}|[0:1]={NULL,2}|1|int2vector

select '1 2'::int2vector @> array[1::int2], 1 = any('1 2'::int2vector), '1 2'::int2vector = '[0:1]={1,2}'::int2[];
--! 42883 operator does not exist: int2vector @> smallint[]

select array['1 2'::oidvector, '3'], pg_typeof(array['1 2'::oidvector, '3']);
--: array 1013|pg_typeof 2206
--> {"1 2",3}|oidvector[]

select array['1 2'::oidvector]::oidvector;
--! 42846 cannot cast type oidvector to oid

select array(select '1 2'::int2vector), pg_typeof(array(select '1 2'::int2vector));
--: array 1006|pg_typeof 2206
--> {"1 2"}|int2vector[]

select coalesce('1 2'::oidvector, array[1::oid]);
--: coalesce _oid
--> [0:1]={1,2}

select '1 2'::int2vector::oidvector;
--! 42846 cannot cast type int2vector to oidvector

select '-1 4294967295'::oidvector;
--: oidvector 30
--> 4294967295 4294967295

select '70000'::int2vector;
--! 22003 value "70000" is out of range for type smallint

select exists(select * from pg_proc where proname = 'lower' and proargtypes = array['text'::regtype]::oidvector);
--: exists bool
--> t

select exists(select * from pg_proc where proname = 'lower' and proargtypes = array['citext'::text = 'a']::oidvector);
--! 42846 cannot cast type boolean to oid

SELECT exists(SELECT * FROM pg_proc WHERE proname = 'lower' AND proargtypes = ARRAY['character varying'::regtype]::oidvector) OR exists(SELECT * FROM pg_proc INNER JOIN pg_cast ON ARRAY[casttarget]::oidvector = proargtypes WHERE proname = 'lower' AND castsource = 'character varying'::regtype);
--: ?column? bool
--> t

create table vt (v oidvector, w int2vector);
--= CREATE TABLE

insert into vt values ('1 2', '3 4');
--= INSERT 0 1

update vt set v[0] = 5;
--! 42846 cannot cast type oid[] to oidvector

insert into vt values (array[1::oid], array[1::int2]);
--! 42804 column "v" is of type oidvector but expression is of type oid[]

select * from vt;
--: v 30|w 22
--> 1 2|3 4

select v = '1 2', count(*) from (values ('1 2'::oidvector), (array[1, 2]::oidvector), ('2')) t(v) group by v order by v;
--: ?column? bool|count int8
--> f|1
--> t|2

select w = '3 4', min(w) from vt group by 1;
--: ?column? bool|min 22
--> t|3 4

select array_dims(v), array_length(v, 1), array_upper(v, 1), array_ndims(v), cardinality(v) from (select ''::oidvector) t(v);
--: array_dims text|array_length int4|array_upper int4|array_ndims int4|cardinality int4
--> [0:-1]|0|-1|1|0
