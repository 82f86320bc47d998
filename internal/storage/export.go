package storage

import "qserver/internal/pgerr"

// Export lets other transactions read the catalog and the rows that this statement does, until it ends. It returns the
// number by which they ask.
func (s *Statement) Export() (int64, error) {
	if s.snapshot.isolation == ReadCommitted {
		return 0, pgerr.Unsupported("exporting the snapshot of a READ COMMITTED transaction")
	}
	shared := &s.tx.store.snapshots
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.exported == nil {
		shared.exported = map[int64]moment{}
	}
	shared.exported[s.snapshot.commit] = s.snapshot.moment
	return s.snapshot.commit, nil
}

// Import gives an exported snapshot to a transaction above ReadCommitted that has had no statement. It reports whether
// there is one.
func (tx *Transaction) Import(number int64) bool {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	shared := &tx.store.snapshots
	shared.mu.Lock()
	defer shared.mu.Unlock()
	exported, found := shared.exported[number]
	if found {
		shared.readers[exported.commit]++
		tx.snapshot = tx.newSnapshot(exported)
		tx.snapshot.observed = true
	}
	return found
}
