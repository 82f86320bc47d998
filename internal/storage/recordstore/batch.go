package recordstore

import (
	"cmp"

	"github.com/cockroachdb/pebble/v2"
)

type batch struct {
	db     *DB
	pebble *pebble.Batch
	number uint64
}

// NewBatch returns an empty batch.
func (db *DB) NewBatch() Batch { return db.newBatch() }

func (db *DB) newBatch() *batch { return &batch{db: db, pebble: db.pebble.NewBatch()} }

func (b *batch) Set(key, value []byte) error        { return b.pebble.Set(key, value, nil) }
func (b *batch) Delete(key []byte) error            { return b.pebble.Delete(key, nil) }
func (b *batch) DeleteRange(low, high []byte) error { return b.pebble.DeleteRange(low, high, nil) }
func (b *batch) Empty() bool                        { return b.pebble.Empty() }
func (b *batch) Len() int                           { return b.pebble.Len() }

func (b *batch) Apply() error {
	if b.Empty() {
		return nil
	}
	return b.apply()
}

func (b *batch) apply() error {
	db := b.db
	if err := db.Failure(); err != nil {
		return err
	}
	db.last++
	b.number = db.last
	err := catch(func() error {
		if err := link(b); err != nil {
			return err
		}
		return db.pebble.ApplyNoSyncWait(b.pebble, pebble.Sync)
	})
	if err != nil {
		return db.fail(err, "write commit log in")
	}
	// Pebble may have started a log for this batch, and failed to make its name durable.
	return db.Failure()
}

func (b *batch) Wait() error {
	if b.number == 0 {
		return b.pebble.Close()
	}
	err := b.pebble.SyncWait()
	if err == nil {
		err = cmp.Or(b.db.watermark.raise(b.number), b.pebble.Close())
	}
	if err != nil {
		return b.db.fail(err, "write commit log in")
	}
	return nil
}
