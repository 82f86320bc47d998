-- The text format and the order of arrays and records.
--@@ details
select ''::text[];
--! 22P02 malformed array literal: ""
--! position: 8
--! detail: Array value must start with "{" or dimension information.
select 'a'::text[];
--! 22P02 malformed array literal: "a"
--! position: 8
--! detail: Array value must start with "{" or dimension information.
select '{a'::text[];
--! 22P02 malformed array literal: "{a"
--! position: 8
--! detail: Unexpected end of input.
select '{a,}'::text[];
--! 22P02 malformed array literal: "{a,}"
--! position: 8
--! detail: Unexpected "}" character.
select '{,a}'::text[];
--! 22P02 malformed array literal: "{,a}"
--! position: 8
--! detail: Unexpected "," character.
select '{a}b'::text[];
--! 22P02 malformed array literal: "{a}b"
--! position: 8
--! detail: Junk after closing right brace.
select '{{a},b}'::text[];
--! 22P02 malformed array literal: "{{a},b}"
--! position: 8
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select '{a,{b}}'::text[];
--! 22P02 malformed array literal: "{a,{b}}"
--! position: 8
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select '{{a},{b,c}}'::text[];
--! 22P02 malformed array literal: "{{a},{b,c}}"
--! position: 8
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select '{"a"b}'::text[];
--! 22P02 malformed array literal: "{"a"b}"
--! position: 8
--! detail: Incorrectly quoted array element.
select '{a"b"}'::text[];
--! 22P02 malformed array literal: "{a"b"}"
--! position: 8
--! detail: Incorrectly quoted array element.
select '{a{}'::text[];
--! 22P02 malformed array literal: "{a{}"
--! position: 8
--! detail: Unexpected "{" character.
select '{{a}{b}}'::text[];
--! 22P02 malformed array literal: "{{a}{b}}"
--! position: 8
--! detail: Unexpected "{" character.
select '{{a}b}'::text[];
--! 22P02 malformed array literal: "{{a}b}"
--! position: 8
--! detail: Unexpected array element.
select '{{},{}}'::text[];
--: text _text
--> {}
select '{{},{a}}'::text[];
--! 22P02 malformed array literal: "{{},{a}}"
--! position: 8
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select '{{},a}'::text[];
--! 22P02 malformed array literal: "{{},a}"
--! position: 8
--! detail: Multidimensional arrays must have sub-arrays with matching dimensions.
select '[1:2]={a}'::text[];
--! 22P02 malformed array literal: "[1:2]={a}"
--! position: 8
--! detail: Specified array dimensions do not match array contents.
select '[1]={a}'::text[];
--: text _text
--> {a}
select '[1:]={a}'::text[];
--! 22P02 malformed array literal: "[1:]={a}"
--! position: 8
--! detail: Missing array dimension value.
select '[:1]={a}'::text[];
--! 22P02 malformed array literal: "[:1]={a}"
--! position: 8
--! detail: "[" must introduce explicitly-specified array dimensions.
select '[2:1]={}'::text[];
--! 2202E upper bound cannot be less than lower bound
--! position: 8
select '[1:1]{a}'::text[];
--! 22P02 malformed array literal: "[1:1]{a}"
--! position: 8
--! detail: Missing "=" after array dimensions.
select '[1:1={a}'::text[];
--! 22P02 malformed array literal: "[1:1={a}"
--! position: 8
--! detail: Missing "]" after array dimensions.
select '[1:1]=a'::text[];
--! 22P02 malformed array literal: "[1:1]=a"
--! position: 8
--! detail: Array contents must start with "{".
select '[1:99999999999]={a}'::text[];
--! 54000 array bound is out of integer range
--! position: 8
select '[1:2147483647]={a}'::text[];
--! 54000 array upper bound is too large: 2147483647
--! position: 8
select '{{{{{{{a}}}}}}}'::text[];
--! 54000 number of array dimensions exceeds the maximum allowed (6)
--! position: 8
select '{a\'::text[];
--! 22P02 malformed array literal: "{a\"
--! position: 8
--! detail: Unexpected end of input.
select '[0:0] [-1:0] = {{a,b}}'::text[];
--: text _text
--> [0:0][-1:0]={{a,b}}
select '{ a b , \ c\  ,"", null,"null",nul\l,"q\"\\"}'::text[];
--: text _text
--> {"a b"," c ","",NULL,"null","null","q\\"\\\\"}
select '{1.234,NULL}'::numeric(3,1)[], '{a}'::char(3)[], '{{{1,2},{3,4}},{{5,6},{7,8}}}'::int2[], array['\x01'::bytea], array['{"a": 1}'::jsonb];
--: numeric _numeric|bpchar _bpchar|int2 _int2|array _bytea|array _jsonb
--> {1.2,NULL}|{"a  "}|{{{1,2},{3,4}},{{5,6},{7,8}}}|{"\\\\x01"}|{"{\\"a\\": 1}"}
select '{1,x}'::int[];
--! 22P02 invalid input syntax for type integer: "x"
--! position: 8
select a from (values ('{}'::int[]), ('{1}'), ('{1,2}'), ('{1,NULL}'), ('{NULL}'), ('{{1,2}}'), ('{{1},{2}}'), ('[0:1]={1,2}'), ('{-1,5}')) v(a) order by a;
--: a _int4
--> {}
--> {-1,5}
--> {1}
--> [0:1]={1,2}
--> {1,2}
--> {{1,2}}
--> {{1},{2}}
--> {1,NULL}
--> {NULL}
select count(distinct a), min(a) < max(a) from (values ('{1.0}'::numeric[]), ('{1.00}'), ('{2}'), ('[0:0]={2}')) v(a);
--: count int8|?column? bool
--> 3|t
select row(1, null, '', 'a b', 'q"\', '(', array[1,2], row('x y', null)), row(), array[row(1, 'a b')];
--: row record|row record|array _record
--> (1,,"","a b","q""\\\\","(","{1,2}","(""x y"",)")|()|{"(1,\\"a b\\")"}
select r from (values (row(1, 'b'::text)), (row(1, null::text)), (row(null::int, 'a'::text)), (row(1, 'a'::text))) v(r) order by r;
--: r record
--> (1,a)
--> (1,b)
--> (1,)
--> (,a)
select '(1)'::record;
--! 0A000 input of anonymous composite types is not implemented
--! position: 8
