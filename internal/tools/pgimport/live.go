package pgimport

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/tools/follow"
	"qserver/internal/tools/local"
)

// oldestSource is the first version of PostgreSQL whose catalogs have all that the queries read.
const oldestSource = 12

// Source is a live database.
type Source struct {
	Config *pgconn.Config
	// Follow is the connection string by which the target is to go on following it, or empty.
	Follow string
	// Read is told of the bytes of rows as they come.
	Read func(bytes int)
}

// source is a connection to it.
type source struct {
	ctx  context.Context
	conn *pgconn.PgConn
}

// refusedError is a statement that the source has refused. The connection is still good.
type refusedError struct{ reason *pgerr.Error }

func (e refusedError) Error() string { return e.reason.Message }

func (e refusedError) Unwrap() error { return e.reason }

func dial(ctx context.Context, config *pgconn.Config, settings map[string]string) (*source, error) {
	config = config.Copy()
	maps.Copy(config.RuntimeParams, settings)
	s := &source{ctx: ctx}
	var err error
	if s.conn, err = pgconn.ConnectConfig(ctx, config); err != nil {
		return nil, pgerr.New(pgerr.ConnectionFailure, "%v", err)
	}
	return s, nil
}

func (s *source) close() { _ = s.conn.Close(s.ctx) } // It has only read.

func (s *source) explain(err error) error {
	switch sent, isSent := errors.AsType[*pgconn.PgError](err); {
	case err == nil:
		return nil
	case isSent && !s.conn.IsClosed():
		return refusedError{&pgerr.Error{
			Severity: pgerr.SeverityError, Code: pgerr.Code(sent.Code),
			Message: "the source says: " + sent.Message, Detail: sent.Detail, Hint: sent.Hint,
		}}
	}
	return pgerr.New(pgerr.ConnectionFailure, "the connection to the source failed: %v", err)
}

// query returns the rows of the last statement as text, with NULL as the empty string.
func (s *source) query(sql string) (rows [][]string, _ error) {
	results, err := s.conn.Exec(s.ctx, sql).ReadAll()
	if err != nil {
		return nil, s.explain(err)
	}
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, lists.Map(row, func(value []byte) string { return string(value) }))
	}
	return rows, nil
}

func (s *source) exec(sql string) error {
	_, err := s.query(sql)
	return err
}

// live feeds a restorer from a server.
type live struct {
	*restorer
	from *source
	read func(bytes int)
}

// LoadLive copies a database from one snapshot, and calls commit to end the target's transaction.
func LoadLive(ctx context.Context, db Database, from Source, commit func() error) (_ *Report, err error) {
	l := &live{read: from.Read}
	if l.from, err = dial(ctx, from.Config, nil); err != nil {
		return nil, err
	}
	defer l.from.close()
	if err := l.from.prepare(); err != nil {
		return nil, err
	}
	if l.restorer, err = newRestorer(db, true); err != nil {
		return nil, err
	}
	begin := "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
	var p *publication
	if from.Follow != "" {
		p = newPublication(from)
		defer func() {
			if err != nil {
				l.from.close()
				err = p.withdraw(ctx, err)
			}
		}()
		defer p.close()
		if err := p.publish(ctx, l); err != nil {
			return nil, err
		}
		begin += "; SET TRANSACTION SNAPSHOT " + parser.QuoteLiteral(p.snapshot)
	}
	if err := l.from.exec(begin); err != nil {
		return nil, err
	}
	if err := l.copyDatabase(); err != nil {
		return nil, err
	}
	report, err := l.finish()
	if err == nil && p != nil {
		err = p.subscribe(l)
	}
	if err != nil {
		return nil, err
	}
	return report, commit()
}

// prepare sets what a pooler would refuse among the parameters of a connection.
func (s *source) prepare() error {
	sql := "SELECT current_setting('server_version_num')::int / 10000"
	for setting, value := range follow.SourceSettings {
		sql += ", set_config(" + parser.QuoteLiteral(setting) + ", " + parser.QuoteLiteral(value) + ", false)"
	}
	rows, err := s.query(sql)
	if err != nil {
		return err
	}
	if version, _ := strconv.Atoi(rows[0][0]); version < oldestSource {
		return pgerr.Unsupported("a live copy of a PostgreSQL older than %d", oldestSource).
			WithHint("Import a dump: pg_dump DATABASE | qserver import -")
	}
	return s.exec("SET jit = off")
}

func (l *live) copyDatabase() error {
	if err := l.lockTables(); err != nil {
		return err
	}
	definitions, err := l.from.query(scope + definitionsQuery)
	if err != nil {
		return err
	}
	dependencies, err := l.from.query(dependenciesQuery)
	if err != nil {
		return err
	}
	steps := orderSteps(definitions, dependencies)
	if err := l.db.Exec("SET search_path = ''; " + keep); err != nil {
		return err
	}
	for _, do := range []func() error{
		func() error { return l.define(lists.Filter(steps, func(s step) bool { return s.phase < rowsPhase })) },
		l.copyTables,
		func() error { return l.define(lists.Filter(steps, func(s step) bool { return s.phase > rowsPhase })) },
		l.copySequences, l.reportOthers,
	} {
		if err := do(); err != nil {
			return err
		}
	}
	return nil
}

// lockTables keeps off TRUNCATE and the forms of ALTER TABLE that no snapshot sees past.
func (l *live) lockTables() error {
	rows, err := l.from.query(scope + locksQuery)
	if err == nil && rows[0][0] != "" {
		err = l.from.exec("LOCK TABLE " + rows[0][0] + " IN ACCESS SHARE MODE")
	}
	if err != nil {
		return err
	}
	if rows, err = l.from.query(scope + rewrittenQuery); len(rows) > 0 {
		return pgerr.New(pgerr.SerializationFailure, "table %s was rewritten or dropped as the copy began", rows[0][0]).
			WithHint("Run the import again.")
	}
	return err
}

func (l *live) define(steps []step) error {
	for _, s := range steps {
		stmt, err := parse(s.sql)
		if err == nil {
			err = l.restore(stmt)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unlessRefused does some reading under a savepoint, and returns the reason if the source refuses it.
func (l *live) unlessRefused(read func() error) (reason string, err error) {
	if err := l.from.exec("SAVEPOINT reading"); err != nil {
		return "", err
	}
	err = read()
	if refused, ok := errors.AsType[refusedError](err); ok && !isFatal(refused.reason) {
		return refused.Error(), l.from.exec("ROLLBACK TO reading; RELEASE reading")
	}
	if err != nil {
		return "", err
	}
	return "", l.from.exec("RELEASE reading")
}

func (l *live) copyTables() error {
	tables, err := l.from.query(scope + tablesQuery)
	if err != nil {
		return err
	}
	for _, row := range tables {
		from, only := name{row[0], row[1]}, "ONLY "
		if row[2] == "t" {
			only = ""
		}
		var columns []string
		if err := json.Unmarshal([]byte(row[4]), &columns); err != nil {
			return err
		}
		if t := l.tables[from]; t != nil {
			columns = lists.Without(columns, func(name string) bool {
				c := findColumn(t.home().columns, name)
				return c != nil && c.isGenerated
			})
		}
		query := "SELECT " + strings.Join(lists.Map(columns, parser.QuoteIdentifier), ", ") +
			" FROM " + only + from.String() + " " + row[3]
		reason, err := l.unlessRefused(func() error { return l.copyTable(from, columns, query) })
		if err != nil {
			return err
		}
		if reason != "" {
			l.lose("the rows of %s: %s", from, reason)
		}
	}
	return nil
}

func (l *live) copyTable(from name, columns []string, query string) error {
	data, sink := io.Pipe()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		buffered := bufio.NewWriterSize(sink, bufferBytes)
		_, err := l.from.conn.CopyTo(l.from.ctx, buffered, "COPY ("+query+") TO STDOUT")
		if err == nil {
			err = buffered.Flush()
		}
		sink.CloseWithError(l.from.explain(err))
	}()
	defer func() { <-sent }()
	defer data.Close()
	return l.copyRows(from, columns, "", local.ReaderFunc(func(p []byte) (int, error) {
		n, err := data.Read(p)
		l.read(n)
		return n, err
	}))
}

// copySequences comes last. A sequence is in no snapshot, so its value is at least that of any row.
func (l *live) copySequences() error {
	sequences, err := l.from.query(scope + sequencesQuery)
	if err != nil {
		return err
	}
	for _, row := range sequences {
		var values [][]string
		reason, err := l.unlessRefused(func() (err error) {
			values, err = l.from.query("SELECT last_value || ', ' || is_called FROM " + row[0])
			return err
		})
		if err == nil && reason == "" {
			var refusal *pgerr.Error
			refusal, err = l.try("SELECT pg_catalog.setval(" + parser.QuoteLiteral(row[0]) + ", " + values[0][0] + ")")
			if refusal != nil {
				reason = refusal.Message
			}
		}
		if err != nil {
			return err
		}
		if reason != "" {
			l.omit("the value of sequence "+row[0], reason)
		}
	}
	return nil
}

func (l *live) reportOthers() error {
	others, err := l.from.query(scope + othersQuery)
	if err != nil {
		return err
	}
	for _, row := range others {
		l.omit(row[0], "a live copy takes nothing of this kind")
	}
	rows, err := l.from.query("SELECT (SELECT count(*) FROM pg_largeobject_metadata), (" + collationQuery + ")")
	if err != nil {
		return err
	}
	count, _ := strconv.ParseInt(rows[0][0], 10, 64)
	l.loseLargeObjects(count)
	return l.compareLocales(rows[0][1])
}
