-- pg_c_utf8 classes characters by Unicode's properties, where the default collation goes by the C library.
create table marks as select c, chr(c) as plain, chr(c) collate pg_c_utf8 as builtin
  from unnest(array[36, 95, 133, 160, 170, 178, 233, 453, 769, 1633, 8199, 8203, 8364, 8544, 9398, 57344]) c;
--= SELECT 16
select class, string_agg(c::text, ' ' order by c) filter (where plain ~ ('[[:' || class || ':]]')),
    string_agg(c::text, ' ' order by c) filter (where builtin ~ ('[[:' || class || ':]]'))
  from marks, unnest('{alnum,alpha,digit,graph,lower,print,punct,space,upper,word}'::text[]) class group by 1 order by 1;
--: class text|string_agg text|string_agg text
--> alnum|170 233 453 1633 8544 9398|170 233 453 8544 9398
--> alpha|170 233 453 1633 8544 9398|170 233 453 8544 9398
--> digit|NULL|NULL
--> graph|36 95 160 170 178 233 453 769 1633 8199 8203 8364 8544 9398 57344|36 95 170 178 233 453 769 1633 8203 8364 8544 9398 57344
--> lower|170 233 453|170 233
--> print|36 95 160 170 178 233 453 769 1633 8199 8203 8364 8544 9398 57344|36 95 160 170 178 233 453 769 1633 8199 8203 8364 8544 9398 57344
--> punct|36 95 160 178 769 8199 8203 8364 57344|36 95 8364
--> space|NULL|133 160 8199
--> upper|453 8544 9398|8544 9398
--> word|95 170 233 453 1633 8544 9398|95 170 233 453 8544 9398
select c, builtin ~ '\w', builtin ~ '\S', builtin || 'a' ~ '\ma', right(initcap(builtin || 'a'), 1), right(initcap(plain || 'a'), 1)
  from marks order by c;
--: c int4|?column? bool|?column? bool|?column? bool|right text|right text
--> 36|f|t|t|A|A
--> 95|t|t|f|A|A
--> 133|f|f|t|A|A
--> 160|f|f|t|A|A
--> 170|t|t|f|a|a
--> 178|f|t|t|A|A
--> 233|t|t|f|a|a
--> 453|t|t|f|a|a
--> 769|f|t|t|A|A
--> 1633|f|t|t|A|a
--> 8199|f|f|t|A|A
--> 8203|f|t|t|A|A
--> 8364|f|t|t|A|A
--> 8544|t|t|f|a|a
--> 9398|t|t|f|a|a
--> 57344|f|t|t|A|A
create function is_word(s text) returns bool language sql as $$ select 1; select s ~ '\w' $$;
--= CREATE FUNCTION
select is_word(plain), is_word(builtin) from marks where c = 1633;
--: is_word bool|is_word bool
--> t|f
