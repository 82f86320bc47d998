// Package mysqldump loads what mysqldump and mariadb-dump write into a database that speaks PostgreSQL's SQL.
//
// A dump is read once, a token at a time. Definitions are parsed by vitess and written anew, so no text of the dump
// is ever run. The rows of INSERT statements are literals, which go straight from the scanner into a COPY. Indexes,
// checks and foreign keys wait for the end, when all rows and names are known. Whatever has no equal in
// PostgreSQL is named in the Report.
package mysqldump

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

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

// Options say how a dump is loaded.
type Options struct {
	// Schema takes all tables. Without it, each database that the dump names is a schema.
	Schema string
	// Replace lets the dump's tables take the place of those that exist.
	Replace bool
	// Charset names the character set of a dump that names none. The default is utf8mb4.
	Charset string
}

func (o Options) charset() charset {
	named := charsetNamed(o.Charset)
	return cmp.Or(standardNames[named], named, utf8mb4)
}

// dump is the state of one Load.
type dump struct {
	db      Database
	options Options
	scan    *scanner
	settings
	promised promises
	notes    notes

	// line is where the statement or row that is being worked on starts.
	line int64
	// ahead is a statement whose start has been read in search of more rows.
	ahead *head

	database, defaultSchema string
	schemas                 map[string]*schema
	tables                  map[sourceName]*table
	inOrder                 []*table
	// sequences has the qualified name of each of MariaDB's.
	sequences map[sourceName]string
	// suspended has the foreign keys of the user's tables that are dropped until the end.
	suspended []suspendedKey
	// dropped has the tables that the dump has asked to drop, and has not created since.
	dropped map[sourceName]bool
}

// Load runs a dump. After an error, whose message starts with the line, the transaction must be rolled back.
func Load(db Database, in io.Reader, options Options) (*Report, error) {
	d := &dump{
		db: db, options: options, scan: newScanner(in), notes: notes{}, schemas: map[string]*schema{},
		tables: map[sourceName]*table{}, sequences: map[sourceName]string{}, dropped: map[sourceName]bool{},
		settings: settings{charset: options.charset(), variables: map[string]string{}},
	}
	d.scan.onComment = d.readComment
	if err := d.charset.check(); err != nil {
		return nil, err
	}
	current, err := db.Query("SELECT current_schema()")
	if err != nil {
		return nil, err
	}
	d.defaultSchema = current[0][0]
	err = d.runStatements()
	if d.scan.err != nil {
		err, d.line = d.scan.err, d.scan.line
	}
	if err == nil {
		err = d.finish()
	}
	if err != nil {
		located := *pgerr.From(err)
		located.Message, located.Position = fmt.Sprintf("line %d: %s", d.line, located.Message), 0
		return nil, &located
	}
	return d.report(), nil
}

func (d *dump) runStatements() error {
	for statements := 0; ; statements++ {
		h, err := d.nextHead()
		switch {
		case errors.Is(err, io.EOF) && statements == 0:
			return pgerr.New(pgerr.BadCopyFileFormat, "the dump has no statements")
		case errors.Is(err, io.EOF):
			return d.promised.check()
		case err != nil:
			return err
		}
		d.line = h.line
		if err := d.run(h); err != nil {
			return err
		}
	}
}

func (d *dump) run(h *head) error {
	ts := h.tokens
	switch {
	case h.hasRows:
		return d.insert(h)
	case ts.accept("set"):
		return d.set(ts)
	case ts.accept("use"):
		name, err := ts.takeName()
		d.database = name.name
		if isSystemDatabase(name.name) {
			d.notes.add(systemDatabases, "%s", name.name)
		}
		return err
	case ts.accept("lock"), ts.accept("unlock"):
		d.promised.unlock = h.tokens[0].is("lock")
	case ts.accept("begin"), ts.accept("start", "transaction"), ts.accept("commit"):
		d.promised.commit = !h.tokens[0].is("commit")
	case isSystemDatabase(d.database), ts.at(0).isAny("flush", "analyze", "optimize"):
	case ts.accept("create"):
		return d.create(ts, h.versioned)
	case ts.accept("drop"):
		return d.drop(ts)
	case ts.accept("alter", "table"):
		return d.alterTable(ts)
	case ts.accept("alter", "database"), ts.accept("alter", "schema"):
		// It sets a default collation, which each table of a dump states again.
	case ts.accept("do", "setval"), ts.accept("select", "setval"):
		return d.setSequence(ts)
	case h.versioned && ts.at(0).isAny("select", "prepare", "execute", "deallocate"):
		// Percona's dumps tune the server's loading in this way.
	case ts.at(0).isAny("grant", "revoke"):
		d.notes.add(accounts, "%s", keywords(ts, 1))
	case ts.accept("alter", "user"):
		d.notes.add(accounts, "ALTER USER")
	case ts.at(0).isAny("change", "start", "stop", "reset", "install", "select", "show"):
		d.notes.add(otherStatements, "%s", keywords(ts, 2))
	case ts.at(0).isAny("insert", "replace"):
		return pgerr.Unsupported("an INSERT with no VALUES in a dump")
	case ts.at(0).isAny("update", "delete", "truncate", "load", "call",
		"rename", "alter", "rollback", "source", "do", "prepare", "execute"):
		return pgerr.Unsupported("%s in a dump", keywords(ts, 1))
	default:
		return ts.unexpected()
	}
	return nil
}

// keywords returns up to n of the words with which a statement starts.
func keywords(ts tokens, n int) string {
	var words []string
	for i := 0; i < n && ts.at(i).kind == word; i++ {
		words = append(words, strings.ToUpper(ts[i].text))
	}
	return strings.Join(words, " ")
}

var leftOut = map[string]topic{
	"view": views, "trigger": triggers, "procedure": routines,
	"function": routines, "package": routines, "event": events,
}

func (d *dump) create(ts tokens, versioned bool) error {
	orReplace := ts.accept("or", "replace")
	switch {
	case versioned && ts.accept("table"):
		// It stands in for a view until that is created.
		return nil
	case ts.accept("table"):
		return d.createTable(ts, orReplace)
	case ts.accept("sequence"):
		return d.createSequence(ts)
	case ts.accept("database"), ts.accept("schema"):
		return nil
	case ts.at(0).is("index"), ts.at(1).is("index"):
		return d.createIndex(ts)
	case ts.at(0).isAny("user", "role"):
		d.notes.add(accounts, "CREATE %s", keywords(ts, 1))
		return nil
	case ts.at(0).isAny("tablespace", "logfile", "server"):
		d.notes.add(otherStatements, "CREATE %s", keywords(ts, 1))
		return nil
	case ts.at(0).is("temporary"):
		return pgerr.Unsupported("a temporary table in a dump")
	}
	for rest := ts; len(rest) > 0; {
		next := rest.take(1)[0]
		if about, found := leftOut[foldCase(next.text)]; found && next.kind == word {
			_ = rest.accept("if", "not", "exists")
			name, err := rest.takeName()
			d.notes.add(about, "%s", name.name)
			return err
		}
	}
	return ts.unexpected()
}

// drop drops only what the dump itself has made. The user's tables give way in createTable, if at all.
func (d *dump) drop(ts tokens) error {
	if ts.at(0).is("index") {
		return pgerr.Unsupported("DROP INDEX in a dump")
	}
	if !ts.accept("table") && !ts.accept("tables") {
		return nil
	}
	_ = ts.accept("if", "exists")
	for _, part := range ts.split() {
		name, err := part.takeName()
		if err != nil {
			return err
		}
		if err := d.dropOwn(d.resolve(name)); err != nil {
			return err
		}
	}
	return nil
}

// attempt runs statements that the database may refuse, and undoes them if it does or if keep is false.
func (d *dump) attempt(sql string, keep bool) (refusal *pgerr.Error, err error) {
	if err := d.db.Exec("SAVEPOINT attempt"); err != nil {
		return nil, err
	}
	if err := d.db.Exec(sql); err != nil {
		refusal = pgerr.From(err)
		switch refusal.Code[:2] {
		case "0A", "22", "23", "2B", "3F", "42", "54":
		default:
			return nil, err
		}
	} else if keep {
		return nil, d.db.Exec("RELEASE attempt")
	}
	return refusal, d.db.Exec("ROLLBACK TO attempt; RELEASE attempt")
}
