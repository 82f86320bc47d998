#!/usr/bin/env python3
"""Acceptance probe: psqlODBC through pyodbc (catalog functions, parameters, cursors)."""
from datetime import date, datetime, time
from decimal import Decimal

import pyodbc

from harness import DATABASE, HOST, PORT, USER, cancelling, check, main, same

S = "probe_odbc"


def connect(options="", autocommit=True):
    return pyodbc.connect(f"Driver={{PostgreSQL Unicode}};Server={HOST};Port={PORT};Uid={USER};Database={DATABASE};"
                          f"CommLog=0;BoolsAsChar=0;{options}", autocommit=autocommit)


def run(fn):
    fn(connect().cursor())


def rows(cur, sql, *args):
    return [tuple(r) for r in cur.execute(sql, *args)]


def sqlstate(cur, sql):
    try:
        cur.execute(sql)
    except pyodbc.Error as e:
        return e.args[0]


def drop(cur):
    cur.execute(f"DROP SCHEMA IF EXISTS {S} CASCADE")


def round_trip(cur, table):
    values = (-2, 70000, 2**40, 1.5, 0.1, Decimal("12.340"), True, "it's é", b"\0\xff", date(2024, 2, 29),
              time(1, 2, 3), datetime(2024, 2, 29, 1, 2, 3, 456000), None)
    cur.execute(f"""CREATE TABLE {S}.{table} (a int2, b int4, c int8, d float4, e float8, f numeric(8,3), g bool,
                    h text, i bytea, j date, k time, l timestamp, m varchar(5))""")
    cur.execute(f"INSERT INTO {S}.{table} VALUES ({', '.join('?' * len(values))})", values)
    same(rows(cur, f"SELECT * FROM {S}.{table}"), [values])


@check
def setup(cur):
    drop(cur)
    cur.execute(f"CREATE SCHEMA {S}")
    cur.execute(f"CREATE TABLE {S}.sales (id int NOT NULL, region varchar(10), amount numeric(10,2), day date)")
    cur.execute(f"INSERT INTO {S}.sales VALUES (1, 'east', 10.5, '2024-01-15'), (2, 'west', 20, '2024-02-01')")


@check
def get_info(cur):
    same([cur.connection.getinfo(k) for k in (pyodbc.SQL_DBMS_NAME, pyodbc.SQL_MAX_IDENTIFIER_LEN)], ["PostgreSQL", 63])


@check
def sql_tables(cur):
    same([tuple(r)[:4] for r in cur.tables(schema=S, table="sal%")], [(DATABASE, S, "sales", "TABLE")])


@check
def sql_tables_views(cur):
    cur.execute(f"CREATE VIEW {S}.east AS SELECT id FROM {S}.sales WHERE region = 'east'")
    same([r.table_name for r in cur.tables(schema=S, tableType="VIEW")], ["east"])


@check
def sql_columns(cur):
    same([(r.column_name, r.type_name, r.column_size, r.nullable) for r in cur.columns(schema=S, table="sales")],
         [("id", "int4", 10, 0), ("region", "varchar", 10, 1), ("amount", "numeric", 10, 1), ("day", "date", 10, 1)])


@check
def sql_primary_keys(cur):
    cur.execute(f"CREATE TABLE {S}.keyed (a int, b int, PRIMARY KEY (b, a))")
    same([tuple(r)[3:] for r in cur.primaryKeys("keyed", schema=S)], [("b", 1, "keyed_pkey"), ("a", 2, "keyed_pkey")])


@check
def sql_foreign_keys(cur):
    cur.execute(f"CREATE TABLE {S}.parent (id int PRIMARY KEY)")
    cur.execute(f"CREATE TABLE {S}.child (parent_id int REFERENCES {S}.parent)")
    same([(r[2], r[3], r[7]) for r in cur.foreignKeys(foreignTable="child", foreignSchema=S)],
         [("parent", "id", "parent_id")])


@check
def sql_statistics(cur):
    cur.execute(f"CREATE TABLE {S}.indexed (a int, b int)")
    cur.execute(f"CREATE UNIQUE INDEX indexed_ba ON {S}.indexed (b, a)")
    same([(r.index_name, r.non_unique, r.column_name) for r in cur.statistics("indexed", schema=S)],
         [("indexed_ba", 0, "b"), ("indexed_ba", 0, "a")])


@check
def sql_special_columns(cur):
    same([r[1] for r in cur.rowVerColumns("sales", schema=S)], ["xmin"])


@check
def describe_result(cur):
    cur.execute(f"SELECT id, region, amount FROM {S}.sales WHERE 1 = 0")
    same([(d[0], d[1], d[4], d[5], d[6]) for d in cur.description],
         [("id", int, 10, 0, False), ("region", str, 10, 0, True), ("amount", Decimal, 10, 2, True)])


@check
def types_server_prepared(cur):
    round_trip(cur, "prepared")


@check
def types_client_interpolated(cur):
    round_trip(connect("UseServerSidePrepare=0").cursor(), "interpolated")


@check
def escape_syntax(cur):
    same(rows(cur, f"SELECT {{fn UCASE(region)}}, {{fn MONTH(day)}} FROM {S}.sales WHERE day > {{d '2024-01-31'}}"),
         [("WEST", 2)])


@check
def parameter_arrays(cur):
    cur.execute(f"CREATE TABLE {S}.bulk (id int, name varchar(10))")
    cur.fast_executemany = True
    cur.executemany(f"INSERT INTO {S}.bulk VALUES (?, ?)", [(i, f"n{i}") for i in range(200)])
    same(rows(cur, f"SELECT sum(id), max(name) FROM {S}.bulk"), [(19900, "n99")])
    same(cur.execute(f"DELETE FROM {S}.bulk WHERE id < ?", 10).rowcount, 10)


@check
def declare_fetch(cur):
    cur = connect("UseDeclareFetch=1;Fetch=30").cursor()
    same(rows(cur, "SELECT g FROM generate_series(1, 100) g WHERE g > ?", 5), [(i,) for i in range(6, 101)])


@check
def declare_fetch_across_commit(cur):
    conn = connect("UseDeclareFetch=1;Fetch=10", autocommit=False)
    cur = conn.execute("SELECT g FROM generate_series(1, 50) g")
    same(cur.fetchone()[0], 1)
    same(rows(conn.cursor(), f"SELECT count(*) FROM {S}.sales"), [(2,)])
    conn.commit()
    same([r[0] for r in cur], list(range(2, 51)))


@check
def statement_level_rollback(cur):
    # The driver wraps each statement in a savepoint, so an error leaves the transaction usable.
    cur.execute(f"CREATE TABLE {S}.kept (id int)")
    tx = connect(autocommit=False).cursor()
    tx.execute(f"INSERT INTO {S}.kept VALUES (1)")
    same(sqlstate(tx, f"SELECT * FROM {S}.absent"), "42P01")
    tx.execute(f"INSERT INTO {S}.kept VALUES (?)", 2)
    tx.commit()
    same(rows(cur, f"SELECT id FROM {S}.kept ORDER BY id"), [(1,), (2,)])


@check
def multiple_result_sets(cur):
    same((rows(cur, "SELECT 1; SELECT 'two'"), cur.nextset(), cur.fetchone()[0]), ([(1,)], True, "two"))


@check
def temporary_tables(cur):
    cur.execute(f'SELECT id INTO TEMPORARY TABLE "#picked" FROM {S}.sales WHERE id = 2')
    same(rows(cur, f'SELECT region FROM {S}.sales JOIN "#picked" USING (id)'), [("west",)])
    same(sqlstate(connect().cursor(), 'SELECT * FROM "#picked"'), "42P01")


@check
def sql_cancel(cur):
    with cancelling(cur.cancel):
        same(sqlstate(cur, "SELECT pg_sleep(10)"), "57014")
    same(rows(cur, "SELECT 1"), [(1,)])


if __name__ == "__main__":
    main(run, drop)
