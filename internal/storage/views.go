package storage

import "qserver/internal/storage/table"

// The types that read a table.
type (
	View         = table.View
	Scan         = table.Scan
	ScanOptions  = table.ScanOptions
	Reader       = table.Reader
	Match        = table.Match
	IndexOrder   = table.IndexOrder
	IndexScan    = table.IndexScan
	SeriesLister = table.SeriesLister
	IndexReader  = table.IndexReader
	Seeker       = table.Seeker
	Probes       = table.Probes
	Bound        = table.Bound
	BlockCounts  = table.BlockCounts
	Extent       = table.Extent
)
