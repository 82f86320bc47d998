-- Assigning to fields of composite columns.
create type cx as (r float8, i float8);
--= CREATE TYPE
create type qd as (c1 cx, c2 cx, v int[], j jsonb);
--= CREATE TYPE
create table qt (f int, q qd, n cx[]);
--= CREATE TABLE
insert into qt values (1, ((3.3,4.4),(5.5,6.6),null,null));
--= INSERT 0 1
insert into qt (f, q.c1.r, q.c2.i, n[2].r) values (2, 55, 66, 7), (3, null, null, null) returning f, q::text, n::text;
--: f int4|q text|n text
--> 2|("(55,)","(,66)",,)|[2:2]={"(7,)"}
--> 3|("(,)","(,)",,)|[2:2]={"(,)"}
--= INSERT 0 2
update qt set q.c1.r = 12, q.c1.i = (q).c1.r, q.v[f] = f, q.j['a'] = '1' returning f, q::text;
--: f int4|q text
--> 1|("(12,3.3)","(5.5,6.6)",{1},"{""a"": 1}")
--> 2|("(12,55)","(,66)",[2:2]={2},"{""a"": 1}")
--> 3|("(12,)","(,)",[3:3]={3},"{""a"": 1}")
--= UPDATE 3
update qt set n[1].r = 1, n[1].i = 2, n[(select 3)].i = 3, q.c2 = (8, 9) returning f, q::text, n::text;
--: f int4|q text|n text
--> 1|("(12,3.3)","(8,9)",{1},"{""a"": 1}")|{"(1,2)",NULL,"(,3)"}
--> 2|("(12,55)","(8,9)",[2:2]={2},"{""a"": 1}")|{"(1,2)","(7,)","(,3)"}
--> 3|("(12,)","(8,9)",[3:3]={3},"{""a"": 1}")|{"(1,2)","(,)","(,3)"}
--= UPDATE 3
update qt set q.nonesuch = 1;
--! 42703 cannot assign to field "nonesuch" of column "q" because there is no such column in data type qd
update qt set q.c1.r.x = 1;
--! 42804 cannot assign to field "x" of column "r" because its type double precision is not a composite type
update qt set q.c1.r = true;
--! 42804 subfield "r" is of type double precision but expression is of type boolean
update qt set q.v[1] = true;
--! 42804 subscripted assignment to "v" requires type integer but expression is of type boolean
update qt set q.c1 = default;
--! 0A000 cannot set a subfield to DEFAULT
update qt set q.c1.r = 1, q = null;
--! 42601 multiple assignments to same column "q"
update qt set n[1:1].r = 1;
--! 42804 cannot assign to field "r" of column "n" because its type cx[] is not a composite type
