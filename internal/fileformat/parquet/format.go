// Package parquet reads Parquet files, for read_parquet.
//
// Footers, annotations and codecs are arrow-go's. Pages are decoded here: its column
// readers allocate whatever a damaged page asks for, verify no checksum, lack the LZ4
// that Spark writes, and expand dictionaries, which the executor can use as they are.
//
// A value goes from a page's encoding to a word (values.go), from there to the type
// that its annotation stands for (scalar.go), and then, where they differ, to the type
// that it was exported from and to that of the table's column (convert.go).
package parquet

import (
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
)

const unionOption = "union_by_name"

// Format is read_parquet.
var Format = &fileformat.Format{
	Function: "read_parquet",
	Options: []fileformat.Option{
		{
			Name: unionOption, Switch: true,
			Help: "Whether files may have different columns, which are NULL where they are missing",
		},
		fileformat.FoldersOption,
	},
	Open: fileformat.WithFolders(open),
}

func damaged(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.BadCopyFileFormat, format, args...).
		WithHint("The file is damaged, or was not written in full.")
}

var errShortPage error = damaged("a page ends before its values do")

// within starts an error's message with where it arose.
func within(err error, format string, args ...any) error {
	located := *pgerr.From(err)
	located.Message = pgerr.New(located.Code, format, args...).Message + ": " + located.Message
	return &located
}

func inFile(err error, name string) error {
	return within(err, `could not read Parquet file "%s"`, name)
}

// guarded turns a panic into an error, since arrow-go panics on some input that it does not expect.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged("%v", cause)
		}
	}()
	return call()
}
