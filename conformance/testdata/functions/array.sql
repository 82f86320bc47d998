-- The functions and operators of arrays.
--@@ details
select a, cardinality(a), array_ndims(a), array_dims(a), array_length(a, 1), array_lower(a, 2), array_upper(a, 2), array_length(a, 0) from (values ('{}'::int[]), ('{1}'), ('[0:1][3:5]={{1,2,3},{4,5,6}}'), (null)) v(a);
--: a _int4|cardinality int4|array_ndims int4|array_dims text|array_length int4|array_lower int4|array_upper int4|array_length int4
--> {}|0|NULL|NULL|NULL|NULL|NULL|NULL
--> {1}|1|1|[1:1]|1|NULL|NULL|NULL
--> [0:1][3:5]={{1,2,3},{4,5,6}}|6|2|[0:1][3:5]|2|3|5|NULL
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select a, b, a @> b, a <@ b, a && b, a || b from (values ('{}'::int[]), ('[0:1]={1,2}'), ('{2,2}'), ('{2,NULL}'), (null)) x(a), (values ('{}'::int[]), ('{2}'), ('{NULL}'), (null)) y(b);
--: a _int4|b _int4|?column? bool|?column? bool|?column? bool|?column? _int4
--> {}|{}|t|t|f|{}
--> {}|{2}|f|t|f|{2}
--> {}|{NULL}|f|t|f|{NULL}
--> {}|NULL|NULL|NULL|NULL|{}
--> [0:1]={1,2}|{}|t|f|f|[0:1]={1,2}
--> [0:1]={1,2}|{2}|t|f|t|[0:2]={1,2,2}
--> [0:1]={1,2}|{NULL}|f|f|f|[0:2]={1,2,NULL}
--> [0:1]={1,2}|NULL|NULL|NULL|NULL|[0:1]={1,2}
--> {2,2}|{}|t|f|f|{2,2}
--> {2,2}|{2}|t|t|t|{2,2,2}
--> {2,2}|{NULL}|f|f|f|{2,2,NULL}
--> {2,2}|NULL|NULL|NULL|NULL|{2,2}
--> {2,NULL}|{}|t|f|f|{2,NULL}
--> {2,NULL}|{2}|t|f|t|{2,NULL,2}
--> {2,NULL}|{NULL}|f|f|f|{2,NULL,NULL}
--> {2,NULL}|NULL|NULL|NULL|NULL|{2,NULL}
--> NULL|{}|NULL|NULL|NULL|{}
--> NULL|{2}|NULL|NULL|NULL|{2}
--> NULL|{NULL}|NULL|NULL|NULL|{NULL}
--> NULL|NULL|NULL|NULL|NULL|NULL
select array(select generate_series(100, 1, -1)) @> array(select generate_series(1, 50)), array(select generate_series(1, 50)) && array(select generate_series(51, 99));
--: ?column? bool|?column? bool
--> t|f
select array['1'::json] @> array['1'::json];
--! 42883 could not identify an equality operator for type json
select 1 || '[5:5]={2}'::int[], array[1] || 2.5, array_append(null, 1), array_prepend(null, '{}'::int[]), array[1] || null, array['a'] || '{b}';
--: ?column? _int4|?column? _numeric|array_append _int4|array_prepend _int4|?column? _int4|?column? _text
--> [5:6]={1,2}|{1,2.5}|{1}|{NULL}|{1}|{a,b}
select array[[1,2]] || array[3,4], array[3,4] || '[0:0][1:2]={{1,2}}'::int[], array_cat(array[[1]], array[[2],[3]]);
--: ?column? _int4|?column? _int4|array_cat _int4
--> {{1,2},{3,4}}|[0:1][1:2]={{3,4},{1,2}}|{{1},{2},{3}}
select array[[1,2]] || 3;
--! 22000 argument must be empty or one-dimensional array
select array[[1,2]] || array[3];
--! 2202E cannot concatenate incompatible arrays
--! detail: Arrays with differing dimensions are not compatible for concatenation.
select array[[1,2]] || array[[3]];
--! 2202E cannot concatenate incompatible arrays
--! detail: Arrays with differing element dimensions are not compatible for concatenation.
select array[[[1]]] || array[3];
--! 2202E cannot concatenate incompatible arrays
--! detail: Arrays of 3 and 1 dimensions are not compatible for concatenation.
select '[2147483646:2147483646]={1}'::int[] || 2;
--! 54000 array lower bound is too large: 2147483646
select array_position('[3:6]={1,NULL,1,2}'::int[], 1), array_position(array[1,null], null), array_position(array[1,2,1], 1, 2), array_position(array[1], 5), array_positions(array[1,2,1], 1), array_positions('{}'::int[], 1), array_positions(null::int[], 1);
--: array_position int4|array_position int4|array_position int4|array_position int4|array_positions _int4|array_positions _int4|array_positions _int4
--> 3|2|3|NULL|{1,3}|{}|NULL
select array_position(array[[1]], 1);
--! 0A000 searching for elements in multidimensional arrays is not supported
select array_position(array[1], 1, null);
--! 22004 initial position must not be null
select array_remove('[0:2]={1,2,1}'::int[], 1), array_remove(array[1,null], null), array_remove(array[1], 1), array_replace(array[[1,null],[2,1]], 1, null), array_replace(array[1.0,null], null, 5);
--: array_remove _int4|array_remove _int4|array_remove _int4|array_replace _int4|array_replace _numeric
--> [0:0]={2}|{1}|{}|{{NULL,NULL},{2,NULL}}|{1.0,5}
select array_remove(array[[1]], 1);
--! 0A000 removing elements from multidimensional arrays is not supported
select array_fill(7, array[2,2], array[0,5]), array_fill(null::text, array[2]), array_fill(1, array[0]), array_fill(1, '{}');
--: array_fill _int4|array_fill _text|array_fill _int4|array_fill _int4
--> [0:1][5:6]={{7,7},{7,7}}|{NULL,NULL}|{}|{}
select array_fill(1, null);
--! 22004 dimension array or low bound array cannot be null
select array_fill(1, array[1,null]);
--! 22004 dimension values cannot be null
select array_fill(1, array[1], array[1,1]);
--! 2202E wrong number of array subscripts
--! detail: Low bound array has different size than dimensions array.
select array_fill(1, array[[1]]);
--! 2202E wrong number of array subscripts
--! detail: Dimension array must be one dimensional.
select array_fill(1, array[-1]);
--! 54000 array size exceeds the maximum allowed (134217727)
select array_fill(1, array[100000,100000]);
--! 54000 array size exceeds the maximum allowed (134217727)
select array_fill(1, array[1,1,1,1,1,1,1]);
--! 54000 number of array dimensions (7) exceeds the maximum allowed (6)
select trim_array('[5:7]={1,2,3}'::int[], 1), trim_array('[0:1][3:4]={{1,2},{3,4}}'::int[], 1), trim_array(array[1], 1);
--: trim_array _int4|trim_array _int4|trim_array _int4
--> {1,2}|{{1,2}}|{}
select trim_array(array[1], 2);
--! 2202E number of elements to trim must be between 0 and 1
select array_shuffle(a) @> a, array_dims(array_shuffle(a)), array_sample(a, 2) <@ a, array_dims(array_sample(a, 2)), array_sample(a, 0) from (values ('[0:2][3:4]={{1,2},{3,4},{5,6}}'::int[])) v(a);
--: ?column? bool|array_dims text|?column? bool|array_dims text|array_sample _int4
--> t|[0:2][3:4]|t|[1:2][3:4]|{}
select array_sample(array[1], 2);
--! 22023 sample size must be between 0 and 1
select array_to_string(array[[1,null],[3,4]], '-'), array_to_string(array[null,true], ',', '*'), array_to_string(array[1,null], ',', null), array_to_string('{}'::int[], ','), array_to_string(array[1], null);
--: array_to_string text|array_to_string text|array_to_string text|array_to_string text|array_to_string text
--> 1-3-4|*,t|1||NULL
select * from unnest(array[[1,2],[3,null]], array['a']) with ordinality;
--: unnest int4|unnest text|ordinality int8
--> 1|a|1
--> 2|NULL|2
--> 3|NULL|3
--> NULL|NULL|4
select * from unnest(array[row(1, 'a'::text)]) as t(a int, b text);
--: a int4|b text
--> 1|a
select generate_subscripts('[3:5]={1,2,3}'::int[], 1, true), generate_subscripts(array[[1,2]], 2), generate_subscripts(array[1], 2);
--: generate_subscripts int4|generate_subscripts int4|generate_subscripts int4
--> 5|1|NULL
--> 4|2|NULL
--> 3|NULL|NULL
select count(*), sum(x) from unnest(array(select generate_series(1, 5000))) x;
--: count int8|sum int8
--> 5000|12502500
select i % 2, array_agg(nullif(i, 3) order by i desc), array_agg(array[i, -i] order by i), array_agg(distinct i / 3), array_agg(i) filter (where i > 9) from generate_series(1, 5) i group by 1;
--: ?column? int4|array_agg _int4|array_agg _int4|array_agg _int4|array_agg _int4
--> 0|{4,2}|{{2,-2},{4,-4}}|{0,1}|NULL
--> 1|{5,NULL,1}|{{1,-1},{3,-3},{5,-5}}|{0,1}|NULL
select array_agg(i) over (order by i rows 1 preceding), array_agg(row(i, 'a b')) over (order by i) from generate_series(1, 3) i;
--: array_agg _int4|array_agg _record
--> {1}|{"(1,\\"a b\\")"}
--> {1,2}|{"(1,\\"a b\\")","(2,\\"a b\\")"}
--> {2,3}|{"(1,\\"a b\\")","(2,\\"a b\\")","(3,\\"a b\\")"}
select array_agg(a) from (values (array[1]), (null)) v(a);
--! 22004 cannot accumulate null arrays
select array_agg(a) from (values ('{}'::int[])) v(a);
--! 2202E cannot accumulate empty arrays
select array_agg(a) from (values (array[1]), (array[1,2])) v(a);
--! 2202E cannot accumulate arrays of different dimensionality
