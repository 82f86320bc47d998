create table readings (ts timestamp not null, device text not null, temp float8, humidity float8);
create table shipped (id bigint not null, weight int not null);
create table billed (id bigint not null, cents int not null);
create table events (id int not null, body text not null);
