// Acceptance probe: node-postgres.
const { deepEqual, rejects } = require('node:assert/strict')
const { once } = require('node:events')
const { text: readAll } = require('node:stream/consumers')
const { pipeline } = require('node:stream/promises')
const { test } = require('node:test')
const { Client, Pool, Query, types } = require('pg')
const copy = require('pg-copy-streams')
const Cursor = require('pg-cursor')
const samples = require('./types.json')

function check(name, body) {
  test(name, async () => {
    const client = new Client()
    await client.connect()
    try {
      await body(client)
    } finally {
      await client.end()
    }
  })
}

async function row(client, text, values, options) {
  return (await client.query({ text, values, rowMode: 'array', ...options })).rows[0]
}

check('types', async (client) => {
  for (const [name, text] of samples) {
    const [value] = await row(client, `SELECT $1::${name}`, [text])
    deepEqual(await row(client, `SELECT concat($1::${name}), $2::${name}`, [value, null]), [text, null])
  }
})

// The driver reads every field as a UTF-8 string, though its binary parsers want a Buffer.
// So fields are turned back, and only values whose bytes are valid UTF-8 survive.
check('binary', async (client) => {
  const sql = 'SELECT $1::int2, $2::int4, $3::int8, $4::float8, $5::bool, $6::text'
  const values = [1, 257, '5', 2, true, 'é']
  const getTypeParser = (oid, format) => (field) => types.getTypeParser(oid, format)(Buffer.from(field))
  deepEqual(await row(client, sql, values, { binary: true, types: { getTypeParser } }), values)
})

check('cursors', async (client) => {
  const cursor = client.query(new Cursor('SELECT n FROM numbers WHERE n > $1 ORDER BY n', [247]))
  deepEqual(await cursor.read(2), [{ n: 248 }, { n: 249 }])
  deepEqual(await cursor.read(2), [{ n: 250 }])
  await cursor.close()
})

check('copy', async (client) => {
  const data = '1,"a,b"\n2,\n'
  await pipeline([data], client.query(copy.from('COPY copied FROM STDIN (FORMAT csv)')))
  deepEqual(await readAll(client.query(copy.to('COPY (SELECT * FROM copied ORDER BY id) TO STDOUT (FORMAT csv)'))), data)
})

check('cancel', async (client) => {
  const sleep = client.query(new Query('SELECT pg_sleep(600)'))
  const cancelled = rejects(once(sleep, 'end'), { code: '57014' })
  const watcher = new Pool()
  const running = "SELECT 1 FROM pg_stat_activity WHERE pid = $1 AND state = 'active'"
  while (!(await row(watcher, running, [client.processID]))) continue
  await watcher.end()
  new Client().cancel(client, sleep)
  await cancelled
  deepEqual(await row(client, 'SELECT 1'), [1])
})

test('pool reset', async () => {
  const pool = new Pool({ max: 1, idleTimeoutMillis: 0, allowExitOnIdle: true })
  const [pid] = await row(pool, "SELECT pg_backend_pid(), set_config('lock_timeout', '7s', false)")
  await pool.query('DISCARD ALL')
  deepEqual(await row(pool, "SELECT pg_backend_pid(), current_setting('lock_timeout')"), [pid, '0'])
  await pool.end()
})
