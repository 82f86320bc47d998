"""Acceptance probe: psycopg2, which has only the simple protocol and the text format."""
import io
import json

import psycopg2
from psycopg2.extras import Json

from harness import SAMPLES, cancelling, check, main, same


def run(fn):
    conn = psycopg2.connect("")
    conn.autocommit = True
    fn(conn)


def rows(conn, sql, *args):
    cur = conn.cursor()
    cur.execute(sql, args or None)
    return cur.fetchall()


@check
def types(conn):
    for name, text in SAMPLES:
        [(value,)] = rows(conn, f"SELECT %s::{name}", text)
        if isinstance(value, dict):
            value = Json(value, dumps=json.JSONEncoder(separators=(",", ":")).encode)
        same(rows(conn, f"SELECT concat(CAST(%s AS {name})), NULL::{name}", value), [(text, None)])


@check
def cursors(conn):
    conn.autocommit = False
    cur = conn.cursor("held", scrollable=True, withhold=True)
    cur.execute("SELECT n FROM numbers ORDER BY n")
    same(cur.fetchmany(2), [(1,), (2,)])
    conn.commit()
    cur.scroll(-2)
    same([n for n, in cur], list(range(1, 251)))


@check
def copy(conn):
    data, out = '1,"a,b"\n2,\n', io.StringIO()
    conn.cursor().copy_expert("COPY copied FROM STDIN (FORMAT csv)", io.StringIO(data))
    same(rows(conn, "SELECT * FROM copied ORDER BY id"), [(1, "a,b"), (2, None)])
    conn.cursor().copy_expert("COPY (SELECT * FROM copied ORDER BY id) TO STDOUT (FORMAT csv)", out)
    same(out.getvalue(), data)


@check
def cancel(conn):
    code = None
    with cancelling(conn.cancel):
        try:
            rows(conn, "SELECT pg_sleep(600)")
        except psycopg2.Error as error:
            code = error.pgcode
    same(code, "57014")
    same(rows(conn, "SELECT 1"), [(1,)])


@check
def reset(conn):
    conn.cursor().execute("SET lock_timeout = '7s'; CREATE TEMP TABLE scratch (a int)")
    conn.reset()
    same(rows(conn, "SELECT current_setting('lock_timeout'), to_regclass('scratch')"), [("0", None)])


if __name__ == "__main__":
    main(run)
