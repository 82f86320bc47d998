-- LIKE, SIMILAR TO and regular expressions.
select s, s like 'a%', s like '%c', s like '%b%', s like '_b_', s not like 'a%b%c', s ilike 'É%', s like '%\%'
  from (values ('abc'), ('ébc'), ('ac'), (''), ('50%'), (null)) v(s);
--: s text|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool|?column? bool
--> abc|t|t|t|t|f|f|f
--> ébc|f|t|t|t|t|t|f
--> ac|t|t|f|f|t|f|f
--> |f|f|f|f|t|f|f
--> 50%|f|f|f|f|t|f|t
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
select s like p from (values ('abc', 'a%'), ('abc', 'b%'), ('abc', null), ('abab', '%a_')) v(s, p);
--: ?column? bool
--> t
--> f
--> NULL
--> t
select 'a_' like 'a#_' escape '#', 'a\' like 'a\' escape '', 'a' like 'b\';
--: ?column? bool|?column? bool|?column? bool
--> t|t|f
select 'ab' like 'a\';
--! 22025 LIKE pattern must not end with escape character
select 'a' like 'a' escape 'xy';
--! 22025 invalid escape string
select 'abc' similar to '(a|b)%', 'a.c' similar to 'a.c', 'abc' similar to 'a.c', substring('foobar' similar '%#"o_b#"%' escape '#');
--: ?column? bool|?column? bool|?column? bool|substring text
--> t|t|f|oob
-- The whole match is settled first, by the first preference, and then its parts.
select regexp_match('abcd', 'a|ab|abc'), regexp_match('XY1234Z', 'Y*?([0-9]{1,3})'), regexp_match('abc01234xyz', '(.*?)(\d+)(.*)'),
  regexp_match('abc01234xyz', '(?:(.*?)(\d+)(.*)){1,1}'), regexp_match('weeknights', '(week|wee)(night|knights)'), regexp_match('bc', '(a*)*');
--: regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text|regexp_match _text
--> {abc}|{1}|{abc,0,""}|{abc,01234,xyz}|{wee,knights}|{""}
select 'abab' ~ '^(ab)\1$', 'aA' ~* '(a)\1', substring('price: 42 USD' from '(?<=: )\d+(?= USD)'), 'a b' ~ 'a\M \mb', E'a\nb' ~ '(?n)^b', 'a+' ~ '***=a+';
--: ?column? bool|?column? bool|substring text|?column? bool|?column? bool|?column? bool
--> t|t|42|t|t|t
select regexp_replace('a1b22', '(\d+)', '<\1\&>', 'g'), regexp_replace('abc', '', '-', 'g'), regexp_replace('aAa', 'a', 'x', 1, 2, 'i');
--: regexp_replace text|regexp_replace text|regexp_replace text
--> a<11>b<2222>|-a-b-c-|axa
select regexp_count('ababab', 'ab', 2), regexp_instr('éa1b2', '([a-z])(\d)', 1, 2, 1, '', 2), regexp_substr('a1b2', '[a-z]\d', 1, 2), regexp_like('A', 'a', 'i');
--: regexp_count int4|regexp_instr int4|regexp_substr text|regexp_like bool
--> 2|6|b2|t
select regexp_matches('a1b', '([a-z])(\d)?', 'g');
--: regexp_matches _text
--> {a,1}
--> {b,NULL}
select regexp_split_to_array('a, b ,c', '\s*,\s*'), regexp_split_to_array('aé', '');
--: regexp_split_to_array _text|regexp_split_to_array _text
--> {a,b,c}|{a,é}
select * from regexp_split_to_table(' a b', '\s+');
--: regexp_split_to_table text
-->
--> a
--> b
select 'a' ~ '(';
--! 2201B invalid regular expression: parentheses () not balanced
select 'a' ~ '[b-a]';
--! 2201B invalid regular expression: invalid character range
select 'a' ~ 'a{256}';
--! 2201B invalid regular expression: invalid repetition count(s)
select 'a' ~ '\1';
--! 2201B invalid regular expression: invalid backreference number
select regexp_match('a', 'a', 'g');
--! 22023 regexp_match() does not support the "global" option
select regexp_count('a', 'a', 0);
--! 22023 invalid value for parameter "start": 0
select repeat('a', 5000) ~ '^(a+)+b';
--: ?column? bool
--> f
