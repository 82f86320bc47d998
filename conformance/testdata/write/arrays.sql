create table t (id int, a int[], m int[], v varchar(2)[]);
--= CREATE TABLE
insert into t values (1, '{1,2,3}', '{{1,2},{3,4}}', '{a}'), (2, null, '{}', null);
--= INSERT 0 2
update t set a[2] = 20, a[5] = 50 returning id, a;
--: id int4|a _int4
--> 1|{1,20,3,NULL,50}
--> 2|[2:5]={20,NULL,NULL,50}
--= UPDATE 2
update t set a[-1] = id returning id, a::text;
--: id int4|a text
--> 1|[-1:5]={1,NULL,1,20,3,NULL,50}
--> 2|[-1:5]={2,NULL,NULL,20,NULL,NULL,50}
--= UPDATE 2
update t set m[2][1] = 30 returning id, m::text;
--: id int4|m text
--> 1|{{1,2},{30,4}}
--> 2|[2:2][1:1]={{30}}
--= UPDATE 2
update t set a[2:3] = '{7,8,9}', m[1:2][2:2] = array[5, 6] where id = 1 returning a::text, m;
--: a text|m _int4
--> [-1:5]={1,NULL,1,7,8,NULL,50}|{{1,5},{30,6}}
--= UPDATE 1
update t set a[:1] = '{0,0,0}', m[2:] = '{8,9}' where id = 1 returning a::text, m;
--: a text|m _int4
--> [-1:5]={0,0,0,7,8,NULL,50}|{{1,5},{8,9}}
--= UPDATE 1
update t set a[8:9] = '{8,9}', a[1:2] = null where id = 1 returning a::text;
--: a text
--> [-1:9]={0,0,0,7,8,NULL,50,NULL,NULL,8,9}
--= UPDATE 1
update t set v[1] = 'ab' returning id, v;
--: id int4|v _varchar
--> 2|{ab}
--> 1|{ab}
--= UPDATE 2
update t set (a[1], a[2]) = (select 11, 12) where id = 2 returning a::text;
--: a text
--> [-1:5]={2,NULL,11,12,NULL,NULL,50}
--= UPDATE 1
insert into t (id, a[1], a[3], m[1:1][1:2]) values (3, 1, 3, '{4,5}'), (4, null, 4, '{6,7}') returning *;
--: id int4|a _int4|m _int4|v _varchar
--> 3|{1,NULL,3}|{{4,5}}|NULL
--> 4|{NULL,NULL,4}|{{6,7}}|NULL
--= INSERT 0 2
insert into t (id, a[2]) select 5, 2.6 returning a::text;
--: a text
--> [2:2]={3}
--= INSERT 0 1
update t set v[1] = 'abc';
--! 22001 value too long for type character varying(2)
update t set a[null] = 1;
--! 22004 array subscript in assignment must not be null
update t set m[3][1] = 1 where id = 1;
--! 2202E array subscript out of range
update t set m[1] = 1 where id = 1;
--! 2202E wrong number of array subscripts
update t set a[1:3] = '{1}';
--! 2202E source array too small
update t set a[3:1] = '{1}' where id = 1;
--! 2202E upper bound cannot be less than lower bound
update t set v[:2] = '{a,b}' where id = 3;
--! 2202E array slice subscript must provide both boundaries
update t set a[1] = default;
--! 0A000 cannot set an array element to DEFAULT
update t set a[1] = true;
--! 42804 subscripted assignment to "a" requires type integer but expression is of type boolean
update t set id[1] = 1;
--! 42804 cannot subscript type integer because it does not support subscripting
update t set a[1] = 1, a = null;
--! 42601 multiple assignments to same column "a"
insert into t (a[1], a) values (1, null);
--! 42701 column "a" specified more than once
--@ any-message
update t set a[2000000000] = 1 where id = 1;
--! 54000
