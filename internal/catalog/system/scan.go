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

// Hidden are the system columns of the built-in relations.
var Hidden = []*catalog.Column{catalog.TableOID, catalog.Xmin}

// TableOf returns a built-in relation as a plan reads it, with Hidden as its last columns.
func TableOf(relation *catalog.Relation) rowsource.Table {
	if keys()[relation.Name] != nil {
		return keyedTable{builtinTable{relation}}
	}
	return builtinTable{relation}
}

// The estimates are fixed, so that a plan made for a new database suits it once it has grown.
const fewRows, manyRows = 100, 10_000

func (b builtinTable) Columns() []types.Field {
	return append(b.relation.Fields(), (&catalog.Relation{Columns: Hidden}).Fields()...)
}

func (builtinTable) Rows() int64 { return fewRows }

// keyedTable implements rowsource.Keyed.
type keyedTable struct{ builtinTable }

func (k keyedTable) Rows() int64 {
	return either[int64](k.relation.Name == "pg_namespace" || k.relation.Name == "schemata", fewRows, manyRows)
}

func (k keyedTable) KeyValues(position int) int64 {
	for _, each := range keys()[k.relation.Name] {
		if position < len(k.relation.Columns) && k.relation.Columns[position].Name == each.column {
			return either(each.isSchema, fewRows, k.Rows())
		}
	}
	return 0
}

func (b builtinTable) Scan(_ context.Context, options rowsource.ScanOptions) rowsource.Scan {
	return &scan{builtinTable: b, options: options}
}

// scan has one morsel, and is its own reader.
type scan struct {
	builtinTable
	options   rowsource.ScanOptions
	isStarted bool
	// rows are yet to be read.
	rows  [][]types.Value
	batch vector.Batch
}

func (s *scan) Advance() (morsels int, err error) {
	if s.isStarted {
		return 0, nil
	}
	s.isStarted = true
	in := s.options.Session.(Host).Inspector()
	if err := in.checkSecretColumns(s.relation, s.options.Columns); err != nil {
		return 0, err
	}
	s.rows, err = in.rows(s.relation, s.options.Predicates)
	return min(len(s.rows), 1), err
}

func (s *scan) NewReader() rowsource.Reader {
	s.batch.Columns = each(s.options.Columns, func(position int) *vector.Vector {
		if position >= len(s.relation.Columns) {
			return vector.New(Hidden[position-len(s.relation.Columns)].Type)
		}
		return vector.New(s.relation.Columns[position].Type)
	})
	return s
}

func (*scan) Start(int) {}

func (s *scan) Next() (*vector.Batch, error) {
	if len(s.rows) == 0 {
		return nil, nil
	}
	s.batch.Reset(0)
	for width := 0; len(s.rows) > 0 && s.batch.Rows < s.options.BatchRows && width < vector.BatchBytes; {
		for i, position := range s.options.Columns {
			s.batch.Columns[i].AppendValue(s.rows[0][position])
			width += len(s.rows[0][position].Bytes)
		}
		s.batch.Rows, s.rows = s.batch.Rows+1, s.rows[1:]
	}
	return &s.batch, nil
}

func (*scan) Close() {}
