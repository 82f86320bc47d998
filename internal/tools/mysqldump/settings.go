package mysqldump

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

// maxVariables bounds the user variables that are remembered.
const maxVariables = 1000

// settings are those of MySQL's that change how a dump is read.
type settings struct {
	charset charset
	// timeZone is empty while the dump has named none.
	timeZone string
	sqlMode  string
	// sawQuotedName says that a name has come in double quotes, as in a dump that does not declare ANSI_QUOTES.
	sawQuotedName bool
	variables     map[string]string
}

// promises are what a dump has begun and must end, by which a cut between two statements is seen.
type promises struct {
	trailer, restore, unlock, commit bool
}

func (p promises) check() error {
	switch {
	case p.trailer:
		return cutShort(`before the line "-- Dump completed"`)
	case p.restore:
		return cutShort("before it restores the settings that it saved")
	case p.unlock:
		return cutShort("before UNLOCK TABLES")
	case p.commit:
		return cutShort("before COMMIT")
	}
	return nil
}

var dumpHeader = regexp.MustCompile(`^-- (MySQL|MariaDB) dump \d.*Distrib|^-- MariaDB dump \d`)

func (d *dump) readComment(text []byte) {
	switch {
	case dumpHeader.Match(text):
		if d.promised.trailer {
			d.scan.fail(cutShort("where another dump starts"))
		}
		d.promised.trailer = true
	case bytes.HasPrefix(text, []byte("-- Dump completed")):
		d.promised.trailer = false
	case bytes.HasPrefix(text, []byte("-- PostgreSQL database dump")):
		d.scan.fail(pgerr.New(pgerr.BadCopyFileFormat, "this is a dump of PostgreSQL, not of MySQL").
			WithHint("Import it without --format, or with --format postgresql."))
	}
}

var timeZonePattern = regexp.MustCompile(`^([+-]\d\d?:\d\d|[A-Za-z][\w/+-]*)$`)

// set follows a SET statement.
func (d *dump) set(statement tokens) error {
	if statement.accept("statement") {
		return pgerr.Unsupported("SET STATEMENT in a dump")
	}
	for _, assignment := range statement.split() {
		name, value := d.assignment(assignment)
		switch {
		case name == "character_set_client":
			if value == "" {
				value = string(d.options.charset())
			}
			d.charset = charsetNamed(value)
			if err := d.charset.check(); err != nil {
				return err
			}
		case name == "time_zone":
			if strings.EqualFold(value, "system") {
				value = ""
			}
			d.timeZone = value
			if value != "" && !timeZonePattern.MatchString(value) {
				return pgerr.New(pgerr.InvalidParameterValue, "invalid time zone %.40q", value)
			}
		case name == "sql_mode":
			d.sqlMode = strings.ToUpper(value)
			modes := strings.Split(d.sqlMode, ",")
			d.scan.ansiQuotes = d.sawQuotedName ||
				slices.Contains(modes, "ANSI_QUOTES") || slices.Contains(modes, "ANSI")
			d.scan.noBackslashEscapes = slices.Contains(modes, "NO_BACKSLASH_ESCAPES")
		case strings.HasPrefix(name, "@") && len(d.variables) < maxVariables && len(value) < maxWordBytes:
			d.variables[name] = value
			d.promised.restore = d.promised.restore || strings.HasPrefix(name, "@old_")
		}
	}
	return nil
}

// assignment returns a variable's name, in lower case, and its new value, which is empty if it is the default or
// unknown.
func (d *dump) assignment(ts tokens) (name, value string) {
	if ts.accept("names") || ts.accept("character", "set") || ts.accept("charset") {
		name = "character_set_client"
	} else {
		_ = ts.accept("session") || ts.accept("local")
		name = takeVariable(&ts)
		_ = ts.accept(":")
		if !ts.accept("=") {
			return "", ""
		}
	}
	if slices.ContainsFunc(ts, func(t token) bool {
		return t.kind == variable && strings.HasPrefix(foldCase(t.text), "@old_")
	}) {
		d.promised.restore = false
	}
	if first := ts.at(0); first.kind != variable {
		if first.is("default") || ts.at(1).is("(") {
			return name, ""
		}
		return name, first.text
	}
	switch source := takeVariable(&ts); source {
	case "character_set_client":
		return name, string(d.charset)
	case "time_zone":
		return name, d.timeZone
	case "sql_mode":
		return name, d.sqlMode
	default:
		return name, d.variables[source]
	}
}

// takeVariable returns a user's variable with its @, and a setting of the session without.
func takeVariable(ts *tokens) string {
	name := foldCase(ts.take(1).at(0).text)
	if (name == "@@session" || name == "@@local") && ts.accept(".") {
		name = foldCase(ts.take(1).at(0).text)
	}
	return strings.TrimPrefix(name, "@@")
}
