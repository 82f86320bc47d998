package plpgsql

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func (f *frame) open(open *plsyntax.Open) error {
	name, command, scroll := f.variables[open.Cursor.Index].value, open.Query, open.Scroll
	switch {
	case !name.Null && f.in.session.HasCursor(name.Bytes):
		return pgerr.New(pgerr.DuplicateCursor, `cursor "%s" already in use`, name.Bytes)
	case name.Null && open.Cursor.IsConstant:
		return pgerr.New(pgerr.ErrorInAssignment, `variable "%s" is declared CONSTANT`, open.Cursor.Name)
	}
	if bound := open.Cursor.Cursor; bound != nil {
		command, scroll = plsyntax.Query{Text: bound.Query}, bound.Scroll
		for i, argument := range open.Arguments {
			if err := f.assignValue(bound.Parameters[i], argument); err != nil {
				return err
			}
		}
	}
	q, err := f.startCursor(command)
	if err != nil {
		return err
	}
	chosen, err := f.in.session.OpenCursor(name.Bytes, q.parsed, q.Result, scroll)
	if err != nil {
		q.Close()
		return err
	}
	return f.store(open.Cursor, types.TextValue(chosen), types.RefCursor)
}

// startCursor starts a query whose rows may outlast the call, and so the snapshot that it shares with its caller.
func (f *frame) startCursor(command plsyntax.Query) (*query, error) {
	defer f.Body.Lasting()()
	return f.startRows(command)
}

func (f *frame) cursorName(cursor *plsyntax.Variable) (string, error) {
	name := f.variables[cursor.Index].value
	if name.Null {
		return "", pgerr.New(pgerr.NullValueNotAllowed, `cursor variable "%s" is null`, cursor.Name)
	}
	return name.Bytes, nil
}

func (f *frame) fetch(fetch *plsyntax.Fetch) (err error) {
	move := &pg.FetchStmt{Direction: fetch.Direction, HowMany: fetch.HowMany, Ismove: fetch.Into == nil}
	if move.Portalname, err = f.cursorName(fetch.Cursor); err != nil {
		return err
	}
	if fetch.Count != nil {
		count, err := f.evaluateAs(fetch.Count, types.Int4)
		if err != nil {
			return err
		}
		if move.HowMany = count.Word; count.Null {
			return pgerr.New(pgerr.NullValueNotAllowed, "relative or absolute cursor position is null")
		}
	}
	result, err := f.in.session.Fetch(move)
	if err != nil {
		return err
	}
	q := f.newQuery(result)
	defer q.Close()
	if move.Ismove {
		f.rowCount, err = q.drain()
		return f.endLoop(f.rowCount > 0, err)
	}
	row, err := q.next()
	if err != nil {
		return err
	}
	if f.rowCount = 0; row != nil {
		f.rowCount = 1
	}
	return f.endLoop(row != nil, f.assignFetched(fetch.Into, q, row))
}

func (f *frame) closeCursor(cursor *plsyntax.Variable) error {
	name, err := f.cursorName(cursor)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(f.in.loops, func(loop *rowLoop) bool { return loop.cursor == name && !loop.isDetached }) {
		return pgerr.New(pgerr.InvalidCursorState, `cannot drop pinned portal "%s"`, name)
	}
	return f.in.session.CloseCursor(name)
}

func (f *frame) forCursor(loop *plsyntax.ForCursor) (flow, error) {
	cursor := loop.Open.Cursor
	before := f.variables[cursor.Index].value
	if err := f.open(&loop.Open); err != nil {
		return onward, err
	}
	rows := &cursorRows{session: f.in.session, name: f.variables[cursor.Index].value.Bytes}
	// A move by no rows tells the columns.
	result, err := f.in.session.Fetch(&pg.FetchStmt{Portalname: rows.name, Ismove: true})
	if err != nil {
		return onward, err
	}
	result.Rows = rows
	into := &plsyntax.Into{Targets: []plsyntax.Target{{Variable: loop.Record}}}
	next, err := f.overRows(&loop.Loop, into, &rowLoop{query: f.newQuery(result), cursor: rows.name})
	if err != nil {
		return onward, err
	}
	return next, f.store(cursor, before, types.RefCursor)
}

// cursorRows reads a cursor a row at a time, so that the statements of a loop find it at the row that they are for.
type cursorRows struct {
	session Session
	name    string
}

func (c *cursorRows) Next() (*vector.Batch, error) {
	next := &pg.FetchStmt{Portalname: c.name, Direction: pg.FetchDirection_FETCH_FORWARD, HowMany: 1}
	result, err := c.session.Fetch(next)
	if err != nil {
		return nil, err
	}
	return result.Rows.Next()
}

// Close does not mind if the cursor is gone.
func (c *cursorRows) Close() { _ = c.session.CloseCursor(c.name) }
