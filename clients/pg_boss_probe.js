// Acceptance probe: pg-boss, a job queue that installs a schema of partitions and PL/pgSQL.
const { deepEqual } = require('node:assert/strict')
const { test } = require('node:test')
const PgBoss = require('pg-boss')

const { PGHOST: host, PGPORT: port, PGUSER: user, PGDATABASE: database } = process.env

test('a job runs, and one that fails runs again', async (t) => {
  const boss = new PgBoss({ host, port, user, database })
  const errors = []
  boss.on('error', (error) => errors.push(error))
  await boss.start()
  t.after(() => boss.stop({ graceful: false }))
  await boss.createQueue('mail')
  const id = await boss.send('mail', { to: 'ann' }, { retryLimit: 1, retryDelay: 0, singletonKey: 'ann' })
  await boss.schedule('mail', '0 3 29 2 *')

  const seen = []
  await boss.work('mail', { pollingIntervalSeconds: 0.5 }, async ([job]) => {
    if (seen.push(job.data.to) === 1) throw new Error('the first try fails')
  })
  while (errors.length === 0 && (await boss.getJobById('mail', id)).state !== 'completed') {
    await new Promise((resolve) => setTimeout(resolve, 100))
  }
  await boss.offWork('mail')
  await boss.maintain()
  deepEqual([seen, await boss.getQueueSize('mail'), errors], [['ann', 'ann'], 0, []])
})
