package storage

import (
	"cmp"
	"encoding/binary"

	"qserver/internal/catalog"
	"qserver/internal/storage/record"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// The first byte of a key says what its record is. A database's ID follows, and then the object's.
// Only an object's record has its own database there; the others have the default one.
// The recordstore keeps the letter c for itself.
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

// count adds a record of some size.
func (l *tableLog) count(bytes int) {
	if l.checkpointBytes == 0 {
		l.checkpointBytes = bytes
	} else {
		l.laterBytes += bytes
	}
}
