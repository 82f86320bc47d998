// Acceptance probe: a small TypeORM app.
const { deepEqual, rejects } = require('node:assert/strict')
const { test } = require('node:test')
const { DataSource, EntitySchema, ILike, Raw } = require('typeorm')

const { PGHOST: host, PGPORT: port, PGUSER: username, PGDATABASE: database } = process.env

const Room = new EntitySchema({
  name: 'room',
  columns: {
    id: { type: 'uuid', primary: true, generated: 'uuid' },
    name: { type: 'citext', unique: true, comment: 'as on its door' },
    kind: { type: 'enum', enum: ['single', 'double'], default: 'single' },
    address: { type: 'inet', nullable: true },
    traits: { type: 'hstore', hstoreType: 'object', nullable: true },
    place: { type: 'point', nullable: true },
    tags: { type: 'text', array: true, default: '{}' },
    version: { type: 'int', version: true },
    created: { type: 'timestamptz', createDate: true },
  },
  relations: { bookings: { type: 'one-to-many', target: 'booking', inverseSide: 'room', cascade: true } },
})
const Booking = new EntitySchema({
  name: 'booking',
  columns: { id: { type: 'int', primary: true, generated: true }, nights: { type: 'int4range' }, price: { type: 'money' } },
  relations: { room: { type: 'many-to-one', target: 'room', onDelete: 'CASCADE', deferrable: 'INITIALLY DEFERRED' } },
  indices: [{ columns: ['price'], where: '"nights" IS NOT NULL' }],
  checks: [{ expression: 'NOT isempty("nights")' }],
  exclusions: [{ expression: 'USING gist ("roomId" WITH =, "nights" WITH &&)' }],
})

test('a small app', async (t) => {
  const db = await new DataSource({ type: 'postgres', host, port, username, database, entities: [Room, Booking] }).initialize()
  t.after(() => db.destroy())
  await db.synchronize(true)
  const pending = async () => (await db.driver.createSchemaBuilder().log()).upQueries.map((each) => each.query)
  deepEqual(await pending(), [])

  const rooms = db.getRepository(Room)
  const values = { name: 'Attic', address: '10.0.0.1', traits: { view: 'sea' }, tags: ['top'] }
  const { id } = await rooms.save({ ...values, place: '(1,2)', bookings: [{ nights: '[1,3)', price: 1200 }] })
  const [[attic], count] = await rooms.findAndCount({
    where: { name: ILike('at%'), bookings: { nights: Raw((column) => `${column} @> 2`) } }, relations: ['bookings'], take: 5,
  })
  deepEqual([count, attic.traits, attic.place, attic.bookings[0].price], [1, values.traits, { x: 1, y: 2 }, '$1,200.00'])
  await rejects(db.getRepository(Booking).insert({ room: { id }, nights: '[2,4)', price: 1 }), { code: '23P01' })
  await rooms.upsert({ name: 'ATTIC', kind: 'double' }, ['name'])
  await db.transaction('SERIALIZABLE', async (manager) => {
    const locked = await manager.findOne(Room, { where: { id }, lock: { mode: 'pessimistic_write' } })
    deepEqual(locked.kind, 'double')
    await manager.remove(Room, locked)
  })
  deepEqual(await db.getRepository(Booking).count(), 0)

  // Another list of labels has TypeORM make the enum anew, and convert the column.
  db.getMetadata(Room).findColumnWithPropertyName('kind').enum = ['single', 'double', 'suite']
  await db.synchronize()
  deepEqual(await pending(), [])
  await db.dropDatabase()
})
