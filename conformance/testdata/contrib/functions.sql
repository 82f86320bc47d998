create extension "uuid-ossp";
--= CREATE EXTENSION
create table doc (id uuid primary key default uuid_generate_v4());
--= CREATE TABLE
insert into doc default values;
--= INSERT 0 1
select uuid_extract_version(id) from doc;
--: uuid_extract_version int2
--> 4
select pg_get_expr(adbin, adrelid) from pg_attrdef;
--: pg_get_expr text
--> uuid_generate_v4()
select uuid_generate_v3(uuid_ns_dns(), 'www.widgets.com'), uuid_generate_v5(uuid_ns_url(), 'é'), uuid_ns_oid(), uuid_ns_x500();
--: uuid_generate_v3 uuid|uuid_generate_v5 uuid|uuid_ns_oid uuid|uuid_ns_x500 uuid
--> 3d813cbb-47fb-32ba-91df-831e1593ac29|10e1d6de-dc68-53f0-883a-30ec870dd739|6ba7b812-9dad-11d1-80b4-00c04fd430c8|6ba7b814-9dad-11d1-80b4-00c04fd430c8
select count(distinct u), min(uuid_extract_version(u)), bool_and(abs(extract(epoch from uuid_extract_timestamp(u) - now())) < 600)
  from (select unnest(array[uuid_generate_v1(), uuid_generate_v1mc()]) u from generate_series(1, 5000)) v;
--: count int8|min int2|bool_and bool
--> 10000|1|t
-- The node has the multicast bit, which no machine's address has.
--@ spec
select get_byte(uuid_send(uuid_generate_v1()), 10) & 1;
--> 1
drop extension "uuid-ossp";
--! 2BP01 cannot drop extension uuid-ossp because other objects depend on it
create extension pgcrypto;
--= CREATE EXTENSION
select a, digest('é', a), hmac('data', 'key', a)
  from unnest('{md5,sha1,SHA224,sha256,sha384,sha512,sha-256,sha3-256}'::text[]) a;
--: a text|digest bytea|hmac bytea
--> md5|\\x66ddcd97cfdeabb2f6fb8a999b4bc76f|\\x9d5c73ef85594d34ec4438b7c97e51d8
--> sha1|\\xbf15be717ac1b080b4f1c456692825891ff5073d|\\x104152c5bfdca07bc633eebd46199f0255c9f49d
--> SHA224|\\x33dd9448e5538d16ddc6df32dd7f16240cac6cb5238c1c22cb33ae66|\\x19424d4210e50d7a4521b5f0d54b4b0cff3060deddccfd894fda5b3b
--> sha256|\\x4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c|\\x5031fe3d989c6d1537a013fa6e739da23463fdaec3b70137d828e36ace221bd0
--> sha384|\\x41a2ddb34dca0b400fa9b73a368307acbed758e85ce50527d1655a263a10e20eefa18f8116767a128877a97c11160a26|\\xc5f97ad9fd1020c174d7dc02cf83c4c1bf15ee20ec555b690ad58e62da8a00ee44ccdb65cb8c80acfd127ebee568958a
--> sha512|\\x9e2ad28633f24451bd4f3c1cb20586a21a44c3aeedbdc01b9cc8fa72917ea7bd689c82b8bf1fef89b911cf8cc46fa2c1ccc10087b2094fd4d3350ecd88526a2c|\\x3c5953a18f7303ec653ba170ae334fafa08e3846f2efe317b87efce82376253cb52a8c31ddcde5a3a2eee183c2b34cb91f85e64ddbc325f7692b199473579c58
--> sha-256|\\x4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c|\\x5031fe3d989c6d1537a013fa6e739da23463fdaec3b70137d828e36ace221bd0
--> sha3-256|\\x9e9bf67e95b10ed4ce3fa9481ac0158a0e71ad67bf7904855258f161fb9dd648|\\xb102a8999ec7667682d13c250db75c1fe88632bc807d915ecb7599375c2a393a
select digest('a', 'Nonesuch');
--! 22023 Cannot use "nonesuch": No such hash algorithm
select length(gen_random_bytes(1024)), gen_random_bytes(16) = gen_random_bytes(16);
--: length int4|?column? bool
--> 1024|f
select gen_random_bytes(1025);
--! 39000 Length not in range
select crypt(p, s) from unnest(array['', 'a', 'é', repeat('long', 30)]) p,
  unnest(array['$2a$04$abcdefghijklmnopqrstuv', '$1$', '$1$abc', '$1$abcdefghijk$z']) s;
--: crypt text
--> $2a$04$abcdefghijklmnopqrstuubyCG3zY1GIXMyxfivm.ClDiInHzxjiq
--> $1$$qRPK7m23GJusamGpoGLby/
--> $1$abc$Or2rbeUYTvt12aiVzMuS/.
--> $1$abcdefgh$M55TzYaaccxVGbptZWaxX/
--> $2a$04$abcdefghijklmnopqrstuuMFdJu9yVgmagVAIC24fOZkaFqd3s9JC
--> $1$$Ij31LCAysPM23KuPlm1wA/
--> $1$abc$uAXS.Zj1ZDNcW9iX1TVH2/
--> $1$abcdefgh$jUYc1Xi7pkozuzWQ0Dft71
--> $2a$04$abcdefghijklmnopqrstuuhLs2FTTXh4aTzDmos5X8XImgHYf5TbO
--> $1$$sS9K994vo4KE425bPL5Av0
--> $1$abc$VLqgW9A6OVusH6CzRCb5M.
--> $1$abcdefgh$CTFp3Fa/Fi9ELV/HsoA3p/
--> $2a$04$abcdefghijklmnopqrstuuS15WlU3eMoG5V.XB84y9DwE.wEx.Dr.
--> $1$$xEjTY/AeUYj3HNFXVo/Is.
--> $1$abc$8XkLGPyuYzPCxbkuIdMqY.
--> $1$abcdefgh$N53GiDJf9saRr5mSuY5SC/
select crypt('secret', h) = h, crypt('wrong', h) = h, left(h, 3), length(h)
  from (select crypt('secret', s) h from unnest(array[gen_salt('bf'), gen_salt('BF', 4), gen_salt('md5')]) s offset 0) v;
--: ?column? bool|?column? bool|left text|length int4
--> t|f|$2a|60
--> t|f|$2a|60
--> t|f|$1$|34
select crypt('a', '$2a$04$abc');
--! 22023 invalid salt
select crypt('a', '$2a$03$abcdefghijklmnopqrstuv');
--! 22023 invalid salt
select crypt('a', '');
--! 22023 invalid salt
select gen_salt('bf', 3);
--! 22023 gen_salt: Incorrect number of rounds
select gen_salt('nonesuch');
--! 22023 gen_salt: Unknown salt algorithm
set statement_timeout = 50;
--= SET
--@ spec
select crypt('a', gen_salt('bf', 31));
--! 57014
reset statement_timeout;
--= RESET
--@ spec
select gen_salt('des');
--! 0A000
--@ spec
select pgp_sym_encrypt('a', 'b');
--! 0A000
create extension btree_gist;
--= CREATE EXTENSION
create table readings (device int, at timestamptz);
--= CREATE TABLE
create index on readings using gist (device, at);
--= CREATE INDEX
drop extension btree_gist;
--! 2BP01 cannot drop extension btree_gist because other objects depend on it
create index named on readings using gist (device gist_int4_ops);
--= CREATE INDEX
insert into readings values (1, '2024-01-01'), (7, '2024-03-01'), (12, 'infinity');
--= INSERT 0 3
select device, device <-> 8, at <-> '2024-02-01' from readings order by 2;
--: device int4|?column? int4|?column? interval
--> 7|1|29 days
--> 12|4|infinity
--> 1|7|31 days
select 2147483647 <-> -1;
--! 22003 integer out of range
drop extension btree_gist;
--! 2BP01 cannot drop extension btree_gist because other objects depend on it
create extension pg_trgm;
--= CREATE EXTENSION
select show_trgm('Cat, foo|bar'), show_trgm('é 日本語'), show_trgm('');
--: show_trgm _text|show_trgm _text|show_trgm _text
--> {"  b","  c","  f"," ba"," ca"," fo","ar ","at ",bar,cat,foo,"oo "}|{0x8194c0,0x836e53,0xe69b54,0xe82c48,0x1dc363,0x1e22e9}|{}
select similarity('word', 'two words'), word_similarity('word', 'two words'), strict_word_similarity('word', 'two words');
--: similarity float4|word_similarity float4|strict_word_similarity float4
--> 0.36363637|0.8|0.5714286
create table words (w varchar(20));
--= CREATE TABLE
create index on words using gin (w public.gin_trgm_ops);
--= CREATE INDEX
create index on words using gist (w gist_trgm_ops(siglen = 32));
--= CREATE INDEX
insert into words values ('word'), ('two words'), ('sword'), ('other'), (null);
--= INSERT 0 5
select w, w <-> 'word', 'word' <<-> w, w <->>> 'word' from words where w operator(public.%) 'word' order by 2;
--: w varchar|?column? float4|?column? float4|?column? float4
--> word|0|0|0
--> sword|0.625|0.39999998|0.625
--> two words|0.6363636|0.19999999|0.4285714
set pg_trgm.similarity_threshold = 0.37;
--= SET
select w, show_limit() from words where w % 'word';
--: w varchar|show_limit float4
--> word|0.37
--> sword|0.37
select set_limit(0.9);
--: set_limit float4
--> 0.9
show pg_trgm.similarity_threshold;
--: pg_trgm.similarity_threshold text
--> 0.9
--= SHOW
select set_limit(2);
--! 22023 2 is outside the valid range for parameter "pg_trgm.similarity_threshold" (0 .. 1)
set pg_trgm.word_similarity_threshold = 0.9;
--= SET
select w, 'word' <% w, w %>> 'word' from words;
--: w varchar|?column? bool|?column? bool
--> word|t|t
--> two words|f|t
--> sword|f|f
--> other|f|f
--> NULL|NULL|NULL
select name, setting from pg_settings where name like 'pg_trgm%';
--: name text|setting text
--> pg_trgm.similarity_threshold|0.9
--> pg_trgm.strict_word_similarity_threshold|0.5
--> pg_trgm.word_similarity_threshold|0.9
drop extension pg_trgm;
--! 2BP01 cannot drop extension pg_trgm because other objects depend on it
