// Package jsonl reads files of JSON objects, one to a row: JSON lines, objects
// that each take several lines, or one array of them. Each key becomes a column.
package jsonl

import (
	"cmp"
	"context"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/lists"
	"qserver/internal/types"
)

const (
	recordsOption = "records"
	// wholeColumn holds each document when records is false.
	wholeColumn = "json"
)

// Format is read_json.
var Format = &fileformat.Format{
	Function: "read_json",
	Options: []fileformat.Option{
		{
			Name: recordsOption, Switch: true,
			Help: "whether each JSON key is a column; if false, the column json has each document whole",
		},
		textfile.SampleOption,
		textfile.EncodingOption, fileformat.FoldersOption,
	},
	Open: fileformat.WithFolders(open),
}

// table implements fileformat.FileTable.
type table struct {
	fileformat.Request
	encoding textfile.Encoding
	// whole says that a document is one value, and not a row of them.
	whole   bool
	columns []column
	// byKey has the position of each key's column.
	byKey map[string]int
	rows  int64
}

type column struct {
	types.Field
	// isGuessed says that the sample chose the type, and not the user.
	isGuessed bool
}

func open(ctx context.Context, request fileformat.Request) (_ fileformat.FileTable, err error) {
	t := &table{Request: request}
	if t.encoding, err = textfile.EncodingOf(request.Options); err != nil {
		return nil, err
	}
	records, given, err := request.Options.Bool(recordsOption)
	if err != nil {
		return nil, err
	}
	t.whole = given && !records
	size, err := textfile.SampleOf(request.Options)
	if err != nil {
		return nil, err
	}
	found, err := t.sample(ctx, cmp.Or(size, defaultSampleRows))
	if err != nil {
		return nil, err
	}
	return t, t.chooseColumns(found)
}

func (t *table) Columns() []types.Field {
	return lists.Map(t.columns, func(c column) types.Field { return c.Field })
}

func (t *table) Rows() int64 { return t.rows }

func (t *table) ScanFiles(ctx context.Context, options rowsource.ScanOptions, files []int) fileformat.FileScan {
	layouts := make([]layout, len(t.Names))
	return textfile.Source{
		Files: t.Files, Names: t.Names, Encoding: t.encoding,
		Begin: func(file int, text *textfile.Text) (textfile.Cutter, error) {
			layouts[file] = layoutOf(text)
			return layouts[file].cutter(), nil
		},
		NewParser: func() textfile.Parser { return newParser(t, options, layouts) },
	}.Scan(ctx, options.Workers, files)
}
