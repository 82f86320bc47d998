-- String and binary string functions.
select 'a' || 1, true || 'b', 'a' || null, concat('a', null, true, 1.50), concat_ws('-', 'a', null, 2), concat_ws(null, 'a');
--: ?column? text|?column? text|?column? text|concat text|concat_ws text|concat_ws text
--> a1|trueb|NULL|at1.50|a-2|NULL
select substring('héllo' from 2 for 3), substr('héllo', -1, 4), left('héllo', -2), right('héllo', 4), position('l' in 'héllo'), overlay('héllo' placing 'XY' from 2 for 1);
--: substring text|substr text|left text|right text|position int4|overlay text
--> éll|hé|hél|éllo|3|hXYllo
select substring('abc' from 1 for -1);
--! 22011 negative substring length not allowed
select upper('éaß'), lower('ÉA'), initcap('élan vital-x 1st'), reverse('aé日'), ascii('日'), chr(233), translate('héllo', 'lé', 'L');
--: upper text|lower text|initcap text|reverse text|ascii int4|chr text|translate text
--> ÉAß|éa|Élan Vital-X 1st|日éa|26085|é|hLLo
select chr(0);
--! 54000 null character not permitted
select trim(both 'éx' from 'xéaéx'), ltrim('  a '), trim(trailing from ' a  ') || '|', lpad('é', 4, 'ab'), rpad('héllo', 2), repeat('ab', 3), replace('aaa', 'aa', 'b');
--: btrim text|ltrim text|?column? text|lpad text|rpad text|repeat text|replace text
--> a|a | a\||abaé|hé|ababab|ba
select repeat('ab', 1000000000);
--! 54000 requested length too large
select lpad('a', 1000000000);
--! 54000 requested length too large
select split_part('a,b,c', ',', -1), split_part('a,b', ',', 3), string_to_array('a,,b', ',', ''), string_to_array('aé', null), string_to_array('', ','), string_to_array('ab', '');
--: split_part text|split_part text|string_to_array _text|string_to_array _text|string_to_array _text|string_to_array _text
--> c||{a,NULL,b}|{a,é}|{}|{ab}
select * from string_to_table('a b c', ' ', 'b');
--: string_to_table text
--> a
--> NULL
--> c
select quote_ident('select'), quote_ident('plain'), quote_literal(E'it''s\\'), quote_nullable(null), quote_literal(1.5);
--: quote_ident text|quote_ident text|quote_literal text|quote_nullable text|quote_literal text
--> "select"|plain|E'it''s\\\\'|\NULL|'1.5'
select format('%s|%I|%L|%L|%%|%*s|%2$-6s|', 'é', 'a b', 'o''k', null, 3, 1), format('%1$s %1$s', true), format(null);
--: format text|format text|format text
--> é\|"a b"\|'o''k'\|NULL\|%\|  1\|a b   \||t t|NULL
select format('%s %s', 1);
--! 22023 too few arguments for format()
select format('%d', 1);
--! 22023 unrecognized format() type specifier "d"
select format('%I', null);
--! 22004 null values cannot be formatted as an SQL identifier
select concat(variadic array[1, null, 3]), concat_ws(',', variadic array['a', 'b']), format('%s-%s', variadic array['a', 'b']), num_nulls(variadic array[1, null]);
--: concat text|concat_ws text|format text|num_nulls int4
--> 13|a,b|a-b|1
select parse_ident('Abc."D ""e"""'), parse_ident('f(x)', strict => false), unistr('\0061\+01D11E\\'), normalize(U&'e\0301', nfc) = 'é', 'é' is nfd normalized;
--: parse_ident _text|parse_ident _text|unistr text|?column? bool|is_normalized bool
--> {abc,"D \\"e\\""}|{f}|a𝄞\\|t|f
select md5('abc'), encode(sha256('abc'), 'base64'), encode('\x00ff5c', 'escape'), decode('YQ==', 'base64'), to_hex(-1), to_bin(5), to_oct(8::int8);
--: md5 text|encode text|encode text|decode bytea|to_hex text|to_bin text|to_oct text
--> 900150983cd24fb0d6963f7d28e17f72|ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=|\\000\\377\\\\|\\x61|ffffffff|101|10
select get_bit('\x0102'::bytea, 9), set_bit('\x00'::bytea, 7, 1), set_byte('\x0102'::bytea, 1, 255), bit_count('\xff01'::bytea), btrim('\x000100'::bytea, '\x00');
--: get_bit int4|set_bit bytea|set_byte bytea|bit_count int8|btrim bytea
--> 1|\\x80|\\x01ff|9|\\x01
select get_byte('\x01', 1);
--! 2202E index 1 out of valid range, 0..0
select convert_to('é', 'LATIN1'), convert_from('\x80', 'WIN1252'), length('\xc3a9'::bytea, 'UTF8');
--: convert_to bytea|convert_from text|length int4
--> \\xe9|€|1
select convert_to('日', 'LATIN1');
--! 22P05 character with byte sequence 0xe6 0x97 0xa5 in encoding "UTF8" has no equivalent in encoding "LATIN1"
select convert_from('\xc328', 'UTF8');
--! 22021 invalid byte sequence for encoding "UTF8": 0xc3 0x28
