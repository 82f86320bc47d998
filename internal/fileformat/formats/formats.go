// Package formats lists the kinds of file that SQL can read.
package formats

import (
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/jsonl"
)

// All has each format once.
var All = []*fileformat.Format{jsonl.Format}
