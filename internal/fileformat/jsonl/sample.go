package jsonl

import (
	"context"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

const (
	defaultSampleRows = 100_000
	// sampledFiles is how many of a pattern's files share the sample.
	sampledFiles = 16
	// maxKeys is the most columns that a table may have.
	maxKeys = 1600
)

// sample is the keys of some documents, in the order in which they first came.
type sample struct {
	*table
	keys      []string
	shapes    []shapes
	positions map[string]int
}

// sample reads the first rows of the first file, the last, and some between. It also estimates the table's rows.
func (t *table) sample(ctx context.Context, rows int) (*sample, error) {
	s, files := &sample{table: t, positions: map[string]int{}}, len(t.Names)
	if rows != textfile.AllRows {
		files = min(files, sampledFiles)
	}
	if t.whole {
		s.add(wholeColumn, container)
	}
	estimate := 0.0
	for i := range files {
		name := t.Names[i*(len(t.Names)-1)/max(files-1, 1)]
		inFile, err := s.readFile(ctx, name, 1+(rows-1)/files)
		if err != nil {
			return nil, textfile.Cause(ctx, t.Files, name, err)
		}
		estimate += inFile
	}
	t.rows = int64(estimate * float64(len(t.Names)) / float64(files))
	return s, nil
}

func (s *sample) readFile(ctx context.Context, name string, wanted int) (estimatedRows float64, _ error) {
	text, err := textfile.Open(s.Files, name, s.encoding)
	if err != nil {
		return 0, err
	}
	defer text.Close()
	var (
		block       textfile.Block
		rows, bytes int
	)
	layout, reader := layoutOf(text), documents{options: s.Options, whole: s.whole}
	for rows < wanted && !block.Last {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if found, err := text.Next(&block, layout.cutter()); !found {
			return float64(rows), err
		}
		reader.reset(&block, layout)
		read, err := s.readBlock(&reader, wanted-rows)
		if err != nil {
			return 0, err
		}
		rows, bytes = rows+read, bytes+reader.at
	}
	return float64(rows) * float64(text.EstimatedBytes()) / float64(max(bytes, 1)), nil
}

func (s *sample) readBlock(reader *documents, wanted int) (rows int, _ error) {
	for ; rows < wanted; rows++ {
		if found, err := reader.next(); !found {
			return rows, err
		}
		for _, m := range reader.members {
			if s.Request.Columns == nil || len(s.keys) <= maxKeys {
				s.add(m.key, s.shapeOf(m.value))
			}
		}
		if s.Request.Columns == nil && len(s.keys) > maxKeys {
			return 0, reader.failure(pgerr.TooManyColumns, "there are more than %d different keys", maxKeys).
				WithHint("Give %s to read each document as one value.", s.Options.Spell(recordsOption, "false"))
		}
	}
	return rows, nil
}

// shapeOf also sees that a string such as 0000-00-00 is no date, and that a number is too large for any type.
func (s *sample) shapeOf(value jsontext.Value) shapes {
	shape := exactShapeOf(value)
	if shape&(date|localTime|zonedTime|exponent) == 0 {
		return shape
	}
	if _, err := shape.guess().ParseText(value.Text(), s.Env); err == nil {
		return shape
	}
	if shape&exponent != 0 {
		return container
	}
	return otherString
}

func (s *sample) add(key string, shape shapes) {
	position, known := s.positions[key]
	if !known {
		key, position = strings.Clone(key), len(s.keys)
		s.keys, s.shapes, s.positions[key] = append(s.keys, key), append(s.shapes, 0), position
	}
	s.shapes[position] |= shape
}

func (t *table) chooseColumns(found *sample) error {
	t.byKey = found.positions
	for i, name := range fileformat.DistinctNames(found.keys) {
		t.columns = append(t.columns,
			column{Field: types.Field{Name: name, Type: found.shapes[i].guess()}, isGuessed: true})
	}
	if t.Request.Columns != nil {
		t.useDefinitions(found.keys)
	}
	guessed := t.Columns()
	for _, chosen := range t.Types {
		i := fileformat.FindColumn(guessed, chosen.Name)
		if i < 0 {
			return pgerr.New(pgerr.UndefinedColumn,
				`file "%s" has no key "%s" in the rows that were sampled`, t.Names[0], chosen.Name).
				WithHint("Give %s to look at every row.", t.Options.Spell(textfile.SampleOption.Name, "all"))
		}
		t.columns[i].Type, t.columns[i].isGuessed = chosen.Type, false
	}
	return nil
}

// useDefinitions has just the columns of a column definition list. One whose key the sample lacks may still turn up.
func (t *table) useDefinitions(keys []string) {
	sampled := t.Columns()
	t.columns, t.byKey = nil, map[string]int{}
	for position, defined := range t.Request.Columns {
		t.columns, t.byKey[defined.Name] = append(t.columns, column{Field: defined}), position
	}
	for position, defined := range t.Request.Columns {
		if t.whole && position == 0 {
			t.byKey = map[string]int{wholeColumn: 0}
		} else if i := fileformat.FindColumn(sampled, defined.Name); i >= 0 && !t.whole {
			if _, taken := t.byKey[keys[i]]; !taken {
				t.byKey[keys[i]] = position
			}
		}
	}
}
