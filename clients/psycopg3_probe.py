#!/usr/bin/env python3
"""Acceptance probe: psycopg 3 (extended protocol, text and binary formats, pipelines)."""
import logging
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import psycopg
from psycopg.types import TypeInfo
from psycopg.types.json import Json, Jsonb

from harness import DATABASE, HOST, PORT, USER, cancelling, check, main, same

S = "probe_psycopg3"


TYPED = [
    ("int2", -2), ("int4", 70000), ("int8", 2**40), ("float4", 1.5), ("float8", 0.1),
    ("numeric", Decimal("-12345678901234567890.000120")), ("bool", True), ("text", "é\t\\'"), ("varchar", ""),
    ("bytea", b"\0\xff"), ("date", date(1999, 12, 31)), ("time", time(1, 2, 3, 4)),
    ("timestamp", datetime(1969, 7, 20, 20, 17, 40, 5)), ("timestamptz", datetime(2024, 2, 29, tzinfo=timezone.utc)),
    ("interval", timedelta(days=-1, seconds=5)), ("uuid", UUID(int=7)), ("int4[]", [1, None]),
    ("text[]", ["a,b", "NULL", None]),
]
TYPES, VALUES = zip(*TYPED)
COLUMNS = ", ".join(f"c{i} {t}" for i, t in enumerate(TYPES))


def run(fn):
    logging.disable(logging.WARNING)  # an aborted pipeline sometimes logs to stderr
    fn(psycopg.connect(host=HOST, port=PORT, user=USER, dbname=DATABASE, autocommit=True))


def rows(conn, sql, args=None, **options):
    return conn.execute(sql, args, **options).fetchall()


@contextmanager
def fails(sqlstate):
    try:
        yield
    except psycopg.Error as e:
        same(e.sqlstate, sqlstate)
    else:
        raise AssertionError(f"no error {sqlstate}")


def drop(conn):
    conn.execute(f"DROP SCHEMA IF EXISTS {S} CASCADE")


def round_trip(conn, table, placeholder, binary):
    conn.execute(f"CREATE TABLE {S}.{table} ({COLUMNS})")
    conn.execute(f"INSERT INTO {S}.{table} VALUES ({', '.join([placeholder] * len(VALUES))})", VALUES)
    same(rows(conn, f"SELECT * FROM {S}.{table}", binary=binary), [VALUES])


def copy_round_trip(conn, form):
    table, data = f"{S}.copy_{form}", [VALUES, (None,) * len(VALUES)]
    cur = conn.execute(f"CREATE TABLE {table} ({COLUMNS})")
    with cur.copy(f"COPY {table} FROM STDIN (FORMAT {form})") as copy:
        copy.set_types(TYPES)
        for row in data:
            copy.write_row(row)
    with cur.copy(f"COPY (SELECT * FROM {table} ORDER BY c0) TO STDOUT (FORMAT {form})") as copy:
        copy.set_types(TYPES)
        same(list(copy.rows()), data)


@check
def setup(conn):
    drop(conn)
    conn.execute(f"CREATE SCHEMA {S}")
    conn.execute(f"CREATE TABLE {S}.sales (id int, day date, amount numeric(10,2))")
    conn.execute(f"INSERT INTO {S}.sales VALUES (1, '2024-01-15', 10.5), (2, '2024-02-01', 20), (3, NULL, 4)")


@check
def types_text(conn):
    conn.execute("SET TIME ZONE 'Asia/Kolkata'")
    round_trip(conn, "as_text", "%t", False)


@check
def types_binary(conn):
    round_trip(conn, "as_binary", "%b", True)


@check
def json_and_jsonb(conn):
    doc = {"k": [1, None, "é"]}
    for binary in (False, True):
        same(rows(conn, "SELECT %b, %b", (Json(doc), Jsonb(doc)), binary=binary), [(doc, doc)])


@check
def untyped_parameters(conn):
    same(rows(conn, f"SELECT id, %s FROM {S}.sales WHERE day >= %s AND id = ANY(%s) LIMIT %s",
              ("x", "2024-02-01", [1, 2], 5)), [(2, "x")])


@check
def prepared_statement_eviction(conn):
    conn.prepare_threshold, conn.prepared_max = 0, 2
    for i in (1, 2, 3, 1, 2, 3):
        same(rows(conn, f"SELECT %s + {i}", (10,)), [(10 + i,)])


@check
def executemany_returning(conn):
    cur = conn.execute(f"CREATE TABLE {S}.many (id int)")
    cur.executemany(f"INSERT INTO {S}.many VALUES (%s) RETURNING id * 2", [(1,), (2,)], returning=True)
    same((cur.fetchone(), cur.nextset(), cur.fetchone()), ((2,), True, (4,)))


@check
def named_cursor_with_parameter(conn):
    with conn.transaction(), conn.cursor("stream", binary=True) as cur:
        cur.execute("SELECT g FROM generate_series(1, %s::int) g", (100,))
        same((cur.description[0].name, cur.fetchmany(2), len(cur.fetchall())), ("g", [(1,), (2,)], 98))


@check
def scrollable_cursor(conn):
    with conn.transaction(), conn.cursor("scroller", scrollable=True) as cur:
        cur.execute(f"SELECT id FROM {S}.sales ORDER BY id").fetchall()
        cur.scroll(1, mode="absolute")
        same(cur.fetchone(), (2,))


@check
def single_row_stream(conn):
    same(sum(r[0] for r in conn.cursor().stream("SELECT generate_series(1, 1000)")), 500500)


@check
def copy_text(conn):
    copy_round_trip(conn, "text")


@check
def copy_binary(conn):
    copy_round_trip(conn, "binary")


@check
def copy_csv(conn):
    data = b'1,"a""b"\n2,\n3,""\n'
    cur = conn.execute(f"CREATE TABLE {S}.copy_csv (id int, note text)")
    with cur.copy(f"COPY {S}.copy_csv FROM STDIN (FORMAT csv)") as copy:
        for i in range(len(data)):
            copy.write(data[i:i + 1])
    with cur.copy(f"COPY (SELECT * FROM {S}.copy_csv ORDER BY id) TO STDOUT (FORMAT csv)") as copy:
        same([bytes(message) for message in copy], data.splitlines(keepends=True))


@check
def copy_aborted_by_client(conn):
    cur = conn.execute(f"CREATE TABLE {S}.copy_aborted (id int)")
    try:
        with cur.copy(f"COPY {S}.copy_aborted FROM STDIN") as copy:
            copy.write("1\n")
            raise KeyError
    except (KeyError, psycopg.errors.QueryCanceled):
        same(rows(conn, f"SELECT count(*) FROM {S}.copy_aborted"), [(0,)])


@check
def pipeline_fetch_before_sync(conn):
    with conn.pipeline():
        conn.execute(f"CREATE TABLE {S}.piped (id int)")
        for i in range(50):
            conn.execute(f"INSERT INTO {S}.piped VALUES (%s)", (i,))
        same(rows(conn, f"SELECT sum(id) FROM {S}.piped"), [(1225,)])


@check
def pipeline_error_undoes_batch(conn):
    conn.execute(f"CREATE TABLE {S}.piped_error (id int)")
    with fails("22012"), conn.pipeline() as pipeline:
        for divisor in (1, 0, 1):
            conn.execute(f"INSERT INTO {S}.piped_error VALUES (1 / %s)", (divisor,))
        pipeline.sync()
    same(rows(conn, f"SELECT count(*) FROM {S}.piped_error"), [(0,)])


@check
def nested_transactions(conn):
    conn.execute(f"CREATE TABLE {S}.nested (id int)")
    with conn.transaction():
        conn.execute(f"INSERT INTO {S}.nested VALUES (1)")
        with fails("22P02"), conn.transaction():
            conn.execute(f"INSERT INTO {S}.nested VALUES (2)")
            conn.execute(f"INSERT INTO {S}.nested VALUES (%s)", ("x",))
    same(rows(conn, f"SELECT id FROM {S}.nested"), [(1,)])


@check
def parameter_status_follows_rollback(conn):
    conn.execute("SELECT set_config('TimeZone', %s, false)", ("Asia/Tokyo",))
    with conn.transaction(force_rollback=True):
        conn.execute("SET TIME ZONE 'Europe/Paris'")
        same(conn.info.parameter_status("TimeZone"), "Europe/Paris")
    same(conn.info.parameter_status("TimeZone"), "Asia/Tokyo")


@check
def notice(conn):
    seen = []
    conn.add_notice_handler(lambda n: seen.append(n.severity))
    conn.execute(f"DROP TABLE IF EXISTS {S}.absent")
    same(seen, ["NOTICE"])


@check
def type_lookup(conn):
    info = TypeInfo.fetch(conn, "numeric")
    same((info.oid, info.array_oid), (1700, 1231))


@check
def cancel(conn):
    with cancelling(conn.cancel), fails("57014"):
        conn.execute("SELECT pg_sleep(%s)", (10,))
    same(rows(conn, "SELECT 1"), [(1,)])


if __name__ == "__main__":
    main(run, drop)
