package system

import (
	"context"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// builtinTable implements rowsource.Table.
type builtinTable struct{ relation *catalog.Relation }

// TableOf returns a built-in relation as a plan reads it, with tableoid as a last column.
func TableOf(relation *catalog.Relation) rowsource.Table { return builtinTable{relation} }

func (b builtinTable) Columns() []types.Field {
	return append(b.relation.Fields(), types.Field{Name: catalog.TableOID.Name, Type: catalog.TableOID.Type})
}

func (builtinTable) Rows() int64 { return 100 }

func (b builtinTable) Scan(_ context.Context, options rowsource.ScanOptions) rowsource.Scan {
	return &scan{builtinTable: b, options: options}
}

// scan has one morsel, and is its own reader.
type scan struct {
	builtinTable
	options   rowsource.ScanOptions
	isStarted bool
	// values are those of the rows that are yet to be read.
	values []types.Value
	batch  vector.Batch
}

func (s *scan) Advance() (morsels int, err error) {
	if s.isStarted {
		return 0, nil
	}
	s.isStarted = true
	s.values, err = s.options.Session.(Host).Inspector().rows(s.relation.ID)
	return min(len(s.values), 1), err
}

func (s *scan) NewReader() rowsource.Reader {
	columns := s.Columns()
	s.batch.Columns = each(s.options.Columns, func(at int) *vector.Vector { return vector.New(columns[at].Type) })
	return s
}

func (*scan) Start(int) {}

func (s *scan) Next() (*vector.Batch, error) {
	if len(s.values) == 0 {
		return nil, nil
	}
	s.batch.Reset(0)
	for width := 0; len(s.values) > 0 && s.batch.Rows < s.options.BatchRows && width < vector.BatchBytes; {
		for i, position := range s.options.Columns {
			s.batch.Columns[i].AppendValue(s.values[position])
			width += len(s.values[position].Bytes)
		}
		s.batch.Rows, s.values = s.batch.Rows+1, s.values[len(s.relation.Columns)+1:]
	}
	return &s.batch, nil
}

func (*scan) Close() {}
