package copying

import (
	"errors"
	"io"

	"qserver/internal/catalog"
	"qserver/internal/engine/statement"
	"qserver/internal/executor/write"
	"qserver/internal/fileformat/pgcopy"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/vector"
)

// load is one COPY FROM.
type load struct {
	*command
	snap    *statement.Snapshot
	table   copiedTable
	options *copyOptions
	// defaultPlans has a plan for each column whose default the data has asked for.
	defaultPlans map[int]*plan.Statement

	skipped int64
}

func (c *command) copyFrom() (rows int64, err error) {
	err = c.runner.InSnapshot(func(snap *statement.Snapshot) (err error) {
		l := &load{command: c, snap: snap, defaultPlans: map[int]*plan.Statement{}}
		rows, err = l.run()
		return err
	})
	return rows, err
}

func (l *load) run() (rows int64, err error) {
	if l.table, err = l.resolveTable(l.snap, false); err != nil {
		return 0, err
	}
	if err := l.runner.CheckWritable("COPY FROM"); err != nil {
		return 0, err
	}
	if l.options, err = readCopyOptions(l.node, l.runner.Settings.Current().ClientEncoding); err != nil {
		return 0, err
	}
	if l.table.Kind == catalog.View && !l.table.HasInsteadOf(catalog.OnInsert) {
		return 0, pgerr.New(pgerr.WrongObjectType, `cannot copy to view "%s"`, l.table.Name).
			WithHint("To enable copying to a view, provide an INSTEAD OF INSERT trigger.")
	}
	if l.table.Kind == catalog.MaterializedView || l.table.Kind == catalog.SequenceRelation {
		return 0, pgerr.New(pgerr.WrongObjectType, `cannot copy to %s "%s"`, l.table.Kind, l.table.Name)
	}
	// Any wait for the table, and the restart that may follow it, must come before the data does.
	if err := l.snap.Storage.LockTable(l.snap.Kernels.Ctx, l.table.Relation, lock.RowExclusive, lock.Wait); err != nil {
		return 0, err
	}
	binder := l.snap.Binder(l.parsed)
	insert, err := dml.CopyFrom(binder, l.table.Relation, l.table.listed, len(l.node.Attlist) > 0, l.node.WhereClause)
	if err != nil {
		return 0, err
	}
	if insert, err = l.snap.Optimize(insert); err != nil {
		return 0, err
	}
	// Once data has been read, the statement cannot start again.
	if err := l.snap.Storage.LockTable(l.snap.Kernels.Ctx, l.table.Relation, lock.RowExclusive, lock.Wait); err != nil {
		return 0, err
	}
	if l.options.isParquet {
		return l.readParquet(insert)
	}
	source, err := l.source()
	if err != nil {
		return 0, err
	}
	if name := l.node.Filename; name != "" {
		file, err := l.runner.Files.Open(name)
		if err != nil {
			return 0, openFailure(err, name, "reading")
		}
		defer file.Close()
		return l.receive(insert, source, file)
	}
	l.session.SendNotices()
	data, err := l.session.CopyIn(Format{Binary: source.Format == pgcopy.Binary, Columns: len(source.Columns)})
	if err != nil {
		return 0, err
	}
	return l.receive(insert, source, data)
}

func (l *load) source() (pgcopy.Source, error) {
	source := pgcopy.Source{
		Options: l.options.Options, Table: l.table.Name, Env: l.snap.Kernels.Env,
		Workers: l.snap.Values.Workers(), BatchRows: l.snap.Values.BatchRows,
		DefaultValues: l.defaultValues, OnSkip: l.noteSkipped,
	}
	for _, column := range l.table.listed {
		source.Columns = append(source.Columns, pgcopy.Column{Name: column.Name, Type: column.Type})
	}
	return source, l.options.force(source.Columns, l.table.checkNames)
}

func (l *load) receive(insert *plan.Statement, source pgcopy.Source, data io.Reader) (int64, error) {
	reader := pgcopy.NewReader(l.snap.Kernels.Ctx, data, source)
	defer reader.Close()
	rows, err := l.snap.Write(insert, statement.Inputs{Feed: reader.Next})
	var badRow *write.RowError
	switch {
	case errors.Is(err, storage.ErrRestart):
		// The data that has been read cannot be read again.
		return 0, pgerr.New(pgerr.SerializationFailure, "could not serialize access due to concurrent update")
	case errors.As(err, &badRow) && l.node.WhereClause == nil:
		return 0, reader.AtRow(badRow.Err, badRow.Row)
	case err == nil && l.skipped == 1:
		l.inform("1 row was skipped due to data type incompatibility")
	case err == nil && l.skipped > 1:
		l.inform("%d rows were skipped due to data type incompatibility", l.skipped)
	}
	return rows, err
}

func (l *load) noteSkipped(line int64, column, value string) {
	l.skipped++
	if l.options.logSkipped {
		l.inform(`skipping row due to data type incompatibility at line %d for column "%s": "%s"`, line, column, value)
		l.session.SendNotices()
	}
}

func (l *load) inform(format string, args ...any) {
	l.runner.Notify(pgerr.Remark(format, args...))
}

// defaultValues computes a listed column's default for some rows.
func (l *load) defaultValues(column, rows int) (*vector.Vector, error) {
	target := l.table.listed[column]
	if catalog.DefaultOf(target, l.snap.Names.Object) == nil {
		return nil, pgerr.New(pgerr.BadCopyFileFormat, "unexpected default marker in COPY data").
			WithDetail(`Column "%s" has no default value.`, target.Name)
	}
	if l.defaultPlans[column] == nil {
		query, err := l.snap.Binder(l.parsed).Defaults(target)
		if err != nil {
			return nil, err
		}
		l.defaultPlans[column] = query
	}
	empty, values := statement.RowsOf(&vector.Batch{Rows: rows}), vector.New(target.Type)
	execution := l.snap.Execute(l.defaultPlans[column], statement.Inputs{Feed: empty.Next})
	_, err := statement.EachBatch(execution, func(batch *vector.Batch) error {
		values.Append(batch.Columns[0])
		return nil
	})
	return values, err
}
