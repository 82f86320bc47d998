package storage

import "qserver/internal/storage/table"

// The types that read a table through an index.
type (
	IndexOrder  = table.IndexOrder
	IndexScan   = table.IndexScan
	IndexReader = table.IndexReader
	Seeker      = table.Seeker
	Probes      = table.Probes
	Bound       = table.Bound
	BlockCounts = table.BlockCounts
)
