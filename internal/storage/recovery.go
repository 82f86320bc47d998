package storage

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/storage/recordstore"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// recovery rebuilds the latest state from the records.
type recovery struct {
	*Store
	state  state
	shared *catalog.Catalog
	// files are all that have a record.
	files map[int64]*disk.File
	// filling and decoding have the objects that are not yet in a catalog.
	filling  objectBatch
	decoding []*objectBatch
	// siblingColumns has, for each partitioned table, the columns of its last partition.
	siblingColumns map[types.OID][]*catalog.Column
}

// recover starts a store. All that can refuse the folder only reads, and comes before the first write.
func (s *Store) recover() error {
	records, err := recordstore.Verify(s.folder)
	if err != nil {
		return err
	}
	r, err := s.load(records)
	err = errors.Join(err, records.Close())
	if err != nil {
		return err
	}
	return r.resume(func() (recordstore.Writable, error) { return recordstore.Open(s.folder, records, s.logger) })
}

// load reads the records into a state. It opens no segment file.
func (s *Store) load(records recordstore.Listing) (*recovery, error) {
	s.log.tables, s.counters.byID = map[types.OID]*tableLog{}, map[types.OID]*counter{}
	r := &recovery{
		Store: s, state: emptyState(0), shared: catalog.BuiltIn(), files: map[int64]*disk.File{},
		siblingColumns: map[types.OID][]*catalog.Column{},
	}
	err := records.Each(r.read)
	if err == nil {
		err = r.addObjects(0)
	}
	if err != nil {
		return r, pgerr.New(pgerr.DataCorrupted, `could not read records in "%s": %w`, s.folder.RecordsPath(), err)
	}
	r.addEmptyCatalogs()
	if s.lastOID.Load() != 0 {
		return r, nil
	}
	// With no records the folder must be new, which only a watermark can show.
	hasPacks, err := s.folder.HasPacks()
	if err == nil && (hasPacks || s.folder.Version == disk.FormatWithoutWatermark) {
		err = pgerr.New(pgerr.DataCorrupted, `the records in "%s" are missing`, s.folder.RecordsPath())
	}
	return r, err
}

// resume opens the records for writing, and clears away what the last run left unfinished.
func (r *recovery) resume(open func() (recordstore.Writable, error)) (err error) {
	if r.folder.Version == disk.FormatWithoutWatermark {
		// Nothing proves that these records are whole, so a file that they do not name may be a lost commit's.
		aside, err := r.folder.SetAsideStrays()
		if err != nil {
			return err
		}
		if aside != "" {
			r.logger.Warn("set aside files that no commit names; delete them if no data is missing",
				zap.String("folder", aside))
		}
	}
	if r.records, err = open(); err != nil {
		return err
	}
	r.snapshots.logger, r.snapshots.readers = r.logger, map[int64]int{}
	r.snapshots.xids = newXIDs(r.state.reservedXID)
	r.log.head, r.log.headOutcome = new(r.state), &outcome{done: make(chan struct{})}
	r.log.dirty = maps.Clone(r.log.tables)
	close(r.log.headOutcome.done)
	r.snapshots.latest.Store(r.log.head)
	if r.lastOID.Load() == 0 {
		err = r.initialize()
	} else {
		r.dropStrayCounters()
		err = r.folder.RemoveStrays()
	}
	if err != nil {
		return errors.Join(err, r.records.Close())
	}
	return nil
}

// initialize commits the catalog of a new folder.
func (s *Store) initialize() error {
	s.lastOID.Store(uint32(catalog.FirstUserOID) - 1)
	return s.commit(func(d *draft) error {
		return errors.Join(d.putLastOID(s.lastOID.Load()), d.startCatalog(d.catalog(catalog.DefaultDatabase)))
	})
}

// read takes in one record. Those of files and objects come before those of their tables.
func (r *recovery) read(key, value []byte) error {
	if len(key) < keyLength {
		return record.ErrMalformed
	}
	if key[0] == objectRecord {
		return r.readObject(key, value)
	}
	if err := r.addObjects(0); err != nil {
		return err
	}
	id, fields := types.OID(binary.BigEndian.Uint32(key[keyLength-4:])), record.NewReader(value)
	switch {
	case key[0] == fileRecord:
		file := r.folder.ReadFile(int64(binary.BigEndian.Uint64(key[1:])), fields)
		r.files[file.ID] = file
	case key[0] == lastOIDRecord:
		r.lastOID.Store(uint32(fields.Count(math.MaxUint32)))
	case key[0] == xidRecord:
		r.state.reservedXID = uint64(fields.Int())
		r.state.catalogXID = r.state.reservedXID
	case key[0] == counterRecord:
		r.counters.byID[id] = readCounter(fields)
	case key[0] == tableRecord && len(key) == keyLength+8 && r.state.tables.get(id) != nil:
		r.state.commit = max(r.state.commit, int64(binary.BigEndian.Uint64(key[keyLength:])))
		r.log.table(id).count(len(value))
		r.readLayer(r.state.tables.get(id), fields)
	case key[0] == progressRecord && r.state.tables.get(id) != nil:
		r.state.tables.get(id).oldTable().converted = fields.Count(math.MaxInt)
	case key[0] == oldTableRecord && r.state.tables.get(id) != nil:
		return r.state.tables.get(id).oldTable().note(r.folder, value)
	default:
		return record.ErrMalformed
	}
	return fields.Err()
}

func (r *recovery) readLayer(v *version, fields *record.Reader) {
	v.nextRow = fields.Int()
	layer := table.Read(fields, func(id int64) *disk.File {
		if !fields.Require(r.files[id] != nil) {
			return new(disk.File)
		}
		return r.files[id]
	})
	if fields.OK() {
		v.layer = v.layer.Merge(layer)
	}
}
