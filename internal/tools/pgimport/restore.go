// Package pgimport brings a PostgreSQL database into qserver, from a plain dump (dump.go) or from a live server
// (live.go). Both give one restorer the statements that pg_dump writes, and the rows.
//
// The restorer knows of no feature that the target lacks. It runs each statement under a savepoint, and reports those
// that are refused. A refused CREATE TABLE is tried again piece by piece (table.go), since it would cost the table's
// rows. Every row that is read is either counted in its table (rows.go) or counted in the report.
package pgimport

import (
	"io"
	"regexp"
	"slices"

	"qserver/internal/pgerr"
)

// Database is a connection in a transaction, which the caller ends. Its errors are those of pgerr.
type Database interface {
	Exec(sql string) error
	// Query returns rows as text, with NULL as the empty string.
	Query(sql string) ([][]string, error)
	// Copy runs a COPY FROM STDIN. It reads no more data once it has returned.
	Copy(sql string, data io.Reader) error
}

// The savepoint that stands after the last statement to have succeeded.
const (
	mark = "SAVEPOINT qserver_import"
	undo = "ROLLBACK TO " + mark
	keep = "RELEASE " + mark + "; " + mark
)

type restorer struct {
	db Database
	report
	// hasGeneratedValues says that the source can give the values of generated columns, which a dump lacks.
	hasGeneratedValues bool
	// schema is that of a name without one.
	schema string

	tables  map[name]*table
	inOrder []*table
	// refused has the subject of each statement that was refused.
	refused map[string]bool
	// views are those that the import has made.
	views map[name]bool

	loading   loading
	timescale timescale
}

func newRestorer(db Database, hasGeneratedValues bool) (*restorer, error) {
	r := &restorer{
		db: db, hasGeneratedValues: hasGeneratedValues, schema: "public",
		tables: map[name]*table{}, refused: map[string]bool{}, views: map[name]bool{},
	}
	return r, db.Exec(`SET check_function_bodies = off; SET client_min_messages = error; SET statement_timeout = 0;
		SET row_security = off; SET standard_conforming_strings = on; ` + mark)
}

// finish leaves the session as it was, for the next file.
func (r *restorer) finish() (*Report, error) {
	if err := r.settle(); err != nil {
		return nil, err
	}
	r.reportTables()
	r.timescale.report(&r.report)
	return &r.Report, r.db.Exec("RELEASE " + mark + "; RESET SESSION AUTHORIZATION; RESET ALL")
}

// isFatal reports whether an error is about the server or the connection, and not about the statement.
func isFatal(err *pgerr.Error) bool {
	return err.Severity == pgerr.SeverityFatal ||
		slices.Contains([]pgerr.Code{"08", "25", "40", "53", "57", "58"}, err.Code[:2])
}

// outcome keeps or undoes what a statement did. A refusal leaves the import able to go on, and an error does not.
func (r *restorer) outcome(result error, onSuccess string) (refusal *pgerr.Error, err error) {
	if result == nil {
		return nil, r.db.Exec(onSuccess)
	}
	if refusal = pgerr.From(result); isFatal(refusal) {
		return nil, result
	}
	return refusal, r.db.Exec(undo)
}

func (r *restorer) try(sql string) (*pgerr.Error, error) { return r.outcome(r.db.Exec(sql), keep) }

// probe finds out whether a statement would be refused, and keeps nothing of it.
func (r *restorer) probe(sql string) (*pgerr.Error, error) { return r.outcome(r.db.Exec(sql), undo) }

// restore takes any statement but COPY.
func (r *restorer) restore(stmt *statement) error {
	if stmt.startsWith("insert into") {
		return r.insert(stmt)
	}
	if err := r.settle(); err != nil {
		return err
	}
	if stmt.startsWith("create table", "create unlogged table") {
		return r.createTable(stmt)
	}
	if r.timescale.owns(stmt) {
		return nil
	}
	return r.run(stmt)
}

var missingRole = regexp.MustCompile(`^role "(.*)" does not exist$`)

// run runs a statement as it stands, and reports a refusal unless that only follows from an earlier one.
func (r *restorer) run(stmt *statement) error {
	if err := r.settle(); err != nil {
		return err
	}
	refusal, err := r.try(stmt.text)
	if refusal == nil {
		if view, _ := stmt.name(2, r.schema); stmt.startsWith("create view") {
			r.views[view] = true
		}
		return err
	}
	givesRights := stmt.startsWith("grant", "revoke", "alter default privileges", "set session authorization") ||
		stmt.find(0, "owner to") >= 0
	isUndefined := slices.Contains([]pgerr.Code{
		pgerr.UndefinedTable, pgerr.UndefinedFunction, pgerr.UndefinedObject, pgerr.FeatureNotSupported,
	}, refusal.Code)
	switch role, child := missingRole.FindStringSubmatch(refusal.Message), r.childIn(stmt); {
	case role != nil && givesRights:
		r.omit("ownership and privileges of role "+role[1], "there is no such role")
	case child != nil:
		if !child.isChunk() && stmt.find(0, "owner to") < 0 {
			r.omit(stmt.label(), "its table went into "+child.into.name.String())
		}
	case refusal.Code == pgerr.DuplicateSchema:
	case refusal.Code == pgerr.DuplicateTable && stmt.startsWith("create sequence"):
		return errExists(refusal)
	case isUndefined && (givesRights || stmt.startsWith("comment")) && r.refused[stmt.subject()]:
	default:
		r.refused[stmt.subject()] = true
		r.omit(stmt.label(), refusal.Message)
		return r.dropStandIn(stmt)
	}
	return nil
}

func errExists(refusal *pgerr.Error) error {
	return refusal.WithHint("Import into a new database, which --database names, or import a dump of --data-only.")
}

// dropStandIn follows a refused CREATE OR REPLACE VIEW. pg_dump first makes such a view of NULLs alone, which would
// answer queries wrongly.
func (r *restorer) dropStandIn(stmt *statement) error {
	if !stmt.startsWith("create or replace view") {
		return nil
	}
	view, _ := stmt.name(4, r.schema)
	if !r.views[view] {
		return nil
	}
	_, err := r.try("DROP VIEW " + view.String())
	return err
}

// childIn returns the inheritance child that a statement is about, or nil.
func (r *restorer) childIn(stmt *statement) *table {
	for i := range stmt.headEnd() {
		if found, _ := stmt.name(i, r.schema); r.tables[found] != nil && r.tables[found].into != nil {
			return r.tables[found]
		}
	}
	return nil
}
