package storage

import (
	"cmp"
	"encoding/binary"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/record"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

// The first byte of a key says what its record is. A database's ID follows, and then the object's.
// Only an object's record has its own database there; the others have the default one.
// The recordstore keeps the letter c for itself.
const (
	// A file's key has its ID in eight bytes instead.
	fileRecord    = 'f'
	lastOIDRecord = 'i'
	objectRecord  = 'o'
	tableRecord   = 'r'
	counterRecord = 's'
	xidRecord     = 'x'
	// A table that is not wholly upgraded has records of format 1, and one that says how far the upgrade has come.
	oldTableRecord = 't'
	progressRecord = 'p'

	keyLength = 9
)

func oidKey(prefix []byte, id types.OID) []byte {
	return binary.BigEndian.AppendUint32(prefix, uint32(id))
}

func recordKey(kind byte, id types.OID) []byte {
	return oidKey(oidKey([]byte{kind}, catalog.DefaultDatabase), id)
}

// tableKey is the key of what one commit did to a table.
func tableKey(id types.OID, commit int64) []byte {
	return binary.BigEndian.AppendUint64(recordKey(tableRecord, id), uint64(commit))
}

func fileKey(id int64) []byte { return binary.BigEndian.AppendUint64([]byte{fileRecord}, uint64(id)) }

// putFile records that the file with an ID is where some file is: itself, or its copy.
func (d *draft) putFile(id int64, file *disk.File) error {
	var w record.Writer
	if err := file.Describe(&w); err != nil {
		return err
	}
	return d.batch.Set(fileKey(id), w.Data)
}

// deleteLostFiles deletes the records of the files that no table names any more.
func (d *draft) deleteLostFiles() (err error) {
	for _, file := range d.lost {
		if file.Recorded.Load() {
			err = cmp.Or(err, d.batch.Delete(fileKey(file.ID)))
			d.effects = append(d.effects, func() { file.Recorded.Store(false) })
		}
	}
	return err
}

// putLayer writes a table's record for a commit, and those of its new files. It returns the size of the first.
func (d *draft) putLayer(id types.OID, commit, nextRow int64, layer table.Layer) (int, error) {
	for _, file := range layer.Files() {
		if file.Recorded.Load() {
			continue
		}
		if err := d.putFile(file.ID, file); err != nil {
			return 0, err
		}
		d.effects = append(d.effects, func() { file.Recorded.Store(true) })
	}
	var w record.Writer
	w.Int(nextRow)
	if err := layer.Describe(&w); err != nil {
		return 0, err
	}
	return len(w.Data), d.batch.Set(tableKey(id, commit), w.Data)
}

// deleteLayers deletes a table's records up to and including that of a commit.
func (d *draft) deleteLayers(id types.OID, commit int64) error {
	return d.batch.DeleteRange(tableKey(id, 0), tableKey(id, commit+1))
}

func (d *draft) putObject(database types.OID, object catalog.Object) error {
	data, err := catalog.Encode(object)
	return cmp.Or(err, d.batch.Set(objectKey(homeOf(object, database), object.Identity().ID), data))
}

func (d *draft) putLastOID(id uint32) error {
	var w record.Writer
	w.Int(int64(id))
	return d.batch.Set(recordKey(lastOIDRecord, 0), w.Data)
}

// count adds a record of some size.
func (l *tableLog) count(bytes int) {
	if l.checkpointBytes == 0 {
		l.checkpointBytes = bytes
	} else {
		l.laterBytes += bytes
	}
}
