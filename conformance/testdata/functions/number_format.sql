-- to_char for numbers, and to_number.
select to_char(x, '9G999D99'), to_char(x, 'FM9,990.09'), to_char(x, 'S0999'), to_char(x, '999.9PR'), to_char(x, '9999MI'), to_char(x, '9.99EEEE')
  from (values (0), (-0.1), (1234.567), (-485), (1e5), ('NaN')) v(x);
--: to_char text|to_char text|to_char text|to_char text|to_char text|to_char text
-->       .00|0.0|+0000|    .0 |   0 | 0.00e+00
-->      -.10|-0.1|+0000|   <.1>|   0 |-1.00e-01
-->  1,234.57|1,234.57|+1235| ###.# |1235 | 1.23e+03
-->   -485.00|-485.0|-0485|<485.0>| 485-|-4.85e+02
-->  #,###.##|#,###.##|+####| ###.# |#### | 1.00e+05
-->    NaN|NaN|+0NaN| NaN| NaN | #.######
select to_char(1994, 'FMRN'), to_char(4, 'rn'), to_char(22, '99th'), to_char(12.45, '99V9'), to_char(485, '"No. "999'), to_char(1 / 3::float4, '0.999999999');
--: to_char text|to_char text|to_char text|to_char text|to_char text|to_char text
--> MCMXCIV|             iv| 22nd| 125|No.  485| 0.333333333
select to_char(1, '9.9.9');
--! 42601 multiple decimal points
select to_number('12,454.8-', '99G999D9S'), to_number('<12>', '99PR'), to_number('$1,234.56', 'L9,999.9'), to_number('1', '');
--: to_number numeric|to_number numeric|to_number numeric|to_number numeric
--> -12454.8|-12|1234.5|NULL
select to_number('x', '9');
--! 22P02 invalid input syntax for type numeric: " "
