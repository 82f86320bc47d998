package storage

import (
	"slices"

	"qserver/internal/storage/record"
	"qserver/internal/types"
)

// xids gives out the IDs of transactions, and knows which are running. The mutex of snapshots guards it.
//
//  1. A transaction takes an ID when it first writes or is asked for one. Commits may come in another order.
//  2. A committed ID ends in the same step that publishes its state, so ended describes the latest state exactly.
//  3. No ID that is stored, or that a client has asked for, is given again. A record bounds those: see reserveXID.
type xids struct {
	last uint64
	// running ascends.
	running []uint64
	ended   types.Snapshot
}

// xidStride is how far ahead the record is kept, and so how many IDs a restart may skip.
const xidStride = 4096

func newXIDs(last uint64) xids {
	return xids{last: last, ended: types.Snapshot{Xmin: last + 1, Xmax: last + 1}}
}

func (x *xids) begin() uint64 {
	for x.last++; uint32(x.last) < types.FirstXID; {
		x.last++
	}
	x.running = append(x.running, x.last)
	return x.last
}

// end does nothing for an ID that is not running.
func (x *xids) end(id uint64) {
	i, isRunning := slices.BinarySearch(x.running, id)
	if !isRunning {
		return
	}
	x.running = slices.Delete(x.running, i, i+1)
	xmax := max(x.ended.Xmax, id+1)
	x.ended = types.Snapshot{Xmin: xmax, Xmax: xmax}
	if older, _ := slices.BinarySearch(x.running, xmax); older > 0 {
		x.ended.Xmin, x.ended.Running = x.running[0], slices.Clone(x.running[:older])
	}
}

// reserveXID sees to it that a restart goes on above an ID.
func (d *draft) reserveXID(id uint64) error {
	if id <= d.reservedXID {
		return nil
	}
	d.reservedXID = id + xidStride
	var w record.Writer
	w.Int(int64(d.reservedXID))
	return d.batch.Set(recordKey(xidRecord, 0), w.Data)
}

func (tx *Transaction) assignXID() uint64 {
	if tx.xid == 0 {
		shared := &tx.store.snapshots
		shared.mu.Lock()
		defer shared.mu.Unlock()
		tx.xid = shared.xids.begin()
	}
	return tx.xid
}

func (tx *Transaction) releaseXID() {
	if tx.xid != 0 {
		shared := &tx.store.snapshots
		shared.mu.Lock()
		defer shared.mu.Unlock()
		shared.xids.end(tx.xid)
		tx.xid = 0
	}
}

// XID returns the transaction's ID, and gives it one if it has none.
func (s *Statement) XID() (uint64, error) {
	s.tx.mu.Lock()
	id := s.tx.assignXID()
	s.tx.mu.Unlock()
	if id <= s.tx.store.snapshots.latest.Load().reservedXID {
		return id, nil
	}
	return id, s.tx.store.commit(func(d *draft) error {
		d.freesSpace = true
		return d.reserveXID(id)
	})
}

// HasXID reports whether the transaction has written, or has been asked for its ID.
func (s *Statement) HasXID() bool {
	s.tx.mu.Lock()
	defer s.tx.mu.Unlock()
	return s.tx.xid != 0 || s.tx.hasWritten()
}

// NextXID returns the ID that the next transaction to need one would get.
func (s *Statement) NextXID() uint64 {
	shared := &s.tx.store.snapshots
	shared.mu.Lock()
	defer shared.mu.Unlock()
	return shared.xids.last + 1
}

// Ended returns the transactions that had ended when the statement's snapshot was taken.
func (s *Statement) Ended() types.Snapshot { return s.snapshot.ended }

// CatalogXID returns the ID of the last transaction that changed a catalog which the statement sees.
// After a restart it is one that is no less.
func (s *Statement) CatalogXID() (uint64, error) {
	if len(s.start.objects) > 0 {
		return s.XID()
	}
	return s.snapshot.catalogXID, nil
}
