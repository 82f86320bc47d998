-- Input.
select s, case when pg_input_is_valid(s, 'money') then s::money end, e.message, e.detail, e.sql_error_code
  from (values (''), ('$'), ('-'), ('1'), ('$1,234.565'), ('(1)'), ('($1.5'), ('1)'), ('-$1'), ('$-1'), ('$ - $ 1'), ('1-'), ('-1-'), ('1$'), ('+1'), ('1.2.3'), ('1.2,3'), ('1,,2'), ('1.234,5'), ('1.239x'), ('1 2'), ('1e2'), ('92233720368547758.07'), ('92233720368547758.08'), ('-92233720368547758.08'), ('-92233720368547758.085'), ('92233720368547758.075'), ('92233720368547758.08-'), ('999999999999999999999'), ('.'), ('--1'), ('x')) v(s), pg_input_error_info(s, 'money') e;
--: s text|case 790|message text|detail text|sql_error_code text
--> |$0.00|NULL|NULL|NULL
--> $|$0.00|NULL|NULL|NULL
--> -|$0.00|NULL|NULL|NULL
--> 1|$1.00|NULL|NULL|NULL
--> $1,234.565|$1,234.57|NULL|NULL|NULL
--> (1)|-$1.00|NULL|NULL|NULL
--> ($1.5|-$1.50|NULL|NULL|NULL
--> 1)|$1.00|NULL|NULL|NULL
--> -$1|-$1.00|NULL|NULL|NULL
--> $-1|-$1.00|NULL|NULL|NULL
--> $ - $ 1|-$1.00|NULL|NULL|NULL
--> 1-|-$1.00|NULL|NULL|NULL
--> -1-|-$1.00|NULL|NULL|NULL
--> 1$|$1.00|NULL|NULL|NULL
--> +1|$1.00|NULL|NULL|NULL
--> 1.2.3|NULL|invalid input syntax for type money: "1.2.3"|NULL|22P02
--> 1.2,3|$1.23|NULL|NULL|NULL
--> 1,,2|$12.00|NULL|NULL|NULL
--> 1.234,5|NULL|invalid input syntax for type money: "1.234,5"|NULL|22P02
--> 1.239x|NULL|invalid input syntax for type money: "1.239x"|NULL|22P02
--> 1 2|NULL|invalid input syntax for type money: "1 2"|NULL|22P02
--> 1e2|NULL|invalid input syntax for type money: "1e2"|NULL|22P02
--> 92233720368547758.07|$92,233,720,368,547,758.07|NULL|NULL|NULL
--> 92233720368547758.08|NULL|value "92233720368547758.08" is out of range for type money|NULL|22003
--> -92233720368547758.08|-$92,233,720,368,547,758.08|NULL|NULL|NULL
--> -92233720368547758.085|NULL|value "-92233720368547758.085" is out of range for type money|NULL|22003
--> 92233720368547758.075|NULL|value "92233720368547758.075" is out of range for type money|NULL|22003
--> 92233720368547758.08-|-$92,233,720,368,547,758.08|NULL|NULL|NULL
--> 999999999999999999999|NULL|value "999999999999999999999" is out of range for type money|NULL|22003
--> .|$0.00|NULL|NULL|NULL
--> --1|NULL|invalid input syntax for type money: "--1"|NULL|22P02
--> x|NULL|invalid input syntax for type money: "x"|NULL|22P02
set lc_monetary = 'C';
--= SET
create table price (amount money primary key);
--= CREATE TABLE
insert into price values (12), (0.015), ('-$1,000'), (1234567.891::numeric), (100000000000::int8);
--= INSERT 0 5
insert into price values (1.5::float8);
--! 42804 column "amount" is of type money but expression is of type double precision
vacuum price;
--= VACUUM
--@ restart
select amount, amount::numeric, amount * 3, 1.5 * amount, amount / 7, amount / 2.5::float8, amount / '$2'::money, cash_words(amount), to_json(amount)
  from price order by 1;
--: amount 790|amount numeric|?column? 790|?column? 790|?column? 790|?column? 790|?column? float8|cash_words text|to_json json
--> -$1,000.00|-1000.00|-$3,000.00|-$1,500.00|-$142.85|-$400.00|-500|Minus one thousand  dollars and zero cents|"-$1,000.00"
--> $0.02|0.02|$0.06|$0.03|$0.00|$0.01|0.01|Zero dollars and two cents|"$0.02"
--> $12.00|12.00|$36.00|$18.00|$1.71|$4.80|6|Twelve dollars and zero cents|"$12.00"
--> $1,234,567.89|1234567.89|$3,703,703.67|$1,851,851.84|$176,366.84|$493,827.16|617283.945|One million two hundred thirty four thousand five hundred sixty seven dollars and eighty nine cents|"$1,234,567.89"
--> $100,000,000,000.00|100000000000.00|$300,000,000,000.00|$150,000,000,000.00|$14,285,714,285.71|$40,000,000,000.00|50000000000|One hundred billion  dollars and zero cents|"$100,000,000,000.00"
select sum(amount), min(amount), max(amount), sum(amount) filter (where false) from price;
--: sum 790|min 790|max 790|sum 790
--> $100,001,233,579.91|-$1,000.00|$100,000,000,000.00|NULL
select amount, sum(amount) over (order by amount rows 1 preceding) from price where amount > '0' order by 1;
--: amount 790|sum 790
--> $0.02|$0.02
--> $12.00|$12.02
--> $1,234,567.89|$1,234,579.89
--> $100,000,000,000.00|$100,001,234,567.89
select avg(amount) from price;
--! 42883 function avg(money) does not exist
select amount + 1 from price;
--! 42883 operator does not exist: money + integer
select amount = 12 from price;
--! 42883 operator does not exist: money = integer
select amount::int8 from price;
--! 42846 cannot cast type money to bigint
select -amount from price;
--! 42883 operator does not exist: - money
select sum(amount) over (order by amount range 1 preceding) from price;
--! 0A000 RANGE with offset PRECEDING/FOLLOWING is not supported for column type money
select sum(a) from (values ('92233720368547758.07'::money), ('1')) v(a);
--! 22003 money out of range
select '92233720368547758.07'::money + '1';
--! 22003 money out of range
select '1'::money / 0;
--! 22012 division by zero
select '1'::money * 'nan'::float8;
--! 22003 money out of range
select 'nan'::numeric::money;
--! 0A000 cannot convert NaN to bigint
select 9223372036854775807::money;
--! 22003 bigint out of range
select 1 union all select '1'::money;
--! 42846 UNION could not convert type money to integer
create table sale (amount int8 references price);
--! 42804 foreign key constraint "sale_amount_fkey" cannot be implemented
