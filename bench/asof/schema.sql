create table readings (
  ts timestamp not null, device int not null,
  temperature float8, humidity float8, pressure float8, vibration float8, battery float8,
  rssi smallint, energy bigint not null, state text not null, fault int);
create table events (id int not null, device int not null, ts timestamp not null);
create table clicks (id int not null, device int not null, ts timestamp not null);
