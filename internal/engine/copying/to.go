package copying

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/statement"
	"qserver/internal/fileformat/pgcopy"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/vector"
)

func (c *command) copyTo() (rows int64, err error) {
	options, err := readCopyOptions(c.node, c.runner.Settings.Current().ClientEncoding)
	if err != nil {
		return 0, err
	}
	var table copiedTable
	outcome, err := c.runner.StartComposed(func(snap *statement.Snapshot) (query *statement.Prepared, err error) {
		query, table, err = c.copiedQuery(snap, options.isParquet)
		return query, err
	}, nil)
	if err != nil {
		return 0, err
	}
	if !outcome.ReturnsRows {
		return 0, pgerr.New(pgerr.FeatureNotSupported, "COPY query must have a RETURNING clause")
	}
	defer outcome.Rows.Close()
	if options.isParquet {
		return c.exportParquet(c.node.Filename, options, outcome)
	}
	columns := lists.Map(outcome.Columns, func(column statement.Column) pgcopy.Column {
		return pgcopy.Column{Name: column.Name, Type: column.Type}
	})
	checkNames := table.checkNames
	if table.Relation == nil {
		checkNames = func(listed []string) error { return checkResultNames(columns, listed) }
	}
	if err := options.force(columns, checkNames); err != nil {
		return 0, err
	}
	return c.writeCopyData(c.node.Filename, outcome.Rows, options.Options, columns)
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
func (c *command) copiedQuery(
	snap *statement.Snapshot, isExport bool,
) (query *statement.Prepared, table copiedTable, err error) {
	if c.node.Query != nil {
		if ddl.TableFromQuery(c.node.Query) != nil {
			return nil, table, pgerr.New(pgerr.FeatureNotSupported, "COPY (SELECT INTO) is not supported")
		}
		return &statement.Prepared{Parsed: c.parsed, Query: c.node.Query}, table, nil
	}
	if table, err = c.resolveTable(snap, isExport); err != nil {
		return nil, table, err
	}
	switch kind := table.Kind; {
	case kind == catalog.SequenceRelation:
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from sequence "%s"`, table.Name)
	case isExport:
	case kind == catalog.View, kind == catalog.MaterializedView:
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from %s "%s"`, table.Kind, table.Name).
			WithHint("Try the COPY (SELECT ...) TO variant.")
	case table.ShowsPartitions():
		return nil, table, pgerr.New(pgerr.WrongObjectType, `cannot copy from partitioned table "%s"`, table.Name).
			WithHint("Try the COPY (SELECT ...) TO variant.")
	}
	list := lists.Map(table.listed, func(column *catalog.Column) string { return parser.QuoteIdentifier(column.Name) })
	parsed, err := c.runner.Parse("SELECT " + strings.Join(list, ", ") + " FROM " + snap.Names.Spell(table.Relation))
	if err != nil {
		return nil, table, err
	}
	return inInsertionOrder(parsed[0]), table, nil
}

// inInsertionOrder prepares the query of a whole table. A dump that is restored must give FILL the same ties.
func inInsertionOrder(parsed *parser.Statement) *statement.Prepared {
	return &statement.Prepared{Parsed: parsed, Query: parsed.Node, Bind: func(b *bind.Binder) (*plan.Statement, error) {
		bound, err := b.Statement(parsed.Node)
		if err == nil {
			plan.RequireInsertionOrder(bound.Root)
			bound.ReadsOrder = true
		}
		return bound, err
	}}
}

// writeCopyData writes to a file, or with no name to the client.
func (c *command) writeCopyData(
	name string, source statement.Rows, options pgcopy.Options, columns []pgcopy.Column,
) (rows int64, err error) {
	var out copyTarget
	if name == "" {
		out, err = c.copyToClient(Format{Binary: options.Format == pgcopy.Binary, Columns: len(columns)})
	} else {
		out, err = c.replaceFile(name)
	}
	if err != nil {
		return 0, err
	}
	defer out.Discard()
	writer, err := pgcopy.NewWriter(out, options, columns, c.session.Env())
	if err != nil {
		return 0, err
	}
	rows, err = statement.EachBatch(source, func(batch *vector.Batch) error {
		if err := c.session.CheckPrintable(batch); err != nil {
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
