-- Input.
select s, case when pg_input_is_valid(s, 'inet') then s::inet end, e.message, e.detail, e.sql_error_code
  from (values (''), ('1'), ('1.2.3'), ('1.2.3/24'), ('1.2/17'), ('1.2/24'), ('10/7'), ('1.2.3.4/33'), ('1.2.3.4/'), ('1.2.3.4/032'), ('01.02.003.0004'), ('1.2.3.4.'), ('1.2.3./24'), ('1..2.3'), (' 1.2.3.4'), ('0x01020304'), ('1.2.3.4.5'), ('256.1.1.1'), ('::'), ('::1'), (':1'), ('1::'), ('1:'), ('::1.2.3.4'), ('::ffff:1.2.3.4'), ('::1:1.2.3.4'), ('::1.2.3'), ('::1.2.3.04'), ('::1.2.3.4/100'), ('::/0'), ('::/00'), ('::/129'), ('1:2:3:4:5:6:7::'), ('::2:3:4:5:6:7:8'), ('1:2:3:4::5:6:7:8'), ('1:0:0:4:0:0:7:8'), ('1:0:0:4:0:0:0:8'), ('00001::'), ('::1%eth0'), ('::0.0.1.0'), ('::0.1.0.0'), ('::ffff:0:0'), ('1:2:3:4:5:6:7:8:'), ('1:2/32'), ('1::2:/64'), ('1::2:'), ('::1.2.3.'), ('::1..2'), (':::'), ('::/'), ('::1.2./120')) v(s), pg_input_error_info(s, 'inet') e;
--: s text|case inet|message text|detail text|sql_error_code text
--> |NULL|invalid input syntax for type inet: ""|NULL|22P02
--> 1|NULL|invalid input syntax for type inet: "1"|NULL|22P02
--> 1.2.3|NULL|invalid input syntax for type inet: "1.2.3"|NULL|22P02
--> 1.2.3/24|1.2.3.0/24|NULL|NULL|NULL
--> 1.2/17|1.2.0.0/17|NULL|NULL|NULL
--> 1.2/24|NULL|invalid input syntax for type inet: "1.2/24"|NULL|22P02
--> 10/7|10.0.0.0/7|NULL|NULL|NULL
--> 1.2.3.4/33|NULL|invalid input syntax for type inet: "1.2.3.4/33"|NULL|22P02
--> 1.2.3.4/|NULL|invalid input syntax for type inet: "1.2.3.4/"|NULL|22P02
--> 1.2.3.4/032|1.2.3.4|NULL|NULL|NULL
--> 01.02.003.0004|1.2.3.4|NULL|NULL|NULL
--> 1.2.3.4.|1.2.3.4|NULL|NULL|NULL
--> 1.2.3./24|1.2.3.0/24|NULL|NULL|NULL
--> 1..2.3|NULL|invalid input syntax for type inet: "1..2.3"|NULL|22P02
-->  1.2.3.4|NULL|invalid input syntax for type inet: " 1.2.3.4"|NULL|22P02
--> 0x01020304|NULL|invalid input syntax for type inet: "0x01020304"|NULL|22P02
--> 1.2.3.4.5|NULL|invalid input syntax for type inet: "1.2.3.4.5"|NULL|22P02
--> 256.1.1.1|NULL|invalid input syntax for type inet: "256.1.1.1"|NULL|22P02
--> ::|::|NULL|NULL|NULL
--> ::1|::1|NULL|NULL|NULL
--> :1|NULL|invalid input syntax for type inet: ":1"|NULL|22P02
--> 1::|1::|NULL|NULL|NULL
--> 1:|NULL|invalid input syntax for type inet: "1:"|NULL|22P02
--> ::1.2.3.4|::1.2.3.4|NULL|NULL|NULL
--> ::ffff:1.2.3.4|::ffff:1.2.3.4|NULL|NULL|NULL
--> ::1:1.2.3.4|::1:102:304|NULL|NULL|NULL
--> ::1.2.3|::1.2.3.0|NULL|NULL|NULL
--> ::1.2.3.04|NULL|invalid input syntax for type inet: "::1.2.3.04"|NULL|22P02
--> ::1.2.3.4/100|::1.2.3.4/100|NULL|NULL|NULL
--> ::/0|::/0|NULL|NULL|NULL
--> ::/00|NULL|invalid input syntax for type inet: "::/00"|NULL|22P02
--> ::/129|NULL|invalid input syntax for type inet: "::/129"|NULL|22P02
--> 1:2:3:4:5:6:7::|1:2:3:4:5:6:7:0|NULL|NULL|NULL
--> ::2:3:4:5:6:7:8|0:2:3:4:5:6:7:8|NULL|NULL|NULL
--> 1:2:3:4::5:6:7:8|NULL|invalid input syntax for type inet: "1:2:3:4::5:6:7:8"|NULL|22P02
--> 1:0:0:4:0:0:7:8|1::4:0:0:7:8|NULL|NULL|NULL
--> 1:0:0:4:0:0:0:8|1:0:0:4::8|NULL|NULL|NULL
--> 00001::|NULL|invalid input syntax for type inet: "00001::"|NULL|22P02
--> ::1%eth0|NULL|invalid input syntax for type inet: "::1%eth0"|NULL|22P02
--> ::0.0.1.0|::100|NULL|NULL|NULL
--> ::0.1.0.0|::0.1.0.0|NULL|NULL|NULL
--> ::ffff:0:0|::ffff:0.0.0.0|NULL|NULL|NULL
--> 1:2:3:4:5:6:7:8:|NULL|invalid input syntax for type inet: "1:2:3:4:5:6:7:8:"|NULL|22P02
--> 1:2/32|NULL|invalid input syntax for type inet: "1:2/32"|NULL|22P02
--> 1::2:/64|1::2/64|NULL|NULL|NULL
--> 1::2:|NULL|invalid input syntax for type inet: "1::2:"|NULL|22P02
--> ::1.2.3.|NULL|invalid input syntax for type inet: "::1.2.3."|NULL|22P02
--> ::1..2|::1.0.2.0|NULL|NULL|NULL
--> :::|NULL|invalid input syntax for type inet: ":::"|NULL|22P02
--> ::/|NULL|invalid input syntax for type inet: "::/"|NULL|22P02
--> ::1.2./120|::1.2.0.0/120|NULL|NULL|NULL
select s, case when pg_input_is_valid(s, 'cidr') then s::cidr end, e.message, e.detail, e.sql_error_code
  from (values ('0'), ('10'), ('10.1'), ('127'), ('128'), ('128.1.2'), ('192'), ('192.1.2.3'), ('224'), ('224.1'), ('225'), ('240'), ('255.1'), ('10/7'), ('11/7'), ('10/32'), ('10.1.2.3/8'), ('0x0a'), ('0x0a0'), ('0xa'), ('0X0A01/16'), ('0x'), ('0x0102030405'), ('10.'), ('1.2.3.4.5'), ('10/33'), ('10/08'), ('::1/64'), ('1::'), ('::ffff:1.2.3.0/120'), ('10/')) v(s), pg_input_error_info(s, 'cidr') e;
--: s text|case cidr|message text|detail text|sql_error_code text
--> 0|0.0.0.0/8|NULL|NULL|NULL
--> 10|10.0.0.0/8|NULL|NULL|NULL
--> 10.1|10.1.0.0/16|NULL|NULL|NULL
--> 127|127.0.0.0/8|NULL|NULL|NULL
--> 128|128.0.0.0/16|NULL|NULL|NULL
--> 128.1.2|128.1.2.0/24|NULL|NULL|NULL
--> 192|192.0.0.0/24|NULL|NULL|NULL
--> 192.1.2.3|192.1.2.3/32|NULL|NULL|NULL
--> 224|224.0.0.0/4|NULL|NULL|NULL
--> 224.1|224.1.0.0/16|NULL|NULL|NULL
--> 225|225.0.0.0/8|NULL|NULL|NULL
--> 240|240.0.0.0/32|NULL|NULL|NULL
--> 255.1|255.1.0.0/32|NULL|NULL|NULL
--> 10/7|10.0.0.0/7|NULL|NULL|NULL
--> 11/7|NULL|invalid cidr value: "11/7"|Value has bits set to right of mask.|22P02
--> 10/32|10.0.0.0/32|NULL|NULL|NULL
--> 10.1.2.3/8|NULL|invalid cidr value: "10.1.2.3/8"|Value has bits set to right of mask.|22P02
--> 0x0a|10.0.0.0/8|NULL|NULL|NULL
--> 0x0a0|10.0.0.0/16|NULL|NULL|NULL
--> 0xa|160.0.0.0/16|NULL|NULL|NULL
--> 0X0A01/16|10.1.0.0/16|NULL|NULL|NULL
--> 0x|NULL|invalid input syntax for type cidr: "0x"|NULL|22P02
--> 0x0102030405|NULL|invalid input syntax for type cidr: "0x0102030405"|NULL|22P02
--> 10.|NULL|invalid input syntax for type cidr: "10."|NULL|22P02
--> 1.2.3.4.5|NULL|invalid input syntax for type cidr: "1.2.3.4.5"|NULL|22P02
--> 10/33|NULL|invalid input syntax for type cidr: "10/33"|NULL|22P02
--> 10/08|10.0.0.0/8|NULL|NULL|NULL
--> ::1/64|NULL|invalid cidr value: "::1/64"|Value has bits set to right of mask.|22P02
--> 1::|1::/128|NULL|NULL|NULL
--> ::ffff:1.2.3.0/120|::ffff:1.2.3.0/120|NULL|NULL|NULL
--> 10/|NULL|invalid input syntax for type cidr: "10/"|NULL|22P02
select s, case when pg_input_is_valid(s, 'macaddr') then s::macaddr end, e.message, e.detail, e.sql_error_code
  from (values ('8:0:2b:1:2:3'), ('08002b:010203'), ('08002b-010203'), ('0800.2b01.0203'), ('0800-2b01-0203'), ('08002b010203'), ('08002b01020'), (' 08:00:2b:01:02:03 '), ('08: 00:2b:01:02:03'), ('08 :00:2b:01:02:03'), ('108:00:2b:01:02:03'), ('-1:00:2b:01:02:03'), ('+1:0x1:2b:01:02:03'), ('08:00-2b:01:02:03'), ('0800:2b01:0203'), ('08 00 2b 01 02 03'), ('')) v(s), pg_input_error_info(s, 'macaddr') e;
--: s text|case macaddr|message text|detail text|sql_error_code text
--> 8:0:2b:1:2:3|08:00:2b:01:02:03|NULL|NULL|NULL
--> 08002b:010203|08:00:2b:01:02:03|NULL|NULL|NULL
--> 08002b-010203|08:00:2b:01:02:03|NULL|NULL|NULL
--> 0800.2b01.0203|08:00:2b:01:02:03|NULL|NULL|NULL
--> 0800-2b01-0203|08:00:2b:01:02:03|NULL|NULL|NULL
--> 08002b010203|08:00:2b:01:02:03|NULL|NULL|NULL
--> 08002b01020|08:00:2b:01:02:00|NULL|NULL|NULL
-->  08:00:2b:01:02:03 |08:00:2b:01:02:03|NULL|NULL|NULL
--> 08: 00:2b:01:02:03|08:00:2b:01:02:03|NULL|NULL|NULL
--> 08 :00:2b:01:02:03|NULL|invalid input syntax for type macaddr: "08 :00:2b:01:02:03"|NULL|22P02
--> 108:00:2b:01:02:03|NULL|invalid octet value in "macaddr" value: "108:00:2b:01:02:03"|NULL|22003
--> -1:00:2b:01:02:03|NULL|invalid octet value in "macaddr" value: "-1:00:2b:01:02:03"|NULL|22003
--> +1:0x1:2b:01:02:03|01:01:2b:01:02:03|NULL|NULL|NULL
--> 08:00-2b:01:02:03|NULL|invalid input syntax for type macaddr: "08:00-2b:01:02:03"|NULL|22P02
--> 0800:2b01:0203|NULL|invalid input syntax for type macaddr: "0800:2b01:0203"|NULL|22P02
--> 08 00 2b 01 02 03|08:00:2b:01:02:03|NULL|NULL|NULL
--> |NULL|invalid input syntax for type macaddr: ""|NULL|22P02
select s, case when pg_input_is_valid(s, 'macaddr8') then s::macaddr8 end, e.message, e.detail, e.sql_error_code
  from (values ('08:00:2b:01:02:03'), ('08002b0102030405'), ('08:002b:01:0203'), ('08:00-2b:01:02:03'), (' 08.00.2b.01.02.03.04.05 '), ('08:00:2b:01:02:03:'), ('08:00:2b:01:02:03:04'), ('8:0:2b:1:2:3'), ('08002b0102030'), ('08002b010203 x'), ('08::00:2b:01:02:03'), ('08:00:2b:01:02:03:04:05:06')) v(s), pg_input_error_info(s, 'macaddr8') e;
--: s text|case macaddr8|message text|detail text|sql_error_code text
--> 08:00:2b:01:02:03|08:00:2b:ff:fe:01:02:03|NULL|NULL|NULL
--> 08002b0102030405|08:00:2b:01:02:03:04:05|NULL|NULL|NULL
--> 08:002b:01:0203|08:00:2b:ff:fe:01:02:03|NULL|NULL|NULL
--> 08:00-2b:01:02:03|NULL|invalid input syntax for type macaddr8: "08:00-2b:01:02:03"|NULL|22P02
-->  08.00.2b.01.02.03.04.05 |08:00:2b:01:02:03:04:05|NULL|NULL|NULL
--> 08:00:2b:01:02:03:|08:00:2b:ff:fe:01:02:03|NULL|NULL|NULL
--> 08:00:2b:01:02:03:04|NULL|invalid input syntax for type macaddr8: "08:00:2b:01:02:03:04"|NULL|22P02
--> 8:0:2b:1:2:3|NULL|invalid input syntax for type macaddr8: "8:0:2b:1:2:3"|NULL|22P02
--> 08002b0102030|08:00:2b:ff:fe:01:02:03|NULL|NULL|NULL
--> 08002b010203 x|NULL|invalid input syntax for type macaddr8: "08002b010203 x"|NULL|22P02
--> 08::00:2b:01:02:03|NULL|invalid input syntax for type macaddr8: "08::00:2b:01:02:03"|NULL|22P02
--> 08:00:2b:01:02:03:04:05:06|NULL|invalid input syntax for type macaddr8: "08:00:2b:01:02:03:04:05:06"|NULL|22P02
select n, abbrev(n) from unnest('{0/0,10/7,10.128/9,10/32,10/24,::/0,::/16,::/128,::1,1::/16,1::/48,1:2::/32,1:2::/48,1:0:3::/48,1:0:0:4::/96,1:0:0:4::/112,
  ::ffff:1.2.3.4,::ffff:1.2.3.0/120,::ffff:0:0/96,::ffff:1.0.0.0/104,::1.2.3.0/120,::2,::101,0:1::/32,1:2:3:4:5:6:7:0}'::cidr[]) n;
--: n cidr|abbrev text
--> 0.0.0.0/0|0/0
--> 10.0.0.0/7|10/7
--> 10.128.0.0/9|10.128/9
--> 10.0.0.0/32|10.0.0.0/32
--> 10.0.0.0/24|10.0.0/24
--> ::/0|::/0
--> ::/16|::/16
--> ::/128|::/128
--> ::1/128|::1/128
--> 1::/16|1::/16
--> 1::/48|1::/48
--> 1:2::/32|1:2/32
--> 1:2::/48|1:2::/48
--> 1:0:3::/48|1::3/48
--> 1:0:0:4::/96|1::4:0:0/96
--> 1:0:0:4::/112|1:0:0:4::/112
--> ::ffff:1.2.3.4/128|::ffff:1.2.3.4/128
--> ::ffff:1.2.3.0/120|::ffff:1.2.3/120
--> ::ffff:0.0.0.0/96|::ffff/96
--> ::ffff:1.0.0.0/104|::ffff:1.0/104
--> ::1.2.3.0/120|::1.2.3/120
--> ::2/128|::2/128
--> ::101/128|::101/128
--> 0:1::/32|::1/32
--> 1:2:3:4:5:6:7:0/128|1:2:3:4:5:6:7::/128
create table visit (ip inet primary key, net cidr);
--= CREATE TABLE
insert into visit (ip) values ('10.1.2.3'), ('10.1.2.3/8'), ('10.0.0.0/8'), ('10.0.0.0/16'), ('10.1.2.3/16'), ('9.255.255.255'), ('0.0.0.0/0'),
  ('192.168.1.226/24'), ('::/0'), ('::ffff:10.1.2.3'), ('::ffff:10.1.2.3/104'), ('2001:db8::1/32'), ('::1.2.3.4/100');
--= INSERT 0 13
insert into visit values ('10.1.2.3/32');
--! 23505 duplicate key value violates unique constraint "visit_pkey"
update visit set net = ip;
--= UPDATE 13
create index on visit using gist (net inet_ops);
--= CREATE INDEX
create index on visit (net cidr_ops);
--= CREATE INDEX
vacuum visit;
--= VACUUM
--@ restart
select ip, net, ip::text as t, host(ip), abbrev(ip), family(ip), masklen(ip), broadcast(ip), netmask(ip), hostmask(ip), network(ip), ~ip, ip + 1
  from visit order by ip;
--: ip inet|net cidr|t text|host text|abbrev text|family int4|masklen int4|broadcast inet|netmask inet|hostmask inet|network cidr|?column? inet|?column? inet
--> 0.0.0.0/0|0.0.0.0/0|0.0.0.0/0|0.0.0.0|0.0.0.0/0|4|0|255.255.255.255/0|0.0.0.0|255.255.255.255|0.0.0.0/0|255.255.255.255/0|0.0.0.1/0
--> 9.255.255.255|9.255.255.255/32|9.255.255.255/32|9.255.255.255|9.255.255.255|4|32|9.255.255.255|255.255.255.255|0.0.0.0|9.255.255.255/32|246.0.0.0|10.0.0.0
--> 10.0.0.0/8|10.0.0.0/8|10.0.0.0/8|10.0.0.0|10.0.0.0/8|4|8|10.255.255.255/8|255.0.0.0|0.255.255.255|10.0.0.0/8|245.255.255.255/8|10.0.0.1/8
--> 10.1.2.3/8|10.0.0.0/8|10.1.2.3/8|10.1.2.3|10.1.2.3/8|4|8|10.255.255.255/8|255.0.0.0|0.255.255.255|10.0.0.0/8|245.254.253.252/8|10.1.2.4/8
--> 10.0.0.0/16|10.0.0.0/16|10.0.0.0/16|10.0.0.0|10.0.0.0/16|4|16|10.0.255.255/16|255.255.0.0|0.0.255.255|10.0.0.0/16|245.255.255.255/16|10.0.0.1/16
--> 10.1.2.3/16|10.1.0.0/16|10.1.2.3/16|10.1.2.3|10.1.2.3/16|4|16|10.1.255.255/16|255.255.0.0|0.0.255.255|10.1.0.0/16|245.254.253.252/16|10.1.2.4/16
--> 10.1.2.3|10.1.2.3/32|10.1.2.3/32|10.1.2.3|10.1.2.3|4|32|10.1.2.3|255.255.255.255|0.0.0.0|10.1.2.3/32|245.254.253.252|10.1.2.4
--> 192.168.1.226/24|192.168.1.0/24|192.168.1.226/24|192.168.1.226|192.168.1.226/24|4|24|192.168.1.255/24|255.255.255.0|0.0.0.255|192.168.1.0/24|63.87.254.29/24|192.168.1.227/24
--> ::/0|::/0|::/0|::|::/0|6|0|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff/0|::|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff|::/0|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff/0|::1/0
--> ::1.2.3.4/100|::/100|::1.2.3.4/100|::1.2.3.4|::1.2.3.4/100|6|100|::15.255.255.255/100|ffff:ffff:ffff:ffff:ffff:ffff:f000:0|::15.255.255.255|::/100|ffff:ffff:ffff:ffff:ffff:ffff:fefd:fcfb/100|::1.2.3.5/100
--> ::ffff:10.1.2.3/104|::ffff:10.0.0.0/104|::ffff:10.1.2.3/104|::ffff:10.1.2.3|::ffff:10.1.2.3/104|6|104|::ffff:10.255.255.255/104|ffff:ffff:ffff:ffff:ffff:ffff:ff00:0|::0.255.255.255|::ffff:10.0.0.0/104|ffff:ffff:ffff:ffff:ffff:0:f5fe:fdfc/104|::ffff:10.1.2.4/104
--> ::ffff:10.1.2.3|::ffff:10.1.2.3/128|::ffff:10.1.2.3/128|::ffff:10.1.2.3|::ffff:10.1.2.3|6|128|::ffff:10.1.2.3|ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff|::|::ffff:10.1.2.3/128|ffff:ffff:ffff:ffff:ffff:0:f5fe:fdfc|::ffff:10.1.2.4
--> 2001:db8::1/32|2001:db8::/32|2001:db8::1/32|2001:db8::1|2001:db8::1/32|6|32|2001:db8:ffff:ffff:ffff:ffff:ffff:ffff/32|ffff:ffff::|::ffff:ffff:ffff:ffff:ffff:ffff|2001:db8::/32|dffe:f247:ffff:ffff:ffff:ffff:ffff:fffe/32|2001:db8::2/32
select a.ip, count(*) filter (where a.ip << b.ip), count(*) filter (where a.ip <<= b.net), count(*) filter (where a.ip >> b.ip),
  count(*) filter (where a.ip && b.ip), count(*) filter (where a.ip = b.net) from visit a, visit b group by 1 order by 1 desc;
--: ip inet|count int8|count int8|count int8|count int8|count int8
--> 2001:db8::1/32|1|2|0|2|0
--> ::ffff:10.1.2.3|2|3|0|3|1
--> ::ffff:10.1.2.3/104|1|2|1|3|0
--> ::1.2.3.4/100|1|2|0|2|0
--> ::/0|0|1|4|5|1
--> 192.168.1.226/24|1|2|0|2|0
--> 10.1.2.3|4|5|0|5|1
--> 10.1.2.3/16|3|4|1|5|0
--> 10.0.0.0/16|3|4|0|4|1
--> 10.1.2.3/8|1|3|3|6|0
--> 10.0.0.0/8|1|3|3|6|2
--> 9.255.255.255|1|2|0|2|1
--> 0.0.0.0/0|0|1|7|8|1
select net, count(*), min(ip), max(ip) from visit group by net order by net;
--: net cidr|count int8|min inet|max inet
--> 0.0.0.0/0|1|0.0.0.0/0|0.0.0.0/0
--> 9.255.255.255/32|1|9.255.255.255|9.255.255.255
--> 10.0.0.0/8|2|10.0.0.0/8|10.1.2.3/8
--> 10.0.0.0/16|1|10.0.0.0/16|10.0.0.0/16
--> 10.1.0.0/16|1|10.1.2.3/16|10.1.2.3/16
--> 10.1.2.3/32|1|10.1.2.3|10.1.2.3
--> 192.168.1.0/24|1|192.168.1.226/24|192.168.1.226/24
--> ::/0|1|::/0|::/0
--> ::/100|1|::1.2.3.4/100|::1.2.3.4/100
--> ::ffff:10.0.0.0/104|1|::ffff:10.1.2.3/104|::ffff:10.1.2.3/104
--> ::ffff:10.1.2.3/128|1|::ffff:10.1.2.3|::ffff:10.1.2.3
--> 2001:db8::/32|1|2001:db8::1/32|2001:db8::1/32
select a.ip, b.ip from visit a join visit b on a.ip = b.net order by 1, 2;
--: ip inet|ip inet
--> 0.0.0.0/0|0.0.0.0/0
--> 9.255.255.255|9.255.255.255
--> 10.0.0.0/8|10.0.0.0/8
--> 10.0.0.0/8|10.1.2.3/8
--> 10.0.0.0/16|10.0.0.0/16
--> 10.1.2.3|10.1.2.3
--> ::/0|::/0
--> ::ffff:10.1.2.3|::ffff:10.1.2.3
select ip from visit where ip between '10.0.0.0/8' and '10.1.2.3' order by 1;
--: ip inet
--> 10.0.0.0/8
--> 10.1.2.3/8
--> 10.0.0.0/16
--> 10.1.2.3/16
--> 10.1.2.3
select ip from visit where net = '10/8'::cidr or net in ('0/0'::cidr, '::/0') order by 1;
--: ip inet
--> 0.0.0.0/0
--> 10.0.0.0/8
--> 10.1.2.3/8
--> ::/0
select to_json(v), array[ip, net], inet_send(ip), cidr_send(net) from visit v where ip << '192.168.0.0/16';
--: to_json json|array _inet|inet_send bytea|cidr_send bytea
--> {"ip":"192.168.1.226/24","net":"192.168.1.0/24"}|{192.168.1.226/24,192.168.1.0/24}|\\x02180004c0a801e2|\\x02180104c0a80100
select inet_merge('192.168.1.5/24', '192.168.2.5/24'), set_masklen('10.1.2.3'::cidr, 8), set_masklen('10.1.2.3/8'::inet, -1), text('1.2.3.4'::inet), cidr('1.2.3.4/8'::inet);
--: inet_merge cidr|set_masklen cidr|set_masklen inet|text text|cidr cidr
--> 192.168.0.0/22|10.0.0.0/8|10.1.2.3|1.2.3.4/32|1.0.0.0/8
select inet_merge('::1', '1.1.1.1');
--! 22023 cannot merge addresses from different families
select '255.255.255.255'::inet + 1;
--! 22003 result is out of range
select '::1'::inet - 2;
--! 22003 result is out of range
select '::1'::inet - '1::'::inet;
--! 22003 result is out of range
select '::1'::inet - '::2'::inet, '1::'::inet - 1, '1.1.1.1/8'::inet & '3.3.3.3/9';
--: ?column? int8|?column? inet|?column? inet
--> -1|0:ffff:ffff:ffff:ffff:ffff:ffff:ffff|1.1.1.1/9
select '::1'::inet | '1.1.1.1';
--! 22023 cannot OR inet values of different sizes
create table card (a macaddr primary key, b macaddr8);
--= CREATE TABLE
insert into card values ('08:00:2b:01:02:04', '08:00:2b:01:02:04'), ('ff-00-2B-01-02-03', 'ff00.2b01.0203.0405');
--= INSERT 0 2
select a, b, a::macaddr8 = b, trunc(a), trunc(b), ~a, a & '0f:0f:0f:0f:0f:0f', macaddr8_set7bit(b), array[a] from card order by b desc;
--: a macaddr|b macaddr8|?column? bool|trunc macaddr|trunc macaddr8|?column? macaddr|?column? macaddr|macaddr8_set7bit macaddr8|array _macaddr
--> ff:00:2b:01:02:03|ff:00:2b:01:02:03:04:05|f|ff:00:2b:00:00:00|ff:00:2b:00:00:00:00:00|00:ff:d4:fe:fd:fc|0f:00:0b:01:02:03|ff:00:2b:01:02:03:04:05|{ff:00:2b:01:02:03}
--> 08:00:2b:01:02:04|08:00:2b:ff:fe:01:02:04|t|08:00:2b:00:00:00|08:00:2b:00:00:00:00:00|f7:ff:d4:fe:fd:fb|08:00:0b:01:02:04|0a:00:2b:ff:fe:01:02:04|{08:00:2b:01:02:04}
--@ details
select b::macaddr from card;
--! 22003 macaddr8 data out of range to convert to macaddr
--! hint: Only addresses that have FF and FE as values in the 4th and 5th bytes from the left, for example xx:xx:xx:ff:fe:xx:xx:xx, are eligible to be converted from macaddr8 to macaddr.
-- Rows go to the partitions that PostgreSQL chooses.
create table hashed (ip inet, mac macaddr) partition by hash (ip, mac);
--= CREATE TABLE
create table hashed0 partition of hashed for values with (modulus 3, remainder 0);
--= CREATE TABLE
create table hashed1 partition of hashed for values with (modulus 3, remainder 1);
--= CREATE TABLE
create table hashed2 partition of hashed for values with (modulus 3, remainder 2);
--= CREATE TABLE
insert into hashed select ip, a from visit left join card on masklen(ip) = 8;
--= INSERT 0 15
select tableoid::regclass::text, * from hashed order by 1, 2, 3;
--: tableoid text|ip inet|mac macaddr
--> hashed0|0.0.0.0/0|NULL
--> hashed0|9.255.255.255|NULL
--> hashed0|::ffff:10.1.2.3|NULL
--> hashed1|10.1.2.3/8|08:00:2b:01:02:04
--> hashed1|10.0.0.0/16|NULL
--> hashed1|10.1.2.3/16|NULL
--> hashed1|10.1.2.3|NULL
--> hashed1|::1.2.3.4/100|NULL
--> hashed1|2001:db8::1/32|NULL
--> hashed2|10.0.0.0/8|08:00:2b:01:02:04
--> hashed2|10.0.0.0/8|ff:00:2b:01:02:03
--> hashed2|10.1.2.3/8|ff:00:2b:01:02:03
--> hashed2|192.168.1.226/24|NULL
--> hashed2|::/0|NULL
--> hashed2|::ffff:10.1.2.3/104|NULL
-- The ends of the connection.
select client_addr is not distinct from inet_client_addr(), coalesce(client_port = inet_client_port(), true),
  coalesce(family(inet_server_addr()) = family(inet_client_addr()) and inet_server_port() <> inet_client_port(), true)
  from pg_stat_activity where pid = pg_backend_pid();
--: ?column? bool|coalesce bool|coalesce bool
--> t|t|t
select '1.2.3.4'::inet || 'x', quote_literal('1.2.3.4'::inet), concat('1.2.3.4'::inet), format('%L', '1.2.3.4'::inet);
--: ?column? text|quote_literal text|concat text|format text
--> 1.2.3.4/32x|'1.2.3.4/32'|1.2.3.4|'1.2.3.4'
