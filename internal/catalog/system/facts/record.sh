#!/bin/sh
# Records the names, types and OIDs that clients expect, from the PostgreSQL 17 that the PG* variables name.
set -eu
cd "$(dirname "$0")"
record() { psql -XAq -P footer=off -P null='\N' -v ON_ERROR_STOP=1 -o "$1.txt" -c "$2"; }

# A column is name:type:modifier, with ! for NOT NULL. A domain stands as its base type.
record relations "
  select c.oid, relnamespace, relname, relkind, reltype, relisshared, string_agg(
    concat(attname, ':', coalesce(nullif(typbasetype, 0), atttypid), ':' || nullif(typtypmod, -1), case when attnotnull then '!' end),
    ' ' order by attnum) as columns
  from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0 join pg_type t on t.oid = atttypid
  where c.oid < 16384 and relkind in ('r', 'v') group by c.oid order by 1"
record pg_type "
  select oid, typname, typlen, typbyval, typtype, typcategory, typispreferred, typsubscript::oid, typelem, typarray,
    typinput::oid, typoutput::oid, typreceive::oid, typsend::oid, typmodin::oid, typmodout::oid, typanalyze::oid,
    typalign, typstorage, typcollation
  from pg_type where oid < 10000 and typtype in ('b', 'p', 'r', 'm') order by 1"
record pg_range "
  select rngtypid, rngsubtype, rngmultitypid, rngcollation, rngsubopc, rngcanonical::oid, rngsubdiff::oid
  from pg_range where rngtypid < 16384 order by 1"
record pg_proc "select oid, proname, proargtypes, prorettype from pg_proc where pronamespace = 11 and oid < 16384 order by 1"
record pg_operator "
  select oid, oprname, oprleft, oprright, oprcom, oprnegate, oprcode::oid, oprrest::oid, oprjoin::oid
  from pg_operator where oid < 16384 order by 1"
record pg_cast "select * from pg_cast where oid < 16384 order by 1"
record pg_opclass "
  select oid, opcmethod, opcname, opcnamespace, opcowner, opcfamily, opcintype, opcdefault, opckeytype
  from pg_opclass where oid < 16384 order by 1"
record pg_am "select oid, amname, amhandler::oid, amtype from pg_am where oid < 16384 order by 1"
record pg_opfamily "select oid, opfmethod, opfname, opfnamespace, opfowner from pg_opfamily where oid < 16384 order by 1"
record pg_language "
  select oid, lanname, lanowner, lanispl, lanpltrusted, lanplcallfoid, laninline, lanvalidator
  from pg_language where lanname <> 'c' order by 1"
record pg_aggregate "
  select aggfnoid::oid, aggkind, aggnumdirectargs, aggtransfn::oid, aggfinalfn::oid, aggcombinefn::oid, aggserialfn::oid,
    aggdeserialfn::oid, aggmtransfn::oid, aggminvtransfn::oid, aggmfinalfn::oid, aggfinalextra, aggmfinalextra, aggfinalmodify,
    aggmfinalmodify, aggsortop, aggtranstype, aggtransspace, aggmtranstype, aggmtransspace, agginitval, aggminitval
  from pg_aggregate where aggfnoid::oid < 16384 order by 1"
record pg_tablespace "select oid, spcname, spcowner from pg_tablespace where oid < 16384 order by 1"
record pg_ts_config "select * from pg_ts_config where cfgname in ('simple', 'english') order by 1"
record pg_ts_config_map "
  select * from pg_ts_config_map where mapcfg in ('simple'::regconfig, 'english'::regconfig) order by 1, 2"
record pg_ts_dict "select * from pg_ts_dict where dictname in ('simple', 'english_stem') order by 1"
record pg_ts_parser "
  select oid, prsname, prsnamespace, prsstart::oid, prstoken::oid, prsend::oid, prsheadline::oid, prslextype::oid
  from pg_ts_parser order by 1"
record pg_ts_template "
  select oid, tmplname, tmplnamespace, tmplinit::oid, tmpllexize::oid
  from pg_ts_template where tmplname in ('simple', 'snowball') order by 1"
