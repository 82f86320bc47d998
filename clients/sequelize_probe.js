// Acceptance probe: a small Sequelize app.
const { deepEqual, rejects } = require('node:assert/strict')
const { test } = require('node:test')
const { DataTypes, Deferrable, ExclusionConstraintError, Op, Sequelize, UniqueConstraintError } = require('sequelize')

const { PGHOST: host, PGPORT: port, PGUSER: username, PGDATABASE: database } = process.env

test('a small app', async (t) => {
  const db = new Sequelize({ dialect: 'postgres', host, port, username, database, logging: false })
  t.after(() => db.close())
  await db.query('CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION btree_gist')
  const Room = db.define('room', {
    name: { type: DataTypes.CITEXT, unique: true },
    kind: { type: DataTypes.ENUM('single', 'double'), defaultValue: 'single' },
    address: { type: DataTypes.INET, comment: 'of its router' },
    traits: DataTypes.HSTORE,
    extra: DataTypes.JSONB,
    tags: DataTypes.ARRAY(DataTypes.TEXT),
    words: DataTypes.TSVECTOR,
  }, { paranoid: true, indexes: [{ fields: ['extra'], using: 'gin', operator: 'jsonb_path_ops' }] })
  const Booking = db.define('booking', { nights: DataTypes.RANGE(DataTypes.INTEGER) })
  Room.hasMany(Booking, { onDelete: 'cascade', foreignKey: { deferrable: Deferrable.INITIALLY_DEFERRED } })
  await db.sync({ force: true })
  await db.query('ALTER TABLE bookings ADD EXCLUDE USING gist ("roomId" WITH =, nights WITH &&)')

  const values = { name: 'Attic', address: '10.0.0.1', traits: { view: 'sea' }, extra: { beds: 2 }, tags: ['top'], words: "'sun'" }
  const attic = await Room.create({ ...values, bookings: [{ nights: [1, 3] }] }, { include: Booking })
  const where = {
    name: 'ATTIC', 'extra.beds': 2, tags: { [Op.overlap]: ['top'] }, traits: { [Op.contains]: { view: 'sea' } },
    words: { [Op.match]: db.fn('to_tsquery', 'suns') },
  }
  deepEqual(await Room.findOne({ where, attributes: Object.keys(values), raw: true }), values)
  const booked = await Room.findAndCountAll({ include: { model: Booking, where: { nights: { [Op.contains]: 2 } } }, limit: 5 })
  deepEqual(booked.rows[0].bookings[0].nights, [{ value: 1, inclusive: true }, { value: 3, inclusive: false }])
  await rejects(attic.createBooking({ nights: [2, 4] }), ExclusionConstraintError)
  await rejects(Room.create({ name: 'attic' }), UniqueConstraintError)

  // This runs a temporary function in PL/pgSQL, which catches the violation.
  const created = await Promise.all([1, 2, 3].map(() => Room.findOrCreate({ where: { name: 'Cellar' } })))
  deepEqual(created.filter(([, isNew]) => isNew).length, 1)
  await Room.upsert({ name: 'cellar', kind: 'double' })
  await db.transaction(async (transaction) => {
    await (await Room.findByPk(attic.id, { transaction, lock: true, skipLocked: true })).destroy({ transaction })
  })
  deepEqual((await Room.findAll()).map((room) => room.kind), ['double'])

  await db.sync({ alter: true })
  const { kind, address } = await db.getQueryInterface().describeTable('rooms')
  deepEqual([kind.special, address.comment], [['single', 'double'], 'of its router'])
  await db.drop({})
})
