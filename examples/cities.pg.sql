--
-- PostgreSQL database dump
--

SET client_encoding = 'UTF8';
SELECT pg_catalog.set_config('search_path', '', false);

CREATE TABLE public.cities (
    name text NOT NULL,
    area polygon
);

ALTER TABLE public.cities OWNER TO ann;

CREATE TABLE public.capitals (
    state character(2)
)
INHERITS (public.cities);

COPY public.capitals (name, area, state) FROM stdin;
Albany	\N	NY
\.

COPY public.cities (name, area) FROM stdin;
Buffalo	((0,0),(1,0),(0,1))
Ithaca	\N
\.

--
-- PostgreSQL database dump complete
--
