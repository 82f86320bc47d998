package storage

import (
	"errors"
	"iter"

	"qserver/internal/catalog"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// Each database has a catalog of its own, and the shared objects are in all of
// them. IDs are unique in the whole folder, so tables, counters and locks need
// not know their database. A database comes and goes with its catalog.Database.

// noDatabase stands in a key for the database of a shared object.
const noDatabase types.OID = 0

var emptyCatalog = catalog.Of()

func (s *state) catalog(database types.OID) *catalog.Catalog {
	if found := s.catalogs.get(database); found != nil {
		return found
	}
	return emptyCatalog
}

// catalogWith returns the catalog that has a table.
func (s *state) catalogWith(table types.OID) *catalog.Catalog {
	for _, objects := range s.catalogs.all() {
		if objects.Object(table) != nil {
			return objects
		}
	}
	return emptyCatalog
}

// Catalog returns the latest committed catalog of the default database.
func (s *Store) Catalog() *catalog.Catalog { return s.CatalogOf(catalog.DefaultDatabase) }

// CatalogOf returns the latest committed catalog of a database.
func (s *Store) CatalogOf(database types.OID) *catalog.Catalog {
	return s.snapshots.latest.Load().catalog(database)
}

// Catalogs yields the latest committed catalog of each database.
func (s *Store) Catalogs() iter.Seq2[types.OID, *catalog.Catalog] {
	return s.snapshots.latest.Load().catalogs.all()
}

func (tx *Transaction) committed() *catalog.Catalog { return tx.store.CatalogOf(tx.database) }

// lockID returns the ID under which an object is locked. Each database has a schema public with the same ID.
func (tx *Transaction) lockID(id types.OID) types.OID {
	if id == catalog.PublicSchema {
		return ^tx.database
	}
	if types.OfExtension(id) != nil {
		// This too has one ID in every database.
		const first, perDatabase = 1 << 31, 16
		return first + tx.database*perDatabase + id%perDatabase
	}
	return id
}

func objectKey(database types.OID, id types.OID) []byte {
	return oidKey(oidKey([]byte{objectRecord}, database), id)
}

// homeOf returns the database under which an object of some catalog is recorded.
func homeOf(object catalog.Object, database types.OID) types.OID {
	if catalog.IsShared(object) {
		return noDatabase
	}
	return database
}

// draftShared carries a change of a shared object to the other databases. It is new if old is nil.
func (s *Store) draftShared(d *draft, origin types.OID, change objectChange, old catalog.Object) error {
	for database, objects := range d.catalogs.all() {
		if database != origin {
			d.catalogs.set(database, applyChanges(objects, []objectChange{change}))
		}
	}
	if _, isDatabase := change.object.(*catalog.Database); isDatabase && old == nil {
		return d.startCatalog(d.catalog(origin).SharedWith(change.id))
	}
	if _, wasDatabase := old.(*catalog.Database); wasDatabase && change.object == nil {
		return s.dropCatalog(d, change.id)
	}
	return nil
}

// startCatalog gives a new database what each starts with.
func (d *draft) startCatalog(objects *catalog.Catalog) (err error) {
	for object := range catalog.All[catalog.Object](catalog.New()) {
		objects, err = objects.With(object), errors.Join(err, d.putObject(objects.DatabaseID(), object))
	}
	d.catalogs.set(objects.DatabaseID(), objects)
	return err
}

func (s *Store) dropCatalog(d *draft, database types.OID) error {
	objects := d.catalog(database)
	err := d.batch.DeleteRange(objectKey(database, 0), objectKey(database+1, 0))
	for relation := range catalog.All[*catalog.Relation](objects) {
		err = errors.Join(err, s.draftDrop(d, relation.ID, !objects.IsTemporary(relation)))
	}
	d.catalogs.remove(database)
	return err
}

// addToCatalog takes in recovered objects. The shared ones come first.
func (r *recovery) addToCatalog(database types.OID, objects []catalog.Object) {
	if database == noDatabase {
		r.shared = r.shared.WithAll(objects)
	} else {
		r.state.catalogs.set(database, r.catalogOf(database).WithAll(objects))
	}
}

func (r *recovery) catalogOf(database types.OID) *catalog.Catalog {
	if found := r.state.catalogs.get(database); found != nil {
		return found
	}
	return r.shared.SharedWith(database)
}

// addEmptyCatalogs is for the databases that have no object of their own.
func (r *recovery) addEmptyCatalogs() {
	for database := range catalog.All[*catalog.Database](r.shared) {
		if !database.IsTemplate {
			r.state.catalogs.set(database.ID, r.catalogOf(database.ID))
		}
	}
}

// ShowAs has Locks list the transaction's as those of a connection. It is called before any is taken.
func (tx *Transaction) ShowAs(process int32) {
	tx.locks.Party = lock.Party{Process: process, Database: tx.database}
}

// NewAdvisoryLocks returns those of a connection, whose transactions are shown as the same process.
func (s *Store) NewAdvisoryLocks(process int32, database types.OID) *lock.Advisory {
	return s.locks.NewAdvisory(lock.Party{Process: process, Database: database})
}

// Locks lists the locks of all connections.
func (s *Store) Locks() []lock.Entry { return s.locks.Entries() }

// LocksObject reports whether an entry's Object is an object's own ID, and does not stand for the names or for a schema
// public.
func LocksObject(entry lock.Entry) bool {
	return entry.Object != names && entry.Object != ^entry.Database
}
