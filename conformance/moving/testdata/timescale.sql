--
-- PostgreSQL database dump
--
-- Written for the tests, in the shape of a dump of a database that uses TimescaleDB.

SET client_encoding = 'UTF8';
SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.metrics (ts timestamp with time zone NOT NULL, device integer, value double precision);
CREATE TABLE _timescaledb_internal._compressed_hypertable_2 ();
CREATE TABLE _timescaledb_internal._hyper_1_1_chunk (
    CONSTRAINT constraint_1 CHECK ((ts < '2024-01-04 00:00:00+00'::timestamp with time zone))
)
INHERITS (public.metrics);
ALTER TABLE _timescaledb_internal._hyper_1_1_chunk OWNER TO postgres;
CREATE TABLE _timescaledb_internal._hyper_1_2_chunk (
)
INHERITS (public.metrics);
CREATE TABLE _timescaledb_internal.compress_hyper_2_3_chunk (
    _ts_meta_count integer, device integer, ts _timescaledb_internal.compressed_data
)
WITH (toast_tuple_target='128');

COPY _timescaledb_catalog.hypertable (id, schema_name, table_name, compressed_hypertable_id) FROM stdin;
2	_timescaledb_internal	_compressed_hypertable_2	\N
1	public	metrics	2
\.

COPY _timescaledb_internal._hyper_1_1_chunk (ts, device, value) FROM stdin;
\.

COPY _timescaledb_internal._hyper_1_2_chunk (ts, device, value) FROM stdin;
2024-01-05 00:00:00+00	1	0.5
2024-01-06 00:00:00+00	2	\N
\.

COPY _timescaledb_internal.compress_hyper_2_3_chunk (_ts_meta_count, device, ts) FROM stdin;
1000	1	BAAAAr
17	2	BAAAAs
\.

COPY public.metrics (ts, device, value) FROM stdin;
\.

SELECT pg_catalog.setval('_timescaledb_catalog.chunk_id_seq', 3, true);
CREATE INDEX _hyper_1_1_chunk_metrics_ts_idx ON _timescaledb_internal._hyper_1_1_chunk USING btree (ts DESC);
CREATE INDEX metrics_ts_idx ON public.metrics USING btree (ts DESC);
CREATE TRIGGER ts_insert_blocker BEFORE INSERT ON public.metrics FOR EACH ROW EXECUTE FUNCTION _timescaledb_functions.insert_blocker();

--
-- PostgreSQL database dump complete
--
