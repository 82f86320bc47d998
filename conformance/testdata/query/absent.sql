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
select ctid from t;
--! 0A000 the system column ctid is not supported
