package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// referee says, by asking PostgreSQL, whether qserver's answers to an interleaving are right.
//
// The same steps in the same order would not do: PostgreSQL's readers wait for DDL and hold it up, and its old
// snapshots see new definitions and empty tables. So there are two kinds of schema here.
//
//   - The live schema gets each write and each DDL statement, in its own transaction and in the order in which
//     qserver finished them. Nothing ever waits there: see isBlocked. Queries under READ COMMITTED run there
//     too, and give up their locks at once.
//   - A copy is the committed state at one moment, which no other transaction can reach. One is made for each
//     snapshot. It answers the snapshot's queries, and gets its transaction's writes as well. Another answers
//     any READ COMMITTED query that meets a lock in the live schema.
type referee struct {
	database database
	conns    map[string]*sqldiff.Conn
	// transactions has those that are open.
	transactions map[string]*refereedTransaction

	// The committed state is the DDL in the order of its commits, and the rows of each table by its OID.
	definitions []string
	tables      map[string]committedTable
}

type committedTable struct{ name, rowsAsJSON string }

type refereedTransaction struct {
	hasCopy bool
	// hasDiverged says that a write did something else in the copy, which can therefore answer no more.
	hasDiverged, hasWritten bool
	definitions             []string
	// savepoint is the number of definitions at the last savepoint.
	savepoint int
}

const (
	liveSchema       = "live"
	lockNotAvailable = "55P03"
)

// unlockedRows lists the live tables, with the rows of those that no transaction has locked against readers.
const unlockedRows = `create or replace function public.unlocked_rows(out id oid, out name name, out rows text)
returns setof record language plpgsql as $$ begin
	for id, name in select oid, relname from pg_class where relnamespace = 'live'::regnamespace and relkind = 'r' loop
		begin
			execute format('lock only %I in access share mode nowait', name);
			execute format('select coalesce(json_agg(r), ''[]'') from only %I r', name) into rows;
		exception when lock_not_available then rows := null;
		end;
		return next;
	end loop;
end $$`

func (r *referee) conn(ctx context.Context, name string) (conn *sqldiff.Conn, err error) {
	if r.conns[name] == nil {
		settings := map[string]string{"search_path": liveSchema, "lock_timeout": "5"}
		if conn, err = sqldiff.Connect(ctx, r.database.address(), sqldiff.Simple, settings); err != nil {
			return nil, err
		}
		r.conns[name] = conn
	}
	return r.conns[name], nil
}

// execute runs SQL that has to succeed.
func (r *referee) execute(ctx context.Context, name, sql string) error {
	conn, err := r.conn(ctx, name)
	if err == nil {
		_, err = sqldiff.Execute(ctx, conn, sql)
	}
	return err
}

// attempt runs a statement in a transaction or under a savepoint, and keeps its effects only if keeps says so.
func (r *referee) attempt(ctx context.Context, name, sql string, keeps bool) (sqldiff.Result, error) {
	conn, err := r.conn(ctx, name)
	if err != nil {
		return sqldiff.Result{}, err
	}
	begin, end, undo := "begin", "commit", "rollback"
	if isOpen, _ := conn.InTransaction(); isOpen {
		begin, end, undo = "savepoint attempt", "release attempt", "rollback to attempt; release attempt"
	}
	result, err := conn.Run(ctx, sqldiff.Statement{SQL: begin + "; " + sql})
	if !keeps || result.Error != nil {
		end = undo
	}
	return result, errors.Join(err, r.execute(ctx, name, end))
}

// reset ends all transactions and empties the live schema.
func (r *referee) reset(ctx context.Context) (err error) {
	for name := range r.conns {
		err = errors.Join(err, r.execute(ctx, name, "rollback"))
	}
	r.transactions, r.definitions, r.tables = map[string]*refereedTransaction{}, nil, nil
	const script = "set local lock_timeout = 0; " + emptyLiveSchema + "; " + unlockedRows
	return errors.Join(err, r.execute(ctx, defaultConnection, script))
}

const emptyLiveSchema = "drop schema if exists live cascade; create schema live"

func (r *referee) close() (err error) {
	for _, conn := range r.conns {
		err = errors.Join(err, conn.Close())
	}
	return err
}

// noteCommit brings the committed state up to date. A table that is locked now cannot have been changed by this commit.
func (r *referee) noteCommit(ctx context.Context, definitions []string) error {
	r.definitions = append(r.definitions, definitions...)
	conn, err := r.conn(ctx, "reader")
	if err != nil {
		return err
	}
	result, err := sqldiff.Execute(ctx, conn, "select * from public.unlocked_rows()")
	tables := map[string]committedTable{}
	for _, row := range result.Rows {
		table := committedTable{name: row[1].Text, rowsAsJSON: row[2].Text}
		if row[2].Null {
			table.rowsAsJSON = r.tables[row[0].Text].rowsAsJSON
		}
		tables[row[0].Text] = table
	}
	r.tables = tables
	return err
}

func copySchemaOf(connection string) string { return "copy_" + connection }

// makeCopy builds the committed state in a schema that lasts until its connection rolls back.
func (r *referee) makeCopy(ctx context.Context, name string) error {
	script := append([]string{"begin", "create schema " + name, "set local search_path = " + name}, r.definitions...)
	// This role skips the checks of foreign keys, so that the tables can be filled in any order.
	script = append(script, "set local session_replication_role = replica")
	for _, id := range slices.Sorted(maps.Keys(r.tables)) {
		table := r.tables[id]
		const fill = "insert into %s select * from json_populate_recordset(null::%[1]s, '%s')"
		script = append(script, fmt.Sprintf(fill, table.name, table.rowsAsJSON))
	}
	return r.execute(ctx, name, strings.Join(append(script, "set local session_replication_role = origin"), "; "))
}

// control follows a statement that begins or ends a transaction, or deals with its savepoint.
func (r *referee) control(ctx context.Context, s step) error {
	name, tx := s.connection, r.transactions[s.connection]
	if s.kind == beginStep {
		tx = &refereedTransaction{hasCopy: s.takesSnapshot()}
		r.transactions[name] = tx
		if !tx.hasCopy {
			return r.execute(ctx, name, s.sql)
		}
		// SERIALIZABLE would only add failures, of which each server may choose its own.
		err := r.execute(ctx, name, "begin isolation level repeatable read; select 1")
		return errors.Join(err, r.makeCopy(ctx, copySchemaOf(name)))
	}
	err, inCopy := r.execute(ctx, name, s.sql), s.sql
	switch s.kind {
	case savepointStep:
		tx.savepoint = len(tx.definitions)
	case rollbackToStep:
		tx.definitions = tx.definitions[:tx.savepoint]
	default:
		delete(r.transactions, name)
		inCopy = "rollback"
	}
	if s.kind == commitStep && tx.hasWritten {
		err = errors.Join(err, r.noteCommit(ctx, tx.definitions))
	}
	if tx.hasCopy {
		err = errors.Join(err, r.execute(ctx, copySchemaOf(name), inCopy))
	}
	return err
}

func hasCode(result sqldiff.Result, codes ...string) bool {
	return result.Error != nil && slices.Contains(codes, result.Error.Code)
}

// read returns the right answer to a connection's query, if there is a way to know it.
func (r *referee) read(ctx context.Context, name, sql string) (want sqldiff.Result, isKnown bool, err error) {
	tx := r.transactions[name]
	if tx != nil && tx.hasCopy {
		want, err = r.attempt(ctx, copySchemaOf(name), sql, false)
		return want, !tx.hasDiverged, err
	}
	want, err = r.attempt(ctx, name, sql, false)
	if err != nil || !hasCode(want, lockNotAvailable) {
		return want, true, err
	}
	if tx != nil && tx.hasWritten {
		return want, false, nil
	}
	scratch := copySchemaOf("once")
	if err := r.makeCopy(ctx, scratch); err != nil {
		return want, false, err
	}
	want, err = r.attempt(ctx, scratch, sql, false)
	return want, true, errors.Join(err, r.execute(ctx, scratch, "rollback"))
}

// verdict is what the referee makes of one answer.
type verdict struct {
	difference *sqldiff.Difference
	// isUnknown says that PostgreSQL could not be asked.
	isUnknown bool
	// isBlocked says that PostgreSQL would wait for a lock that qserver did not, so it has yet to be asked.
	isBlocked bool
}

func compareResults(want, got sqldiff.Result) *sqldiff.Difference {
	return sqldiff.Compare(sqldiff.Statement{Leeway: sqldiff.Leeway{AnyViolation: true}}, want, got)
}

// write judges the answer to a write or to DDL, and makes the same change if there was one.
func (r *referee) write(ctx context.Context, s step, got sqldiff.Result) (verdict, error) {
	name, tx, succeeded := s.connection, r.transactions[s.connection], got.Error == nil
	want, err := r.attempt(ctx, name, s.sql, succeeded)
	if err != nil {
		return verdict{}, err
	}
	if hasCode(want, lockNotAvailable) {
		// A statement that changes nothing may find that out as a reader does, with no wait.
		changesNothing := !succeeded || strings.HasSuffix(got.Tag, " 0")
		// So may FOR UPDATE, unless the wait is for one of its rows, which the context would name.
		changesNothing = changesNothing || (strings.HasPrefix(got.Tag, "SELECT") && want.Error.Context == "")
		return verdict{isUnknown: changesNothing, isBlocked: !changesNothing}, nil
	}
	result := verdict{difference: compareResults(want, got)}
	if tx != nil && tx.hasCopy {
		inCopy, err := r.attempt(ctx, copySchemaOf(name), s.sql, succeeded)
		if err != nil {
			return verdict{}, err
		}
		switch difference := compareResults(inCopy, got); {
		case !succeeded && (difference == nil || tx.hasDiverged):
			// An error may be right for the snapshot's tables, and not for the latest.
			result = verdict{isUnknown: difference != nil && result.difference != nil}
		case !succeeded || tx.hasDiverged:
		case inCopy.Error != nil || s.readsLatest:
			tx.hasDiverged = difference != nil || got.Tag == "DELETE 1"
		case result.difference == nil:
			result.difference = difference
		}
	}
	if !succeeded || result.difference != nil {
		return result, nil
	}
	var definitions []string
	if s.kind == definitionStep {
		definitions = []string{s.sql}
	}
	if tx == nil {
		return result, r.noteCommit(ctx, definitions)
	}
	tx.hasWritten, tx.definitions = true, append(tx.definitions, definitions...)
	return result, nil
}
