package executor

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// insert stores every row before it returns any, so a reader that stops early leaves no write half done.
func (b *builder) insert(n *plan.Insert) source {
	return b.serial(b.build(n.Source.Input, n.Source.From), func(s *stream) (readerFunc, error) {
		returned := rowList{memory: &s.memory}
		err := b.run.each(firstWorker, s.input, func(batch *vector.Batch) error {
			if err := b.run.store(n.Table, batch.Flatten()); err != nil || len(n.Output) == 0 {
				return err
			}
			return returned.add(0, batch)
		})
		return returned.reader(), err
	})
}

func (r *run) store(table *catalog.Relation, rows *vector.Batch) error {
	if err := r.checkNotNull(table, rows); err != nil {
		return err
	}
	r.storageMu.Lock()
	defer r.storageMu.Unlock()
	if err := r.Storage.Append(r.Context.Ctx, table, rows); err != nil {
		return err
	}
	r.written += int64(rows.Rows)
	return nil
}

// checkNotNull reports the first row that has a NULL where the table allows none.
func (r *run) checkNotNull(table *catalog.Relation, rows *vector.Batch) error {
	var violated *catalog.Column
	first := rows.Rows
	for i, column := range table.Columns {
		if nulls := rows.Columns[i].Nulls; column.NotNull && nulls != nil {
			if row := slices.Index(nulls[:first], true); row >= 0 {
				violated, first = column, row
			}
		}
	}
	if violated == nil {
		return nil
	}
	err := pgerr.New(pgerr.NotNullViolation, `null value in column "%s" of relation "%s" violates not-null constraint`, violated.Name, table.Name).
		WithDetail("Failing row contains (%s).", describeRow(rows, first, r.Context.Env))
	err.Table, err.Column = table.Name, violated.Name
	return &RowError{Row: r.written + int64(first), Err: err}
}

// RowError is an error about one row that was to be stored, so that COPY can name its line.
type RowError struct {
	// Row counts the statement's rows from 0.
	Row int64
	Err *pgerr.Error
}

func (e *RowError) Error() string { return e.Err.Error() }

func (e *RowError) Unwrap() error { return e.Err }

// describeRow prints a row for an error's detail, with long values cut short.
func describeRow(rows *vector.Batch, row int, env *types.Env) string {
	const longest = 64
	texts := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		texts[i] = "null"
		if value := column.Value(row); !value.Null {
			texts[i] = column.Type.FormatText(value, env)
		}
		if len(texts[i]) > longest {
			texts[i] = strings.ToValidUTF8(texts[i][:longest], "") + "..."
		}
	}
	return strings.Join(texts, ", ")
}
