package pgimport

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"qserver/internal/pgerr"
)

var dumpStart = regexp.MustCompile(`^(\s|--.*\n)*(-- PostgreSQL database (cluster )?dump|\\(restrict|connect) |` +
	`SET (statement_timeout|client_encoding|standard_conforming_strings|default_transaction_read_only) = )`)

// IsDump reports whether a file starts as pg_dump's do, in any of its formats.
func IsDump(head []byte) bool { return isArchive(head) || dumpStart.Match(head) }

var dumpSQL = regexp.MustCompile(`(?im)^COPY .* FROM stdin;|\bpg_catalog\.|^CREATE TABLE public\.`)

// IsDumpSQL reports whether some SQL with no header is in pg_dump's manner.
func IsDumpSQL(head []byte) bool { return dumpSQL.Match(head) }

// isArchive knows the custom format, the table of contents of the directory format, and the tar format.
func isArchive(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PGDMP")) || bytes.HasPrefix(head, []byte("toc.dat\x00"))
}

// ErrArchive is the error for a dump in one of pg_restore's formats.
var ErrArchive = pgerr.Unsupported("an archive of pg_dump").
	WithHint("Turn it into a plain dump: pg_restore --file - ARCHIVE | qserver import -")

// dump feeds a restorer from a file.
type dump struct {
	*restorer
	scan *scanner
	// fixedEncoding says that the user has named the encoding, whatever the dump says.
	fixedEncoding bool
	// unfinished counts the headers that no trailer has followed yet.
	unfinished int
	// database is the one that psql would be connected to, and source the one that objects have come from.
	database, source string
	// obeysPolicies says that pg_dump was told to leave out the rows that policies hide.
	obeysPolicies bool
	hasCopies     bool
	largeObjects  int64
}

// LoadDump restores what pg_dump wrote in its plain format. encoding is empty for the one that the dump names.
func LoadDump(db Database, in io.Reader, encoding string) (*Report, error) {
	d := &dump{scan: newScanner(in)}
	if head, _ := d.scan.in.Peek(len("toc.dat\x00")); isArchive(head) {
		return nil, ErrArchive
	}
	if encoding != "" {
		if err := d.setEncoding(encoding); err != nil {
			return nil, err
		}
		d.fixedEncoding = true
	}
	var err error
	if d.restorer, err = newRestorer(db, false); err != nil {
		return nil, err
	}
	d.scan.remark = d.remark
	for err == nil {
		var stmt *statement
		if stmt, err = d.scan.next(); err == nil {
			err = d.take(stmt)
		}
	}
	if !errors.Is(err, io.EOF) || d.unfinished > 0 {
		if errors.Is(err, io.EOF) {
			err = cutShort(`before the line "PostgreSQL database dump complete"`)
		}
		return nil, pgerr.From(err).WithContext("line %d of the dump", d.scan.line)
	}
	d.loseLargeObjects(d.largeObjects)
	if d.hasCopies {
		d.noteTablesWithoutData()
	}
	return d.finish()
}

func (d *dump) remark(text string) {
	switch text {
	case "PostgreSQL database dump", "PostgreSQL database cluster dump":
		d.unfinished++
	case "PostgreSQL database dump complete", "PostgreSQL database cluster dump complete":
		d.unfinished--
	}
}

func (d *dump) setEncoding(spelling string) (err error) {
	if !d.fixedEncoding {
		d.scan.decode, err = decoderOf(spelling)
	}
	return err
}

// take deals with what only a dump has, and hands the rest to the restorer.
func (d *dump) take(stmt *statement) error {
	switch {
	case stmt.isCommand:
		return d.command(stmt.text)
	case stmt.startsWith("set", "reset"):
		return d.set(stmt)
	case stmt.startsWith("select pg_catalog . set_config"):
		return d.run(stmt)
	case stmt.startsWith("begin", "start transaction", "commit", "end"):
		return nil
	case stmt.startsWith("rollback", "abort", "savepoint", "release", "prepare transaction"):
		return pgerr.Unsupported("%s in a dump", strings.ToUpper(stmt.at(0)))
	case stmt.startsWith("create database"):
		return d.compareLocales(dumpedLocale(stmt.text))
	case isAboutCluster(stmt):
		if stmt.startsWith("create role", "create user", "create group", "create tablespace", "grant") ||
			stmt.find(2, "set") >= 0 {
			d.omit(stmt.label(), "an import changes no role, database or tablespace")
		}
		return nil
	case isCleaning(stmt):
		d.note("the dump's DROP statements were passed over")
		return nil
	case isAboutLargeObject(stmt):
		if stmt.has(3, "lo_create") {
			d.largeObjects++
		}
		return nil
	case stmt.startsWith("create", "copy", "insert"):
		if d.source != "" && d.source != d.database {
			return pgerr.Unsupported("importing a dump of several databases").
				WithHint("Dump each with pg_dump, and import it into a database of its own.")
		}
		d.source = d.database
	}
	switch at := stmt.find(0, "enable row level security"); {
	case stmt.startsWith("copy"):
		return d.copy(stmt)
	case d.obeysPolicies && stmt.startsWith("alter table") && at >= 0:
		table, _ := stmt.name(stmt.skip(2, "only"), d.schema)
		d.lose("any rows of %s that its policies hid: pg_dump ran with --enable-row-security", table)
	}
	return d.restore(stmt)
}

func isAboutCluster(stmt *statement) bool {
	return stmt.startsWith("create", "alter") && !stmt.has(2, "mapping for") &&
		stmt.hasAny(1, "database", "role", "user", "group", "tablespace", "system") ||
		stmt.startsWith("comment on database", "comment on role", "comment on tablespace", "update pg_catalog") ||
		stmt.startsWith("grant", "revoke") &&
			(stmt.find(0, "on") < 0 || stmt.hasAny(stmt.find(0, "on")+1, "database", "tablespace", "parameter"))
}

// isCleaning knows what pg_dump --clean adds, which would drop the user's own objects.
func isCleaning(stmt *statement) bool {
	return stmt.startsWith("drop") || stmt.startsWith("alter") && stmt.find(0, "drop constraint") >= 0 ||
		stmt.startsWith("alter table") && stmt.find(0, "drop default") >= 0
}

func isAboutLargeObject(stmt *statement) bool {
	return stmt.startsWith("select pg_catalog .") &&
		stmt.hasAny(3, "lo_create", "lo_open", "lowrite", "lo_close", "lo_unlink") ||
		stmt.startsWith("alter", "comment", "grant", "revoke") && stmt.find(0, "large object") >= 0
}

// command runs none of psql's commands. Those that pg_dump writes need no running.
func (d *dump) command(text string) error {
	switch words := strings.Fields(text); words[0] {
	case `\restrict`, `\unrestrict`, `\set`, `\unset`, `\echo`:
	case `\connect`, `\c`:
		// Old dumps change the user with a dash for the database.
		if len(words) > 1 && words[1] != "-" {
			d.database = strings.Join(words[1:], " ")
		}
	case `\encoding`:
		return d.setEncoding(words[len(words)-1])
	default:
		return pgerr.Unsupported("psql's command %s in a dump", words[0])
	}
	return nil
}

// idleSettings are those that dumps set and that mean nothing to an import.
var idleSettings = strings.Fields(`default_with_oids default_tablespace default_table_access_method
	default_toast_compression escape_string_warning xmloption autocommit client_min_messages
	default_transaction_read_only`)

func (d *dump) set(stmt *statement) error {
	switch value := stmt.value(3); {
	case stmt.has(1, "client_encoding"):
		return d.setEncoding(value)
	case stmt.has(1, "standard_conforming_strings"):
		d.scan.escapes = value == "off"
		return nil
	case stmt.has(1, "row_security"):
		d.obeysPolicies = value == "on"
		return nil
	case stmt.hasAny(1, idleSettings...):
		return nil
	case stmt.has(1, "search_path"):
		d.schema = value
	case stmt.has(1, "session authorization"):
		// If the role is missing, its objects must not go to the one before it.
		if err := d.settle(); err != nil {
			return err
		}
		if _, err := d.try("RESET SESSION AUTHORIZATION"); err != nil {
			return err
		}
	}
	return d.run(stmt)
}

func (d *dump) copy(stmt *statement) error {
	from := stmt.find(0, "from stdin")
	if from < 0 {
		d.lose("%s: an import runs no COPY but FROM stdin", stmt.label())
		return nil
	}
	table, next := stmt.name(1, d.schema)
	items, _ := stmt.list(next)
	var columns []string
	for _, item := range items {
		columns = append(columns, stmt.value(item[0]))
	}
	d.hasCopies = true
	return d.copyRows(table, columns, stmt.from(from+2), d.scan.copyData())
}
