-- Django's GenericIPAddressField needs it.
create table visit (ip inet);
--= CREATE TABLE
insert into visit values ('192.0.2.1');
--= INSERT 0 1
select host(ip) from visit;
--: host text
--> 192.0.2.1
