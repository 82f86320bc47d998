-- Sequelize's sync() sends this for a model with an ENUM.
do 'begin create type phase as enum (''idle'', ''busy''); exception when duplicate_object then null; end';
--= DO
select enum_range(null::phase);
--: enum_range user-defined
--> {idle,busy}
