"""Acceptance probe: asyncpg, which uses the binary format and looks up types in the catalogs."""
import asyncio
import io

import asyncpg

from harness import SAMPLES, check, main, same


def run(fn):
    async def connected():
        await fn(await asyncpg.connect())

    asyncio.run(connected())


@check
async def types(conn):
    for name, text in SAMPLES:
        value = await conn.fetchval(f"SELECT $1::text::{name}", text)
        row = await conn.fetchrow(f"SELECT concat($1::{name}), $2::{name}", value, None)
        same(tuple(row), (text, None))


@check
async def records_and_enum_arrays(conn):
    same(tuple(await conn.fetchrow("SELECT (1, 'a'::text), $1::mood[]", ["busy"])), ((1, "a"), ["busy"]))


@check
async def cursors(conn):
    async with conn.transaction():
        cursor = conn.cursor("SELECT n FROM numbers WHERE n > $1 ORDER BY n", 10, prefetch=7)
        same([row["n"] async for row in cursor], list(range(11, 251)))


@check
async def copy(conn):
    same(await conn.copy_records_to_table("copied", records=[(1, "a,b"), (2, None)]), "COPY 2")
    out = io.BytesIO()
    await conn.copy_from_query("SELECT * FROM copied ORDER BY id", output=out, format="csv")
    same(out.getvalue(), b'1,"a,b"\n2,\n')


@check
async def cancel(conn):
    sleep = asyncio.create_task(conn.execute("SELECT pg_sleep(600)"))
    watcher = await asyncpg.connect()
    while not await watcher.fetchval("SELECT query LIKE '%pg_sleep%' AND state = 'active' FROM pg_stat_activity "
                                     "WHERE pid = $1", conn.get_server_pid()):
        await asyncio.sleep(0.05)
    sleep.cancel()
    await asyncio.wait([sleep])
    same(await conn.fetchval("SELECT 1"), 1)


@check
async def pool_reset(_):
    async with asyncpg.create_pool(min_size=1, max_size=1) as pool:
        async with pool.acquire() as conn:
            pid = conn.get_server_pid()
            await conn.execute("SET lock_timeout = '7s'")
        same(tuple(await pool.fetchrow("SELECT pg_backend_pid(), current_setting('lock_timeout')")), (pid, "0"))


if __name__ == "__main__":
    main(run)
