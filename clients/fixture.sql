-- What the pgx, psycopg2, asyncpg and node-postgres probes find in their database.
CREATE TYPE mood AS ENUM ('calm', 'busy');
CREATE TABLE numbers AS SELECT n FROM generate_series(1, 250) n;
CREATE TABLE copied (id int, note text);
