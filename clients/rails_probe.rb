# Acceptance probe: a small Rails app's migrations, models, fixtures and schema dump.
require 'active_record'
require 'active_record/fixtures'
require 'stringio'
require 'tmpdir'

def same(got, want)
  raise "got #{got.inspect}, want #{want.inspect}" unless got == want
end

def raises(error, &work)
  ActiveRecord::Base.transaction(&work)
  raise "no #{error}"
rescue error
  nil
end

def schema = ActiveRecord::SchemaDumper.dump(ActiveRecord::Base.connection, StringIO.new).string

ActiveRecord::Base.establish_connection(adapter: 'postgresql', database: ENV.fetch('PGDATABASE'))
ActiveRecord::Migration.verbose = false
ActiveRecord::SchemaDumper.ignore_tables = ActiveRecord::Base.connection.data_sources

MIGRATION = <<~RUBY
  class CreateShop < ActiveRecord::Migration[6.1]
    def change
      %w[citext hstore pgcrypto].each { |name| enable_extension name }
      create_table :buyers, id: :uuid, comment: 'who buys' do |t|
        t.citext :email, null: false, index: { unique: true }
        t.inet :address
        t.macaddr :card
        t.hstore :traits, default: {}
        t.jsonb :profile, index: { using: :gin }
        t.string :tags, array: true, default: []
        t.point :place
        t.bit :flags, limit: 4
        t.tsvector :words
        t.timestamps
      end
      create_table :sales do |t|
        t.references :buyer, type: :uuid, foreign_key: { on_delete: :cascade }
        t.money :price
        t.daterange :warranty
        t.interval :delay
        t.integer :lock_version, default: 0, null: false
        t.check_constraint 'lock_version >= 0', name: 'counted'
      end
      add_index :buyers, 'lower(email::text)', name: 'by_email', where: 'address IS NOT NULL'
      rename_column :sales, :delay, :wait
    end
  end
RUBY

class Buyer < ActiveRecord::Base
  has_many :sales
end

class Sale < ActiveRecord::Base
  belongs_to :buyer
  attribute :wait, :interval
end

Dir.mktmpdir do |folder|
  File.write("#{folder}/1_create_shop.rb", MIGRATION)
  migrations = ActiveRecord::MigrationContext.new(folder, ActiveRecord::SchemaMigration)
  migrations.migrate

  # Sales come first, which works only with the foreign keys switched off.
  File.write("#{folder}/sales.yml", "first:\n  buyer: ann\n  price: 5\n")
  File.write("#{folder}/buyers.yml", "ann:\n  email: Ann@example.org\n  address: 10.0.0.1\n")
  2.times do
    ActiveRecord::FixtureSet.reset_cache
    ActiveRecord::FixtureSet.create_fixtures(folder, %w[sales buyers], sales: Sale, buyers: Buyer)
  end
  same Sale.joins(:buyer).where(buyers: { email: 'ann@EXAMPLE.org' }).pluck(:price), [5]

  values = { email: 'bo@example.org', address: IPAddr.new('10.1.0.0/16'), card: '08:00:2b:01:02:03', flags: '1010',
             traits: { 'size' => 'L' }, profile: { 'age' => 3 }, tags: ['a b', 'c'], words: "'cat' 'dog'" }
  bo = Buyer.create!(place: [1.5, 2], **values).reload
  same bo.slice(*values.keys).symbolize_keys, values
  same bo.place.to_a, [1.5, 2]
  january = Date.new(2025, 1, 1)...Date.new(2025, 2, 1)
  sale = bo.sales.create!(price: '1234.56', warranty: january, wait: 2.days).reload
  same [sale.price, sale.warranty, sale.wait], [BigDecimal('1234.56'), january, 2.days]
  same Buyer.includes(:sales).where('sales.warranty @> ?::date', '2025-01-09').references(:sales).to_a, [bo]

  raises(ActiveRecord::RecordNotUnique) { Buyer.create!(email: 'BO@example.org') }
  raises(ActiveRecord::InvalidForeignKey) { Sale.create!(buyer_id: SecureRandom.uuid) }
  raises(ActiveRecord::StaleObjectError) { [Sale.find(sale.id), sale].each { |each| each.update!(price: 1) } }
  bo.with_lock { Buyer.transaction(requires_new: true) { bo.update!(tags: []) && raise(ActiveRecord::Rollback) } }
  same bo.reload.tags, ['a b', 'c']
  Buyer.upsert_all([{ email: 'BO@example.org', tags: ['z'], created_at: Time.now, updated_at: Time.now }], unique_by: :email)
  same Buyer.where("'z' = ANY (tags)").count, 1

  dumped = schema
  ['t.citext "email"', 't.daterange "warranty"', 'add_foreign_key "sales", "buyers"', 'name: "counted"'].each do |line|
    same dumped[line], line
  end
  migrations.rollback
  File.write("#{folder}/schema.rb", dumped)
  load "#{folder}/schema.rb"
  same schema, dumped
end
