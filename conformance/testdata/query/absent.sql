-- What PostgreSQL has and qserver lacks is not supported, which is not the same as misspelled.
create table t (a int);
--= CREATE TABLE
select nonesuch(1);
--! 42883 function nonesuch(integer) does not exist
select t.width from t;
--! 42703 column t.width does not exist
--@@ spec
select xmlagg(null) from t;
--! 0A000 function xmlagg is not supported
select xmlelement(name a);
--! 0A000 XML is not supported
select xmax from t;
--! 0A000 the system column xmax here is not supported
insert into t values (1) returning ctid;
--! 0A000 the system column ctid here is not supported
set standard_conforming_strings = off;
select 'a\nb';
--! 0A000 a backslash in a string with standard_conforming_strings off is not supported
reset standard_conforming_strings;
