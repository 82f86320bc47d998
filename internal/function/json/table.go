package json

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/json/pathquery"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
)

// TableLevel is a row path of JSON_TABLE, with its columns. Each of its items
// is joined to the rows of each nested level in turn, or to NULLs if there are none.
type TableLevel struct {
	Path    string
	Columns []TableColumn
	Nested  []TableLevel
}

// TableColumn is a column of JSON_TABLE.
type TableColumn struct {
	Query
	// Path is empty for a column that numbers the rows.
	Path string
	// Field is the column's place in the result, and Fallbacks that of the first of its two among the arguments.
	Field, Fallbacks int
}

// Table returns the function of one JSON_TABLE. Its arguments are the document,
// the names and values of some variables in turn, and the columns' fallbacks.
func Table(root TableLevel, variables int, failsOnError bool) *function.Function {
	return &function.Function{
		Name: "JSON_TABLE", Kind: function.SetReturning,
		Result: types.Record, SeesNulls: true, Volatility: function.Stable,
		NewGenerator: function.Listed(func(call *function.Call) function.ListFunc {
			t := &table{call: call, failsOnError: failsOnError, passed: passing{types: call.Args[1:][:2*variables]}}
			t.row = slices.Repeat([]types.Value{types.Null()}, len(call.Result.Fields))
			scan := t.newScan(root)
			return func(dst, args []types.Value) ([]types.Value, error) {
				if err := t.passed.load(call, args[1:][:2*variables]); err != nil || args[0].Null {
					return dst, err
				}
				t.args, t.rows, t.copied = args, dst, 0
				err := t.scan(scan, args[0].JSONB())
				return t.rows, err
			}
		}),
	}
}

type table struct {
	call         *function.Call
	failsOnError bool
	passed       passing
	// row is the one being made, and is NULL in the columns of levels that are not under way.
	args, row, rows []types.Value
	// copied is the size of the strings in rows.
	copied int
}

// tableScan is the state of a level.
type tableScan struct {
	TableLevel
	pathquery.Evaluator
	askers []*asker
	nested []*tableScan
}

func (t *table) newScan(level TableLevel) *tableScan {
	s := &tableScan{TableLevel: level}
	t.passed.serve(&s.Evaluator, t.call)
	for _, column := range level.Columns {
		field := t.call.Result.Fields[column.Field]
		a := newAsker(column.Query, field.Type)
		a.column = field.Name
		if column.Path != "" {
			a.argTypes = append([]*types.Type{types.JSONB, types.JSONPath}, t.call.Args[column.Fallbacks:][:2]...)
		}
		t.passed.serve(&a.Evaluator, t.call)
		s.askers = append(s.askers, a)
	}
	for _, nested := range level.Nested {
		s.nested = append(s.nested, t.newScan(nested))
	}
	return s
}

func (t *table) scan(s *tableScan, doc jsonb.Value) error {
	items, err := s.Query(s.Path, doc)
	if err != nil {
		if pathquery.CanSuppress(err) && !t.failsOnError {
			return nil
		}
		return err
	}
	for i, it := range items {
		if err := t.fill(s, it.Value, i+1); err != nil {
			return err
		}
		before := len(t.rows)
		for _, nested := range s.nested {
			if err := t.scan(nested, it.Value); err != nil {
				return err
			}
		}
		if len(t.rows) == before {
			t.rows = append(t.rows, t.row...)
		}
		if err := t.call.Reserve(t.copied + len(t.rows)*function.ValueBytes); err != nil {
			return err
		}
	}
	for _, column := range s.Columns {
		t.row[column.Field] = types.Null()
	}
	return nil
}

func (t *table) fill(s *tableScan, item jsonb.Value, number int) (err error) {
	for i, column := range s.Columns {
		value := types.IntValue(int64(number))
		if column.Path != "" {
			fallbacks := t.args[column.Fallbacks:]
			if value, err = s.askers[i].ask([]types.Value{
				asJSON(item), types.TextValue(column.Path), fallbacks[0], fallbacks[1],
			}); err != nil {
				return err
			}
		}
		value.Bytes, t.copied = strings.Clone(value.Bytes), t.copied+len(value.Bytes)
		t.row[column.Field] = value
	}
	return nil
}
