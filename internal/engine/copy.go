package engine

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/names"
	"qserver/internal/fileformat/pgcopy"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

func (s *Session) copy(parsed *parser.Statement, statement *pg.CopyStmt) (result, error) {
	if err := s.checkCopyFile(parsed, statement); err != nil {
		return result{}, err
	}
	run := s.copyTo
	if statement.IsFrom {
		run = s.copyFrom
	}
	rows, err := run(parsed, statement)
	return result{tag: counted("COPY", rows)}, err
}

// listedColumns returns the columns of a table that a statement lists, or for no list all that it may.
func listedColumns(table *catalog.Relation, listed []string, withGenerated bool) ([]*catalog.Column, error) {
	isBarred := func(column *catalog.Column) bool { return column.Generated != nil && !withGenerated }
	if len(listed) == 0 {
		return slices.DeleteFunc(slices.Clone(table.Columns), isBarred), nil
	}
	columns := make([]*catalog.Column, len(listed))
	for i, name := range listed {
		if columns[i] = table.Column(name); columns[i] == nil {
			return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, table.Name)
		}
		if isBarred(columns[i]) {
			return nil, pgerr.New(pgerr.InvalidColumnReference, `column "%s" is a generated column`, name).
				WithDetail("Generated columns cannot be used in COPY.")
		}
		if slices.Contains(columns[:i], columns[i]) {
			return nil, pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, name)
		}
	}
	return columns, nil
}

// copiedTable is the table of a COPY, with the columns that the data has.
type copiedTable struct {
	*catalog.Relation
	listed []*catalog.Column
}

func (snap *snapshot) copiedTable(statement *pg.CopyStmt, withGenerated bool) (copiedTable, error) {
	return resolving(snap, func(snap *snapshot) (copiedTable, error) { return snap.findCopied(statement, withGenerated) })
}

func (snap *snapshot) findCopied(statement *pg.CopyStmt, withGenerated bool) (table copiedTable, err error) {
	find := snap.names.Readable
	if statement.IsFrom {
		find = snap.names.Existing
	}
	if table.Relation, err = find(statement.Relation); err == nil {
		_, err = snap.admit(table.Relation)
	}
	if err == nil {
		table.listed, err = listedColumns(table.Relation, names.Strings(statement.Attlist), withGenerated)
	}
	return table, err
}

func (t copiedTable) checkNames(listed []string) error {
	_, err := listedColumns(t.Relation, listed, false)
	return err
}

func (s *Session) copyTo(parsed *parser.Statement, statement *pg.CopyStmt) (rows int64, err error) {
	options, err := readCopyOptions(statement)
	if err != nil {
		return 0, err
	}
	var table copiedTable
	outcome, err := s.startComposed(func(snap *snapshot) (query *prepared, err error) {
		query, table, err = snap.copiedQuery(parsed, statement, options.isParquet)
		return query, err
	}, nil)
	if err != nil {
		return 0, err
	}
	if !outcome.ReturnsRows {
		return 0, pgerr.New(pgerr.FeatureNotSupported, "COPY query must have a RETURNING clause")
	}
	defer outcome.rows.Close()
	if options.isParquet {
		return s.exportParquet(statement.Filename, options, outcome)
	}
	columns := make([]pgcopy.Column, len(outcome.Columns))
	for i, column := range outcome.Columns {
		columns[i] = pgcopy.Column{Name: column.Name, Type: column.Type}
	}
	checkNames := table.checkNames
	if table.Relation == nil {
		checkNames = func(listed []string) error { return checkResultNames(columns, listed) }
	}
	if err := options.force(columns, checkNames); err != nil {
		return 0, err
	}
	return s.writeCopyData(statement.Filename, outcome.rows, options.Options, columns)
}

func checkResultNames(columns []pgcopy.Column, listed []string) error {
	for _, name := range listed {
		if !slices.ContainsFunc(columns, func(c pgcopy.Column) bool { return c.Name == name }) {
			return pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, name)
		}
	}
	return nil
}

// copiedQuery returns the query whose rows COPY TO sends, and the table if the statement names one.
// An export takes all that a SELECT would show, where PostgreSQL's formats take only what COPY FROM could load.
func (snap *snapshot) copiedQuery(parsed *parser.Statement, statement *pg.CopyStmt, isExport bool) (query *prepared, table copiedTable, err error) {
	if statement.Query != nil {
		if ddl.TableFromQuery(statement.Query) != nil {
			return nil, table, pgerr.New(pgerr.FeatureNotSupported, "COPY (SELECT INTO) is not supported")
		}
		return &prepared{parsed: parsed, command: queryCommand(statement.Query)}, table, nil
	}
	if table, err = snap.copiedTable(statement, isExport); err != nil {
		return nil, table, err
	}
	switch kind := table.Kind; {
	case kind == catalog.SequenceRelation:
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from sequence "%s"`, table.Name)
	case isExport:
	case kind == catalog.View, kind == catalog.MaterializedView:
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from %s "%s"`, table.Kind, table.Name).WithHint("Try the COPY (SELECT ...) TO variant.")
	case kind == catalog.PartitionedTable:
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from partitioned table "%s"`, table.Name).WithHint("Try the COPY (SELECT ...) TO variant.")
	}
	list := make([]string, len(table.listed))
	for i, column := range table.listed {
		list[i] = parser.QuoteIdentifier(column.Name)
	}
	query, err = snap.session.parseOne("SELECT "+strings.Join(list, ", ")+" FROM "+snap.names.Spell(table.Relation), nil)
	return query, table, err
}

// writeCopyData writes to a file, or with no name to the client.
func (s *Session) writeCopyData(name string, source rowSource, options pgcopy.Options, columns []pgcopy.Column) (rows int64, err error) {
	var out copyTarget
	if name == "" {
		out, err = s.copyToClient(CopyFormat{Binary: options.Format == pgcopy.Binary, Columns: len(columns)})
	} else {
		out, err = s.replaceFile(name)
	}
	if err != nil {
		return 0, err
	}
	defer out.Discard()
	writer, err := pgcopy.NewWriter(out, options, columns, s.Env())
	if err != nil {
		return 0, err
	}
	rows, err = eachBatch(source, func(batch *vector.Batch) error {
		if err := s.checkPrintable(batch); err != nil {
			return err
		}
		return writer.Write(batch)
	})
	if err != nil {
		return 0, err
	}
	if err := writer.Finish(); err != nil {
		return 0, err
	}
	return rows, out.Publish()
}
