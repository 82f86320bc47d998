package write

import (
	"math"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// RowError is an error about one row of a Write's input, so that COPY can name its line.
type RowError struct {
	// Row counts the input's rows from 0.
	Row int64
	Err *pgerr.Error
}

func (e *RowError) Error() string { return e.Err.Error() }

func (e *RowError) Unwrap() error { return e.Err }

// fault is the first of some rows that has been found to break a constraint. The zero value is none.
type fault struct {
	row int
	err *pgerr.Error
}

// isAfter reports whether a fault in a row would be met before this one.
func (f fault) isAfter(row int) bool { return f.err == nil || row < f.row }

// in returns the fault as the error of its rows, or nil.
func (f fault) in(r *rows) error {
	if f.err == nil {
		return nil
	}
	return &RowError{Row: int64(r.origins[f.row]), Err: f.err}
}

func (s *Statement) notNullViolation(table *catalog.Relation, column *catalog.Column) *pgerr.Error {
	err := s.violation(table, "", pgerr.NotNullViolation,
		`null value in column "%s" of relation "%s" violates not-null constraint`, column.Name, table.Name)
	err.Column = column.Name
	return err
}

// checkValues finds the first row in which a change breaks NOT NULL, a check or the bound of a partition.
func (t *table) checkValues(r *rows, changed change) (first fault, err error) {
	for position, column := range t.relation.Columns {
		if !column.NotNull || !changed.touches(position) {
			continue
		}
		if row := slices.Index(r.columns[position].Nulls, true); row >= 0 && first.isAfter(row) {
			first = fault{row, t.notNullViolation(t.relation, column)}
		}
	}
	for i, condition := range t.checks {
		// A valid check still holds for a row in which nothing that it reads has changed.
		if check := t.constraints.Checks[i].Constraint; check.NotValid || changed.touches(condition.reads...) {
			if err := t.checkCondition(r, check, condition, &first); err != nil {
				return first, err
			}
		}
	}
	if err := t.checkPlace(t.relation, r, changed, &first); err != nil {
		return first, err
	}
	return t.withFailingRow(first, r)
}

// withFailingRow adds its row to a fault, if there is one.
func (s *Statement) withFailingRow(f fault, r *rows) (fault, error) {
	if f.err == nil {
		return f, nil
	}
	whole, err := r.whole()
	if err == nil {
		f.err = f.err.WithDetail("Failing row contains (%s).", s.describe(whole.Columns, f.row, longestValue))
	}
	return f, err
}

func (t *table) checkCondition(r *rows, check *catalog.Check, condition *formula, first *fault) error {
	holds, err := condition.of(r)
	if err != nil {
		return err
	}
	for row, word := range holds.Words {
		if word == 0 && !holds.IsNull(row) && first.isAfter(row) {
			*first = fault{row, t.violation(t.relation, check.Name, pgerr.CheckViolation,
				`new row for relation "%s" violates check constraint "%s"`, t.relation.Name, check.Name)}
		}
	}
	return nil
}

// checkUnique claims the values that some rows are to have in a key. As in PostgreSQL,
// a value is free if the row that has it is updated earlier, but not if it is updated later.
func (t *table) checkUnique(r *rows, key uniqueKey, first *fault) error {
	claims, err := t.claim(r, storage.ConflictFails, key)
	if err != nil {
		return err
	}
	claim := claims[0]
	for row, holder := range claim.Existing {
		isFree := claim.Twin[row] < 0 && (holder == 0 || (r.ids != nil && comesBy(r.ids, holder, row)))
		if !isFree && first.isAfter(row) {
			*first = fault{row, t.duplicateError(r, key, row)}
			break
		}
	}
	return nil
}

func (t *table) duplicateError(r *rows, key uniqueKey, row int) *pgerr.Error {
	return t.violation(t.relation, key.Name, pgerr.UniqueViolation,
		`duplicate key value violates unique constraint "%s"`, key.Name).
		WithDetail("Key %s already exists.", t.describeTerms(r, key, row))
}

// describeTerms prints "(a, lower(b))=(1, x)".
func (t *table) describeTerms(r *rows, key uniqueKey, row int) string {
	positions := key.positions[:len(key.Terms())]
	names := make([]string, len(positions))
	for i, position := range positions {
		if hidden := position - len(t.relation.Columns); hidden >= 0 {
			names[i] = t.constraints.HiddenTexts[hidden]
		} else {
			names[i] = parser.QuoteIdentifier(t.relation.Columns[position].Name)
		}
	}
	values := t.describe(lists.Gather(r.columns, positions), row, math.MaxInt)
	return "(" + strings.Join(names, ", ") + ")=(" + values + ")"
}

// comesBy reports whether an ID is that of a row or of one before it. It is most often the row's own, or near.
func comesBy(ids []int64, id int64, row int) bool {
	for row >= 0 && ids[row] != id {
		row--
	}
	return row >= 0
}

// violation returns an error with the fields that name a table and its constraint.
func (s *Statement) violation(
	table *catalog.Relation, constraint string, code pgerr.Code, format string, args ...any,
) *pgerr.Error {
	err := pgerr.New(code, format, args...)
	err.Table, err.Constraint = table.Name, constraint
	if schema := s.storage.Catalog().SchemaByID(table.Schema); schema != nil {
		err.Schema = schema.Name
	}
	return err
}

// longestValue is where the values of a failing row are cut short.
const longestValue = 64

// describe prints a row for an error's detail.
func (s *Statement) describe(columns []*vector.Vector, row, longest int) string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = "null"
		if value := column.Value(row); !value.Null {
			texts[i] = column.Type.FormatText(value, s.eval.Function.Env)
		}
		if len(texts[i]) > longest {
			texts[i] = parser.ClipName(texts[i], longest) + "..."
		}
	}
	return strings.Join(texts, ", ")
}

// describeKey prints "(a, b)=(1, 2)", with each name passed through spell.
func (s *Statement) describeKey(
	table *catalog.Relation, columns []catalog.ColumnID, values []*vector.Vector, row int, spell func(string) string,
) string {
	names := lists.Map(columns, func(id catalog.ColumnID) string { return spell(table.ColumnByID(id).Name) })
	return "(" + strings.Join(names, ", ") + ")=(" + s.describe(values, row, math.MaxInt) + ")"
}
