package recordstore

import (
	"encoding/binary"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"qserver/internal/storage/record"
)

// The chain is records that have a batch's number for a key, and no value. Each batch adds its own
// link and deletes that of the batch before. The first also adds link 0, which stays.
//
//	batches 1 2 3 4 5    leave links 0 5
//	batches 1 2 _ 4 5    leave links 0 2 5
//	batches _ _ 3 4 5    leave links 5
//
// So a history is unbroken if it has link 0 and one other. One record with the last number would not
// do: when a log is lost and a later one is not, the later batches would still have set it.
const (
	chainRecord = 'c'
	linkLength  = 9
)

func linkKey(number uint64) []byte {
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, linkLength), chainRecord), number)
}

func link(b *batch) error {
	if b.number == 1 {
		return errors.Join(b.pebble.Set(linkKey(0), nil, nil), b.pebble.Set(linkKey(1), nil, nil))
	}
	// A link is set only once, so this delete vanishes with it at the first flush.
	return errors.Join(b.pebble.SingleDelete(linkKey(b.number-1), nil), b.pebble.Set(linkKey(b.number), nil, nil))
}

// readChain returns the number of the last batch, and whether all before it are there too.
func readChain(db *pebble.DB) (last uint64, unbroken bool, err error) {
	bounds := &pebble.IterOptions{LowerBound: []byte{chainRecord}, UpperBound: []byte{chainRecord + 1}}
	records, err := db.NewIter(bounds)
	if err != nil {
		return 0, false, err
	}
	var links []uint64
	for valid := records.First(); valid; valid = records.Next() {
		if len(records.Key()) != linkLength {
			return 0, false, errors.Join(record.ErrMalformed, records.Close())
		}
		last = binary.BigEndian.Uint64(records.Key()[1:])
		links = append(links, last)
	}
	return last, len(links) == 0 || (len(links) == 2 && links[0] == 0), records.Close()
}

// each visits all records but the chain's.
func each(records *pebble.Iterator, visit func(key, value []byte) error) error {
	for valid := records.First(); valid; valid = records.Next() {
		if key := records.Key(); len(key) == linkLength && key[0] == chainRecord {
			continue
		}
		value, err := records.ValueAndErr()
		if err == nil {
			err = visit(records.Key(), value)
		}
		if err != nil {
			return err
		}
	}
	return records.Error()
}
