package csv

import (
	"slices"
	"unsafe"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// blockParser splits a batch of rows, and then converts each wanted column in a loop of its own.
type blockParser struct {
	records
	table     *table
	batchRows int
	wanted    []int
	// readers and cells have an entry for each wanted column.
	readers []valueReader
	cells   [][]field
	batch   *vector.Batch
}

func newBlockParser(t *table, options rowsource.ScanOptions, n *notifier) *blockParser {
	p := &blockParser{
		records: records{profiler: newProfiler(t.settings), notifier: n},
		table:   t, batchRows: options.BatchRows, wanted: options.Columns,
		readers: make([]valueReader, len(options.Columns)),
		cells:   make([][]field, len(options.Columns)), batch: &vector.Batch{},
	}
	for _, at := range options.Columns {
		p.batch.Columns = append(p.batch.Columns, vector.New(t.columns[at].Type))
	}
	return p
}

func (p *blockParser) Start(block *textfile.Block) {
	file := p.table.layouts[block.File]
	if file != p.file {
		for i, at := range p.wanted {
			p.readers[i] = newValueReader(&p.table.columns[at], file.sources[at], p.profiler, p.table.env)
		}
	}
	p.start(file, block, file.width)
}

func (p *blockParser) Next() (*vector.Batch, error) {
	rows, failure := p.splitRows()
	for i, out := range p.batch.Columns {
		// After a failure, the other columns are converted only to find an earlier one.
		out.Reset(rows)
		reader, cells := &p.readers[i], p.cells[i][:rows]
		if reader.Type.Is(types.Text) || (reader.Type.Is(types.Varchar) && reader.Type.Mod == types.NoMod) {
			p.convertTexts(reader, cells, out)
		} else if row, err := p.convert(reader, cells, out); err != nil {
			rows, failure = row, err
		}
	}
	if failure != nil || rows == 0 {
		return nil, failure
	}
	p.batch.Rows = rows
	return p.batch, nil
}

func (p *blockParser) splitRows() (rows int, err error) {
	for i := range p.cells {
		p.cells[i] = p.cells[i][:0]
	}
	for ; rows < p.batchRows; rows++ {
		if more, err := p.next(); !more {
			return rows, err
		}
		for i := range p.readers {
			cell := field{form: absent}
			if position := p.readers[i].position; position >= 0 {
				cell = p.fields[position]
			}
			p.cells[i] = append(p.cells[i], cell)
		}
	}
	return rows, nil
}

// textOf returns a field of a column of text, which is a part of the data unless it has escapes.
func (p *blockParser) textOf(reader *valueReader, f field, trims bool) (text string, isNull bool) {
	text = p.file.text(f, p.data, &p.unescaped)
	if f.isQuoted() {
		isNull = p.file.quotedNulls && text == p.null.value
		if isNull && !p.quotedNulls.given && !p.null.given {
			p.tellChange(reader, f, quotesToNull, types.Null())
		}
		return text, isNull
	}
	written := len(text)
	if trims {
		text = trim(text)
	}
	isNull = text == p.null.value || f.form == absent
	if len(text) <= len("NULL") && slices.Contains(p.file.bareNulls, text) {
		p.tellChange(reader, f, wordToNull, types.Null())
		return text, true
	}
	if len(text) < written && !p.trim.given {
		value := types.TextValue(text)
		value.Null = isNull
		p.tellChange(reader, f, spacesDropped, value)
	}
	return text, isNull
}

func (p *blockParser) trims(reader *valueReader) bool {
	return p.trim.or(p.file.isPadded || ((reader.isGuessed || p.sparesCopy) && !p.file.keepsSpaces))
}

func (p *blockParser) convertTexts(reader *valueReader, cells []field, out *vector.Vector) {
	trims, copies := p.trims(reader), slices.ContainsFunc(cells, func(f field) bool { return f.form == escaped })
	if !copies {
		out.BorrowHeap(p.data)
	}
	for row, f := range cells {
		switch text, isNull := p.textOf(reader, f, trims); {
		case isNull:
			out.SetNull(row)
		case copies:
			out.SetText(row, text)
		case text == "":
			out.Words[row] = 0
		default:
			out.Words[row] = vector.Span(offsetIn(p.data, text), len(text))
		}
	}
}

// offsetIn returns where in data a part of it starts.
func offsetIn(data []byte, part string) int {
	return int(uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(data))))
}

// convert returns the row of the first value that it cannot read.
func (p *blockParser) convert(reader *valueReader, cells []field, out *vector.Vector) (int, error) {
	for row, f := range cells {
		if word, scale, ok := reader.quick(f.in(p.data)); ok {
			out.SetWord(row, word, scale)
			continue
		}
		value, err := p.read(reader, f)
		if err != nil {
			return row, err
		}
		out.Set(row, value)
	}
	return 0, nil
}

func (p *blockParser) read(reader *valueReader, f field) (value types.Value, err error) {
	var text string
	isString := reader.Type.Category == types.CategoryString
	// Spaces and "" may count in other types too, such as json, bytea and enums.
	if isString || (reader.kind == textKind && p.file.isExact) {
		text, value.Null = p.textOf(reader, f, p.trims(reader))
		if !value.Null {
			value, err = reader.Type.ParseText(text, reader.env)
		}
		if err == nil {
			return value, nil
		}
	}
	if !isString {
		text, reader.change = p.value(f), unchanged
		value, err = reader.read(text)
	}
	if err != nil {
		return value, reader.explain(err, text, p.block, int(f.start))
	}
	if reader.change != unchanged {
		p.tellChange(reader, f, reader.change, value)
	}
	return value, nil
}
