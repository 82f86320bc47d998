package storage

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"math"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// The first byte of a key says what its record is. A database's ID follows, and then the object's.
// Only an object's record has its own database there; the others have the default one.
const (
	lastOIDRecord = 'i'
	objectRecord  = 'o'
	counterRecord = 's'
	tableRecord   = 't'

	keyLength = 9
)

func recordKey(kind byte, id types.OID) []byte {
	return oidKey(oidKey([]byte{kind}, catalog.DefaultDatabase), id)
}

// tableKey is the key of what one commit did to a table.
func tableKey(id types.OID, commit int64) []byte {
	return binary.BigEndian.AppendUint64(recordKey(tableRecord, id), uint64(commit))
}

// putLayer writes a table's record for a commit, and returns its size.
func (d *draft) putLayer(id types.OID, commit, nextRow int64, layer table.Layer) (int, error) {
	var w record.Writer
	w.Int(nextRow)
	if err := layer.Describe(&w); err != nil {
		return 0, err
	}
	return len(w.Data), d.batch.Set(tableKey(id, commit), w.Data, nil)
}

// deleteLayers deletes a table's records up to and including that of a commit.
func (d *draft) deleteLayers(id types.OID, commit int64) error {
	return d.batch.DeleteRange(tableKey(id, 0), tableKey(id, commit+1), nil)
}

func (d *draft) putObject(database types.OID, object catalog.Object) error {
	data, err := catalog.Encode(object)
	return cmp.Or(err, d.batch.Set(objectKey(homeOf(object, database), object.Identity().ID), data, nil))
}

func (d *draft) putLastOID(id uint32) error {
	var w record.Writer
	w.Int(int64(id))
	return d.batch.Set(recordKey(lastOIDRecord, 0), w.Data, nil)
}

// recovery rebuilds the latest state from the records.
type recovery struct {
	*Store
	state  state
	shared *catalog.Catalog
	files  map[int64]*disk.File
}

func (s *Store) recover() error {
	s.snapshots.logger, s.snapshots.readers = s.logger, map[int64]int{}
	s.log.tables, s.counters.byID = map[types.OID]*tableLog{}, map[types.OID]*counter{}
	r := &recovery{Store: s, shared: catalog.BuiltIn(), files: map[int64]*disk.File{}}
	if err := r.readAll(); err != nil {
		return err
	}
	r.addEmptyCatalogs()
	s.log.head, s.log.headOutcome, s.log.unsettled = &r.state, &outcome{done: make(chan struct{})}, maps.Clone(s.log.tables)
	close(s.log.headOutcome.done)
	s.snapshots.latest.Store(&r.state)
	if s.lastOID.Load() == 0 {
		return s.initialize()
	}
	s.dropStrayCounters()
	return s.folder.RemoveAllBut(r.files)
}

// initialize commits the catalog of a new folder.
func (s *Store) initialize() error {
	if empty, err := s.folder.HasNoFiles(); err != nil || !empty {
		return cmp.Or(err, error(pgerr.New(pgerr.DataCorrupted, `the records in "%s" are missing`, s.folder.RecordsPath())))
	}
	s.lastOID.Store(uint32(catalog.FirstUserOID) - 1)
	return s.commit(func(d *draft) error {
		return errors.Join(d.putLastOID(s.lastOID.Load()), d.startCatalog(d.catalog(catalog.DefaultDatabase)))
	})
}

func (r *recovery) readAll() error {
	records, err := r.records.NewIter(nil)
	if err != nil {
		return err
	}
	for valid := records.First(); valid && err == nil; valid = records.Next() {
		err = r.read(records.Key(), records.Value())
	}
	if err = errors.Join(err, records.Close()); err != nil {
		return pgerr.New(pgerr.DataCorrupted, `could not read records in "%s": %w`, r.folder.RecordsPath(), err)
	}
	return nil
}

// read takes in one record. Those of objects come before those of their tables.
func (r *recovery) read(key, value []byte) error {
	if len(key) < keyLength {
		return record.ErrMalformed
	}
	id, fields := types.OID(binary.BigEndian.Uint32(key[keyLength-4:])), record.NewReader(value)
	switch {
	case key[0] == objectRecord:
		object, err := catalog.Decode(value)
		if err == nil {
			r.addObject(types.OID(binary.BigEndian.Uint32(key[1:])), object)
		}
		if _, isRelation := object.(*catalog.Relation); isRelation {
			r.state.tables.set(id, newVersion())
		}
		return err
	case key[0] == lastOIDRecord:
		r.lastOID.Store(uint32(fields.Count(math.MaxUint32)))
	case key[0] == counterRecord:
		r.counters.byID[id] = readCounter(fields)
	case key[0] == tableRecord && len(key) == keyLength+8 && r.state.tables.get(id) != nil:
		r.state.commit = max(r.state.commit, int64(binary.BigEndian.Uint64(key[keyLength:])))
		r.log.table(id).count(len(value))
		r.readLayer(r.state.tables.get(id), fields)
	default:
		return record.ErrMalformed
	}
	return fields.Err()
}

func (r *recovery) readLayer(v *version, fields *record.Reader) {
	v.nextRow = fields.Int()
	layer := table.Read(fields, func(id int64) *disk.File {
		if r.files[id] == nil {
			r.files[id] = r.folder.Map(id)
		}
		return r.files[id]
	})
	if fields.OK() {
		v.layer = v.layer.Plus(layer)
	}
}

// count adds a record of some size.
func (l *tableLog) count(bytes int) {
	if l.checkpointBytes == 0 {
		l.checkpointBytes = bytes
	} else {
		l.laterBytes += bytes
	}
}
