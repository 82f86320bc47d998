-- What a partitioned table or a partition may not be.
create table plain (k int);
--= CREATE TABLE
create table l (k int, v int) partition by list (k);
--= CREATE TABLE
create table r (k int, v int) partition by range (k);
--= CREATE TABLE
create table h (k int) partition by hash (k);
--= CREATE TABLE
create table x partition of plain for values in (1);
--! 42P17 "plain" is not partitioned
create table x partition of l for values from (1) to (2);
--! 42P16 invalid bound specification for a list partition
create table x partition of l for values in ('a');
--! 22P02 invalid input syntax for type integer: "a"
create table x partition of l for values in (k);
--! 0A000 cannot use column reference in partition bound expression
create table x partition of l for values in (now());
--! 42804 specified value cannot be cast to type integer for column "k"
create table x partition of l (nope not null) for values in (1);
--! 42703 column "nope" does not exist
create table x partition of r for values from (2) to (2);
--! 42P17 empty range bound specified for partition "x"
create table x partition of r for values from (null) to (2);
--! 42P17 cannot specify NULL in range bound
create table x partition of r for values from (1, 2) to (3, 4);
--! 42P16 FROM must specify exactly one value per partitioning column
create table x partition of h default;
--! 42P16 a hash-partitioned table may not have a default partition
create table x partition of h for values with (modulus 2, remainder 2);
--! 42P16 remainder for hash partition must be less than modulus
create table h0 partition of h for values with (modulus 4, remainder 0);
--= CREATE TABLE
create table x partition of h for values with (modulus 6, remainder 1);
--! 42P17 every hash partition modulus must be a factor of the next larger modulus
create table x partition of h for values with (modulus 2, remainder 0);
--! 42P17 partition "x" would overlap partition "h0"
create temp table x partition of l for values in (1);
--! 42809 cannot create a temporary relation as partition of permanent relation "l"
create table x (a int, b int) partition by list (a, b);
--! 42P17 cannot use "list" partition strategy with more than one column
create table x (a int) partition by list (b);
--! 42703 column "b" named in partition key does not exist
create table x (a json) partition by list (a);
--! 42704 data type json has no default operator class for access method "btree"
create table x (a int) partition by list ((a + random()));
--! 42P17 functions in partition key expression must be marked IMMUTABLE
create table x (a int) partition by list ((1));
--! 42P17 cannot use constant expression as partition key
create table x (a int, b int generated always as (a) stored) partition by list (b);
--! 42P17 cannot use generated column in partition key
create table x (a int primary key, b int) partition by list (b);
--! 0A000 unique constraint on partitioned table must include all partitioning columns
create table x (a int unique) partition by list ((a + 1));
--! 0A000 unsupported UNIQUE constraint with partition key definition
create unique index on l (v);
--! 0A000 unique constraint on partitioned table must include all partitioning columns
