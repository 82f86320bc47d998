package recordstore

import "context"

// Other packages hold the records by these interfaces. That keeps Pebble's types out of their reach, and halves the
// time of a build: Go compiles a generic type's methods again in every package that can reach it.

// Writable is the records of a folder, open for writing. Its methods are those of DB.
type Writable interface {
	NewBatch() Batch
	Snapshot() (Snapshot, error)
	EachIn(low, high []byte, visit func(key, value []byte) error) error
	SyncWatermark() error
	Compact(ctx context.Context) error
	Failure() error
	Close() error
}

// Batch is changes to the records that last or vanish together.
type Batch interface {
	Set(key, value []byte) error
	Delete(key []byte) error
	DeleteRange(low, high []byte) error
	Empty() bool
	// Len is the size in bytes.
	Len() int
	// Apply puts the batch in the log, after those before it. It does not wait for the disk. Calls must not overlap.
	Apply() error
	// Wait returns when the batch that was applied is durable, and counted as acknowledged. It ends the batch.
	Wait() error
}

// Listing is records that can be read through.
type Listing interface {
	// Each visits the records in the order of their keys.
	Each(visit func(key, value []byte) error) error
}

// Snapshot is the records at one moment.
type Snapshot interface {
	Listing
	// Close ends the snapshot. Each has told of any error in reading it.
	Close()
}
