package recordstore

import (
	"cmp"

	"github.com/cockroachdb/pebble/v2"
)

// Reader is the records of a folder, open for reading only. The zero value has none.
type Reader struct {
	pebble *pebble.DB
	// last is the number of the last batch that is there, and acknowledged that of the last that has to be.
	last, acknowledged uint64
	// unbroken says that no batch before the last is missing.
	unbroken bool
	// manifest is the valid part of the manifest.
	manifest prefix
	// logs are those that were replayed, oldest first, and logBytes is their size.
	logs     []string
	logBytes int64
}

// Each visits the records in the order of their keys.
func (r *Reader) Each(visit func(key, value []byte) error) error { return r.EachIn(nil, nil, visit) }

// EachIn is Each for the keys from low up to high.
func (r *Reader) EachIn(low, high []byte, visit func(key, value []byte) error) error {
	if r.pebble == nil {
		return nil
	}
	return eachIn(r.pebble, low, high, visit)
}

func eachIn(db *pebble.DB, low, high []byte, visit func(key, value []byte) error) error {
	records, err := db.NewIter(&pebble.IterOptions{LowerBound: low, UpperBound: high})
	if err != nil {
		return err
	}
	err = each(records, visit)
	return cmp.Or(err, records.Close())
}

// Close closes the files. The reader can still be given to Open.
func (r *Reader) Close() error {
	if r.pebble == nil {
		return nil
	}
	return r.pebble.Close()
}

// Lost returns the number of acknowledged batches that the reader lacks, if there is a watermark to tell.
func (r *Reader) Lost() (batches uint64, known bool) {
	return r.acknowledged - min(r.last, r.acknowledged), r.acknowledged > 0
}
