create table orders (
  id uuid not null, customer uuid not null, placed timestamp not null, email text not null, address text not null,
  status text not null, total numeric(10, 2) not null, items jsonb not null, note text);
create table page_views (
  ts timestamp not null, session uuid not null, url text not null, referrer text, agent text not null,
  properties jsonb not null, milliseconds int not null);
create table articles (id bigint not null, digest text not null, title text not null, body text not null);
