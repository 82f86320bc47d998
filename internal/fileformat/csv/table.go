package csv

import (
	"context"
	"slices"
	"strings"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

type column struct {
	types.Field
	// isGuessed is false for a type that the user gave, which may drop leading zeros, and keeps spaces.
	isGuessed bool
	// currency is the symbol that the values of a guessed column may have.
	currency rune
}

type table struct {
	*settings
	files     *fileformat.Files
	fileNames []string
	env       *types.Env
	columns   []column
	// layouts has nil for an empty file.
	layouts []*layout
	rows    int64
}

func open(ctx context.Context, request fileformat.Request) (fileformat.FileTable, error) {
	options, err := readSettings(request.Options)
	if err != nil {
		return nil, err
	}
	t := &table{settings: options, files: request.Files, fileNames: request.Names, env: request.Env}
	t.layouts = make([]*layout, len(request.Names))
	s := &surveyor{Request: request, records: records{profiler: newProfiler(options)}}
	s.expected = expectationOf(request, options.names)
	var surveys []*survey
	for file, name := range request.Names {
		found, err := s.survey(ctx, name)
		if err != nil {
			return nil, textfile.Cause(ctx, request.Files, name, err)
		}
		if found == nil {
			continue
		}
		if surveys == nil {
			s.expected.expect(found.names)
			s.expected.noHeader = s.expected.noHeader || found.names == nil
		}
		surveys, t.layouts[file], t.rows = append(surveys, found), found.layout, t.rows+found.rows
	}
	switch {
	case request.Columns != nil:
		err = t.defineColumns(request.Columns, surveys)
	case surveys == nil && request.Types != nil:
		err = t.defineColumns(request.Types, nil)
	case surveys == nil:
		err = pgerr.New(pgerr.BadCopyFileFormat, `file "%s" is empty, so its columns are unknown`, request.Names[0]).
			WithHint("To read it as no rows, name the columns, as in %s.",
				options.Spell(fileformat.TypesOption, "id bigint, name text"))
	case surveys[0].names == nil:
		err = t.numberColumns(surveys)
	default:
		err = t.nameColumns(surveys)
	}
	if err == nil {
		err = t.chooseTypes(request)
	}
	if err != nil {
		return nil, err
	}
	t.guessTypes(s, surveys)
	return t, nil
}

func expectationOf(request fileformat.Request, names []string) expectation {
	e := expectation{names: map[string]bool{}}
	for _, name := range names {
		column := types.Field{Name: name, Type: types.Text}
		if at := fileformat.FindColumn(request.Types, name); at >= 0 {
			column.Type = request.Types[at].Type
		}
		e.defined = append(e.defined, column)
	}
	if request.Columns != nil {
		e.defined = request.Columns
	}
	e.noHeader = e.defined != nil
	e.expect(names)
	for _, chosen := range slices.Concat(request.Columns, request.Types) {
		e.expect([]string{chosen.Name})
		e.hasTyped = e.hasTyped || chosen.Type.Category != types.CategoryString
	}
	return e
}

// placeInOrder gives a file the table's columns by position.
func (t *table) placeInOrder(found *survey) bool {
	found.sources = make([]source, len(t.columns))
	for at := range found.sources {
		found.sources[at].position = at
	}
	fits := found.filledWidth() <= len(t.columns) && (found.room >= len(t.columns) || t.padNulls)
	found.width = len(t.columns)
	return fits
}

func (t *table) defineColumns(defined []types.Field, surveys []*survey) error {
	for _, each := range defined {
		t.columns = append(t.columns, column{Field: each})
	}
	for _, found := range surveys {
		if width := found.filledWidth(); !t.placeInOrder(found) {
			return pgerr.New(pgerr.BadCopyFileFormat,
				`file "%s" has %d columns, but the column definition list has %d`, found.name, width, len(defined)).
				WithHint("Define each of the file's columns in order, or give the types of some with %s.",
					t.Spell(fileformat.TypesOption, "name type, ..."))
		}
	}
	return nil
}

func (t *table) numberColumns(surveys []*survey) error {
	widest := slices.MaxFunc(surveys, func(a, b *survey) int { return a.filledWidth() - b.filledWidth() })
	width := widest.filledWidth()
	for _, each := range asFields(fileformat.DistinctNames(make([]string, width))) {
		t.columns = append(t.columns, column{Field: each})
	}
	for _, found := range surveys {
		if found.names != nil {
			return t.headerDiffers(found, surveys[0])
		}
		if !t.placeInOrder(found) {
			return pgerr.New(pgerr.BadCopyFileFormat,
				`file "%s" has %d columns, but "%s" has %d`, found.name, found.room, widest.name, width).
				WithHint("Give %s to fill the last ones with NULLs.", t.Spell(nullPaddingOption, "true"))
		}
	}
	return nil
}

func (t *table) headerDiffers(with, without *survey) error {
	return pgerr.New(pgerr.BadCopyFileFormat, `file "%s" has a header, but "%s" has none`, with.name, without.name).
		WithHint("Read them apart, or give %s or %s.", t.Spell(headerOption, "true"), t.Spell(headerOption, "false"))
}

// nameColumns matches the columns of files by their names.
func (t *table) nameColumns(surveys []*survey) error {
	first, known := surveys[0], map[string]int{}
	differs := func(with, without *survey, name string) error {
		return pgerr.New(pgerr.BadCopyFileFormat,
			`file "%s" has a column "%s", but "%s" does not`, with.name, name, without.name).
			WithHint("Give %s to make it NULL there.", t.Spell(unionOption, "true"))
	}
	for _, found := range surveys {
		if found.names == nil {
			return t.headerDiffers(first, found)
		}
		found.width = found.filledWidth()
		for _, name := range found.columnNames(found.width) {
			if _, isKnown := known[name]; isKnown {
				continue
			}
			if found != first && !t.union {
				return differs(found, first, name)
			}
			known[name], t.columns = len(t.columns), append(t.columns, column{Field: types.Field{Name: name}})
		}
	}
	if len(t.columns) > maxFields {
		return pgerr.New(pgerr.TooManyColumns, "the files have more than %d columns", maxFields)
	}
	for _, found := range surveys {
		found.sources = slices.Repeat([]source{{position: -1}}, len(t.columns))
		for position, name := range found.columnNames(found.width) {
			found.sources[known[name]].position = position
		}
		if at := slices.IndexFunc(found.sources, func(s source) bool { return s.position < 0 }); at >= 0 && !t.union {
			return differs(first, found, t.columns[at].Name)
		}
	}
	return nil
}

func (t *table) chooseTypes(request fileformat.Request) error {
	columns := t.Columns()
	for _, chosen := range request.Types {
		at := fileformat.FindColumn(columns, chosen.Name)
		if at < 0 {
			var names []string
			for _, each := range columns {
				names = append(names, each.Name)
			}
			err := pgerr.New(pgerr.UndefinedColumn, `file "%s" has no column "%s"`, t.fileNames[0], chosen.Name).
				WithDetail("Its columns are: %s", textfile.Excerpt(strings.Join(names, ", ")))
			if t.names == nil {
				return err
			}
			return err.WithHint("Correct its header, or give %s to match columns by position.",
				t.Spell(skipOption, "1"))
		}
		t.columns[at].Type, t.columns[at].isGuessed = chosen.Type, slices.Contains(request.Guessed, chosen.Name)
	}
	return nil
}

// guessTypes settles each column's notation, and then its type. A column's own values
// count first, then those of its file, and then those of the files with the same delimiter.
func (t *table) guessTypes(s *surveyor, surveys []*survey) {
	alike, agreed := map[byte][]*survey{}, map[byte]consensus{}
	for _, found := range surveys {
		alike[found.delimiter] = append(alike[found.delimiter], found)
	}
	for delimiter, files := range alike {
		agreed[delimiter] = s.consensus(files...)
	}
	seen := make([]profile, len(t.columns))
	for _, found := range surveys {
		inFile := s.consensus(found)
		for at := range found.sources {
			from := &found.sources[at]
			from.notation = t.notation
			if from.position >= 0 && from.position < len(found.profiles) {
				from.notation = s.notationOf(found, from.position, inFile, agreed[found.delimiter])
				s.weighDoubts(found, *from, &t.columns[at], inFile)
				seen[at].add(&found.profiles[from.position], from.notation)
			}
		}
	}
	for at := range t.columns {
		c := &t.columns[at]
		c.currency = seen[at].currency
		if c.Type != nil {
			continue
		}
		c.Type, c.isGuessed = seen[at].guess(), true
		if t.allText {
			c.Type = types.Text
		}
	}
}

func (t *table) Columns() []types.Field {
	return lists.Map(t.columns, func(each column) types.Field { return each.Field })
}

func (t *table) Rows() int64 { return t.rows }

func (t *table) ScanFiles(ctx context.Context, options rowsource.ScanOptions, files []int) fileformat.FileScan {
	n := &notifier{notify: options.Notify}
	source := textfile.Source{
		Files: t.files, Names: t.fileNames, Encoding: t.encoding,
		Begin: func(file int, text *textfile.Text) (textfile.Cutter, error) {
			return t.layouts[file].cutter(t.skipFooter.value), t.layouts[file].begin(text, t.settings, n)
		},
		NewParser: func() textfile.Parser { return newBlockParser(t, options, n) },
	}
	filled := lists.Without(files, func(file int) bool { return t.layouts[file] == nil })
	return notifyingScan{source.Scan(ctx, options.Workers, filled), n}
}
