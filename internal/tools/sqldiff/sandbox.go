package sqldiff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Sandbox is a Server on somebody's PostgreSQL, which it leaves as it was. All
// that it runs is in one transaction that is never committed, so not even a
// killed process leaves anything behind.
//
// The transactions of a script are imitated. A savepoint marks the last of their
// commits: COMMIT, or the end of a statement outside a block, moves it on, and
// ROLLBACK or an error goes back to it. Statements go by the extended protocol,
// in which the server itself refuses a second one hidden behind the first.
//
// A script that is not known to be harmless must pass Admit first.
type Sandbox struct {
	conn    *Conn
	mark    string // the savepoint
	inBlock bool

	hasCursors     bool
	beforeSetLocal map[string]Value
}

// qserverDefaults are the settings that answers depend on, as qserver has them.
var qserverDefaults = map[string]string{
	"timezone": "UTC", "datestyle": "ISO, MDY", "intervalstyle": "postgres", "extra_float_digits": "1",
	"bytea_output": "hex", "client_encoding": "UTF8",
	"standard_conforming_strings": "on", "search_path": `"$user", public`,
	"jit": "off", // compiling takes far longer than running a query over a few rows
}

// OpenSandbox connects and begins the transaction.
func OpenSandbox(ctx context.Context, config *pgconn.Config) (*Sandbox, error) {
	conn, err := Connect(ctx, config, Extended, qserverDefaults)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{conn: conn, mark: ScratchName(), beforeSetLocal: map[string]Value{}}
	if _, err := s.administer(ctx, "begin; savepoint "+s.mark); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Clear undoes everything so far, and frees its locks.
func (s *Sandbox) Clear(ctx context.Context) error {
	s.inBlock = false
	_, err := s.administer(ctx, "rollback; begin; savepoint "+s.mark)
	return err
}

// Close rolls back. After an interrupt, it waits until the running statement has been cancelled.
func (s *Sandbox) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// If this fails, the end of the connection rolls back.
	_, _ = s.conn.simple(ctx, "rollback")
	err := s.conn.Close()
	select {
	case <-s.conn.wire.CleanupDone():
	case <-ctx.Done():
	}
	return err
}

// administer runs SQL of the sandbox's own.
func (s *Sandbox) administer(ctx context.Context, sql string) ([]Row, error) {
	result, err := s.conn.simple(ctx, sql)
	return result.Rows, err
}

// Run runs one statement, and fails with Withheld if that cannot be done as the script means it.
func (s *Sandbox) Run(ctx context.Context, statement Statement) (Result, error) {
	terms := topLevel(scan(statement.SQL))
	toSavepoint := startsWith(terms, "rollback") && holds(terms, "to")
	needsBlock := toSavepoint || startsWith(terms, "savepoint", "release", "lock") ||
		startsWith(terms, "declare") && !holds(terms, "with hold") || endsBlock(terms) && holds(terms, "and chain")
	switch {
	case startsWith(terms, "vacuum", "analyze", "analyse", "checkpoint", "cluster", "reindex"):
		return Result{}, Withheld("a rollback would not undo it on PostgreSQL")
	case needsBlock && !s.inBlock:
		return Result{}, Withheld("it fails outside a transaction block, and PostgreSQL is always in one here")
	case startsWith(terms, "begin", "start transaction", "set transaction"), endsBlock(terms) && !toSavepoint:
		return withReportedError(s.control(ctx, statement.SQL, terms))
	}
	result, err := withReportedError(s.send(ctx, statement, terms))
	if err != nil || s.inBlock {
		return result, err
	}
	if result.Error == nil {
		return withReportedError(result, s.commit(ctx))
	}
	const activeTransaction = "25001"
	if err = s.rollback(ctx); err == nil && result.Error.Code == activeTransaction {
		err = Withheld("PostgreSQL cannot run it inside a transaction")
	}
	return result, err
}

func endsBlock(terms []string) bool { return startsWith(terms, "commit", "end", "rollback", "abort") }

func (s *Sandbox) send(ctx context.Context, statement Statement, terms []string) (Result, error) {
	s.hasCursors = s.hasCursors || startsWith(terms, "declare")
	if startsWith(terms, "set local") && !s.failed() {
		if err := s.rememberSetting(ctx, terms[2:]); err != nil {
			return Result{}, err
		}
	}
	if !isCopy(terms, "stdin") && !isCopy(terms, "stdout") {
		return s.conn.extended(ctx, statement)
	}
	// COPY goes by the simple protocol, so have the server check first that it stands alone.
	if _, err := s.conn.wire.Prepare(ctx, "", statement.SQL, nil); err != nil {
		return Result{}, err
	}
	return s.conn.send(ctx, statement)
}

func (s *Sandbox) failed() bool { return s.conn.wire.TxStatus() == 'E' }

// control imitates a statement that begins or ends a transaction, or sets its mode.
func (s *Sandbox) control(ctx context.Context, sql string, terms []string) (Result, error) {
	// The server checks the syntax, and whether a failed transaction allows the statement.
	if _, err := s.conn.wire.Prepare(ctx, "", sql, nil); err != nil {
		if !s.inBlock {
			err = errors.Join(err, s.rollback(ctx))
		}
		return Result{}, err
	}
	if endsBlock(terms) {
		s.inBlock = holds(terms, "and chain")
		if startsWith(terms, "rollback", "abort") || s.failed() {
			return Result{Tag: "ROLLBACK"}, s.rollback(ctx)
		}
		return Result{Tag: "COMMIT"}, s.commit(ctx)
	}
	s.inBlock = s.inBlock || terms[0] != "set"
	var err error
	if s.inBlock && holds(terms, "read only") {
		_, err = s.administer(ctx, "set transaction read only") // this ends with the savepoint
	}
	return Result{Tag: map[string]string{"begin": "BEGIN", "start": "START TRANSACTION", "set": "SET"}[terms[0]]}, err
}

func (s *Sandbox) rollback(ctx context.Context) error {
	clear(s.beforeSetLocal)
	_, err := s.administer(ctx, "rollback to "+s.mark)
	return err
}

// commit closes cursors and ends SET LOCAL, as a real one does, and moves the savepoint on.
func (s *Sandbox) commit(ctx context.Context) (err error) {
	var work []string
	if s.hasCursors {
		work, err = s.column(ctx,
			`select format('close %I', name) from pg_catalog.pg_cursors where not is_holdable and name <> ''`)
		if err != nil {
			return errors.Join(err, s.rollback(ctx))
		}
	}
	for name, value := range s.beforeSetLocal {
		work = append(work,
			fmt.Sprintf("select pg_catalog.set_config(%s, %s, false)", literal(name), literal(value.Text)))
	}
	clear(s.beforeSetLocal)
	if _, err := s.administer(ctx,
		strings.Join(append(work, "release "+s.mark, "savepoint "+s.mark), "; ")); err != nil {
		return errors.Join(err, s.rollback(ctx))
	}
	return nil
}

// rememberSetting notes the value to go back to at the commit, given the terms after SET LOCAL.
func (s *Sandbox) rememberSetting(ctx context.Context, terms []string) error {
	end := slices.IndexFunc(terms, func(term string) bool { return term == "to" || term == "=" })
	name := strings.ReplaceAll(strings.Join(terms[:max(end, 0)], ""), `"`, "")
	for phrase, setting := range map[string]string{"time zone": "timezone", "schema": "search_path", "role": "role"} {
		if startsWith(terms, phrase) {
			name = setting
		}
	}
	if _, known := s.beforeSetLocal[name]; known || name == "" {
		return nil
	}
	rows, err := s.administer(ctx, "select pg_catalog.current_setting("+literal(name)+", true)")
	if err == nil {
		s.beforeSetLocal[name] = rows[0][0]
	}
	return err
}

func literal(text string) string {
	return "e'" + strings.NewReplacer(`\`, `\\`, "'", "''").Replace(text) + "'"
}

// Caveats names the ways in which this PostgreSQL is not the one that qserver follows.
func (s *Sandbox) Caveats(ctx context.Context) (caveats []string, err error) {
	if version := s.conn.wire.ParameterStatus("server_version"); !strings.HasPrefix(version, "17") {
		caveats = append(caveats, "This is PostgreSQL "+version+", and qserver follows version 17.")
	}
	rows, err := s.administer(ctx, "select 'B' < 'a'")
	if err == nil && rows[0][0].Text != "t" {
		caveats = append(caveats, "This database sorts text by a language's rules, and qserver sorts it by code point.")
	}
	return caveats, err
}
