// Package copying runs COPY, between a table or a query and the client or a file on the server.
//
// COPY FROM is an INSERT whose plan is fed with batches from a reader, and COPY TO a query whose rows go to a writer.
// The formats themselves are in fileformat: pgcopy has PostgreSQL's three, and parquet and export have Parquet.
package copying

import (
	"io"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Session is the connection, as COPY sees it.
type Session interface {
	// CopyIn and CopyOut are those of engine.Client.
	CopyIn(format Format) (io.Reader, error)
	CopyOut(format Format) (io.WriteCloser, error)
	// SendNotices sends the client those that the runner has queued.
	SendNotices()
	// Env and Rights are the session's outside any snapshot.
	Env() *types.Env
	Rights() *catalog.Rights
	// CheckPrintable refuses rows whose text would take too much memory.
	CheckPrintable(batch *vector.Batch) error
}

// Format is what a client is told as a COPY starts.
type Format struct {
	Binary  bool
	Columns int
}

// command is one COPY statement.
type command struct {
	runner  *statement.Runner
	session Session
	parsed  *parser.Statement
	node    *pg.CopyStmt
}

// Run runs a COPY statement, and returns how many rows it copied.
func Run(runner *statement.Runner, session Session, parsed *parser.Statement) (int64, error) {
	c := &command{runner: runner, session: session, parsed: parsed, node: parsed.Node.GetCopyStmt()}
	if err := c.checkFileAccess(); err != nil {
		return 0, err
	}
	if c.node.IsFrom {
		return c.copyFrom()
	}
	return c.copyTo()
}

// copiedTable is the table of a COPY, with the columns that the data has.
type copiedTable struct {
	*catalog.Relation
	listed []*catalog.Column
}

func (c *command) resolveTable(snap *statement.Snapshot, withGenerated bool) (copiedTable, error) {
	find := func(snap *statement.Snapshot) (copiedTable, error) { return c.findTable(snap, withGenerated) }
	return statement.Resolving(snap, find)
}

func (c *command) findTable(snap *statement.Snapshot, withGenerated bool) (table copiedTable, err error) {
	find := snap.Names.Readable
	if c.node.IsFrom {
		find = snap.Names.Existing
	}
	if table.Relation, err = find(c.node.Relation); err == nil {
		_, err = snap.OpenRelation(table.Relation)
	}
	if err == nil {
		table.listed, err = names.ListedColumns(table.Relation, names.Strings(c.node.Attlist), withGenerated)
	}
	return table, err
}

func (t copiedTable) checkNames(listed []string) error {
	_, err := names.ListedColumns(t.Relation, listed, false)
	return err
}
