// Package formats lists the kinds of file that SQL can read.
package formats

import (
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/csv"
	"qserver/internal/fileformat/jsonl"
	"qserver/internal/fileformat/parquet"
)

// All has each format once.
var All = []*fileformat.Format{csv.Format, jsonl.Format, parquet.Format}
