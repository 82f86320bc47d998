package tablefunc

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// table is the result of one crosstab, which gains a row whenever the source's first column changes.
type table struct {
	call   *function.Call
	fields []types.Field
	// cells has the rows one after another, and bytes is the size of their texts.
	cells []types.Value
	bytes int
	// reserved is how much memory the call has been granted.
	reserved int
	// name is the text of the last row's first column in the source.
	name types.Value
}

func pivoting(pivot func(*table, []types.Value) error) func(*function.Call) function.Generator {
	return function.Listed(func(call *function.Call) function.ListFunc {
		return func(dst, args []types.Value) ([]types.Value, error) {
			if call.Result.Fields == nil {
				return nil, pgerr.New(pgerr.FeatureNotSupported,
					"function returning record called in context that cannot accept type record")
			}
			t := &table{call: call, fields: call.Result.Fields, cells: dst}
			err := pivot(t, args)
			return t.cells, err
		}
	})
}

func (t *table) query(sql types.Value, visit func(columns []*types.Type, row []types.Value) error) error {
	return t.call.Session.(Host).Query(sql.Bytes, visit)
}

func (t *table) text(of *types.Type, v types.Value) types.Value {
	if v.Null {
		return types.Null()
	}
	return types.TextValue(of.FormatText(v, t.call.Env))
}

// keep counts some more bytes toward the memory limit.
func (t *table) keep(bytes int) error {
	t.bytes += bytes
	if needed := t.bytes + cap(t.cells)*function.ValueBytes; needed > t.reserved {
		t.reserved = needed + vector.BatchBytes/2
		return t.call.Reserve(t.reserved)
	}
	return nil
}

// rowFor starts a row of NULLs, unless the last row has the name. It reports whether it did.
func (t *table) rowFor(name types.Value) bool {
	if len(t.cells) > 0 && name == t.name {
		return false
	}
	for range t.fields {
		t.cells = append(t.cells, types.Null())
	}
	t.name = name
	return true
}

// set gives a column of the last row a value of the source, which is read from its text if the types differ.
func (t *table) set(column int, of *types.Type, v types.Value) (err error) {
	if wanted := t.fields[column].Type; !v.Null && !wanted.Equal(of) {
		v, err = wanted.ParseText(t.text(of, v).Bytes, t.call.Env)
	}
	if err != nil {
		return err
	}
	v.Bytes = strings.Clone(v.Bytes)
	t.cells[len(t.cells)-len(t.fields)+column] = v
	return t.keep(len(v.Bytes))
}

func badSource(detail string) error {
	return pgerr.New(pgerr.InvalidParameterValue, "invalid crosstab source data query").WithDetail("%s", detail)
}

func badResult(format string, args ...any) error {
	return pgerr.New(pgerr.DatatypeMismatch, "invalid crosstab return type").WithDetail(format, args...)
}

const tooFewColumns = "Return row must have at least two columns."

// byPosition fills a row's columns with its values in the order that they come, and drops those left over.
func byPosition(t *table, args []types.Value) error {
	next := 0
	return t.query(args[0], func(columns []*types.Type, row []types.Value) error {
		if len(t.cells) == 0 {
			if err := t.checkTypes(columns); err != nil {
				return err
			}
		}
		if t.rowFor(t.text(columns[0], row[0])) {
			if err := t.set(0, columns[0], row[0]); err != nil {
				return err
			}
			next = 0
		}
		if next++; next >= len(t.fields) {
			return nil
		}
		return t.set(next, columns[2], row[2])
	})
}

func (t *table) checkTypes(columns []*types.Type) error {
	suits := func(source, result *types.Type) bool {
		return source.DeclaredOID() == result.DeclaredOID() && (result.Mod == types.NoMod || result.Mod == source.Mod)
	}
	switch {
	case len(columns) != 3:
		return badSource("The query must return 3 columns: row_name, category, and value.")
	case len(t.fields) < 2:
		return badResult(tooFewColumns)
	case !suits(columns[0], t.fields[0].Type):
		return badResult("Source row_name datatype %s does not match return row_name datatype %s.",
			columns[0].Format(), t.fields[0].Type.Format())
	}
	for i, field := range t.fields[1:] {
		if !suits(columns[2], field.Type) {
			return badResult("Source value datatype %s does not match return value datatype %s in column %d.",
				columns[2].Format(), field.Type.Format(), i+2)
		}
	}
	return nil
}

// byCategory puts each value in the column of its category. The source's columns before its last two are copied from
// a row's first source row.
func byCategory(t *table, args []types.Value) error {
	if len(t.fields) < 2 {
		return badResult(tooFewColumns)
	}
	places, err := t.categories(args[1])
	if err != nil {
		return err
	}
	return t.query(args[0], func(columns []*types.Type, row []types.Value) error {
		copied := len(columns) - 2
		switch {
		case len(places) == 0:
			return pgerr.New(pgerr.CardinalityViolation, "crosstab categories query must return at least one row")
		case copied < 1:
			return badSource("The query must return at least 3 columns: row_name, category, and value.")
		case copied+len(places) != len(t.fields):
			return badResult("Return row must have %d columns, not %d.", copied+len(places), len(t.fields))
		}
		if t.rowFor(t.text(columns[0], row[0])) {
			for i := range copied {
				if err := t.set(i, columns[i], row[i]); err != nil {
					return err
				}
			}
		}
		if place, isListed := places[t.text(columns[copied], row[copied])]; isListed {
			return t.set(copied+place, columns[copied+1], row[copied+1])
		}
		return nil
	})
}

// categories returns the place of each among them, by its text.
func (t *table) categories(sql types.Value) (map[types.Value]int, error) {
	places := map[types.Value]int{}
	return places, t.query(sql, func(columns []*types.Type, row []types.Value) error {
		if len(columns) != 1 {
			return pgerr.New(pgerr.InvalidParameterValue, "invalid crosstab categories query").
				WithDetail("The query must return one column.")
		}
		category := t.text(columns[0], row[0])
		switch _, repeats := places[category]; {
		case category.Null:
			return pgerr.New(pgerr.NullValueNotAllowed, "crosstab category value must not be null")
		case repeats:
			return pgerr.New(pgerr.DuplicateObject, "duplicate category name")
		}
		places[category] = len(places)
		return t.keep(len(category.Bytes) + 2*function.ValueBytes)
	})
}
