package storage

import "sync/atomic"

// RowCounts is how many rows a transaction has dealt with, whether or not that was undone.
type RowCounts struct {
	Inserted, Updated, Deleted atomic.Int64
	// Returned are those that scans have put out, of which Fetched were found by an index.
	Returned, Fetched atomic.Int64
}

// CountRead adds the rows that a scan has put out to the transaction's Counts.
func (s *Statement) CountRead(rows int, byIndex bool) {
	if s.tx.Counts.Returned.Add(int64(rows)); byIndex {
		s.tx.Counts.Fetched.Add(int64(rows))
	}
}
