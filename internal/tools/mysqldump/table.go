package mysqldump

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/pgerr"
)

const maxColumns = 1600

// table is one that the dump has created, or one of the user's to which it adds rows.
type table struct {
	source sourceName
	schema *schema
	name   string
	line   int64
	// existed says that the user had a table of this name, and created that the dump has made this one.
	existed, created bool

	columns     []*column
	columnNames namespace
	keys        []*key
	checks      []check
	foreignKeys []foreignKey
	charset     charset
	collation   string
	comment     string
	// partitionSource is the PARTITION BY clause, if any.
	partitionSource tokens

	// lastNumber is the one before the next that AUTO_INCREMENT gives.
	lastNumber int64
	rows       int64
	// leftOut counts those of rows that INSERT IGNORE or REPLACE did not keep.
	leftOut    map[topic]int64
	assumesUTC bool
}

type key struct {
	name            string
	primary, unique bool
	parts           []keyPart
	// made says that the database has it.
	made bool
}

type keyPart struct {
	column     string
	descending bool
}

type check struct {
	name       string
	condition  tokens
	unenforced bool
}

type foreignKey struct {
	name    string
	columns []string
	to      *sqlparser.ReferenceDefinition
}

func (t *table) String() string { return t.schema.shown(t.name) }

func (t *table) qualified() string { return t.schema.qualified(t.name) }

func (t *table) describe(c *column) string { return t.String() + "." + quote(c.name) }

// column finds a column by its name in the dump, in any case.
func (t *table) column(source string) (found *column) {
	for _, c := range t.columns {
		if c.source == source {
			return c
		}
		if found == nil && strings.EqualFold(c.source, source) {
			found = c
		}
	}
	return found
}

// quoted returns the new names of columns.
func (t *table) quoted(sources []string) ([]string, error) {
	names := make([]string, len(sources))
	for i, source := range sources {
		c := t.column(source)
		if c == nil {
			return nil, pgerr.New(pgerr.UndefinedColumn, `column "%s" of table %s does not exist`, source, t)
		}
		names[i] = quote(c.name)
	}
	return names, nil
}

func (k *key) columns() (sources []string) {
	for _, part := range k.parts {
		sources = append(sources, part.column)
	}
	return sources
}

// uniqueKey returns the quoted columns of the primary key, or else of a unique one, or nil.
func (t *table) uniqueKey() (names []string) {
	for _, k := range t.keys {
		if k.made && k.unique && (names == nil || k.primary) {
			names, _ = t.quoted(k.columns())
		}
	}
	return names
}

// define reads what follows a table's name in CREATE TABLE.
func (d *dump) define(t *table, ts tokens) error {
	if ts.at(0).isAny("like", "as", "select") {
		return pgerr.Unsupported("CREATE TABLE ... %s in a dump", keywords(ts, 1))
	}
	start := ts
	elements := ts.takeOne().inner()
	if elements == nil {
		return start.unexpected()
	}
	if err := d.readTableOptions(t, ts); err != nil {
		return err
	}
	for _, element := range elements.split() {
		d.line = cmp.Or(element.at(0).line, d.line)
		add := d.addColumn
		if isConstraint(element) {
			add = d.addConstraint
		}
		if err := add(t, element); err != nil {
			return err
		}
		if len(t.columns) > maxColumns {
			return pgerr.New(pgerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
		}
	}
	d.line = t.line
	return nil
}

func isConstraint(ts tokens) bool {
	return ts.at(0).isAny("constraint", "primary", "unique",
		"key", "index", "fulltext", "spatial", "foreign", "check") ||
		(ts.at(0).is("vector") && ts.at(1).isAny("key", "index")) || (ts.at(0).is("period") && ts.at(1).is("for"))
}

// readTableOptions passes over the options that only tune MySQL's storage, of which each engine has its own.
func (d *dump) readTableOptions(t *table, ts tokens) error {
	for len(ts) > 0 {
		switch {
		case ts.at(0).is("partition"):
			t.partitionSource = ts
			return nil
		case ts.accept("with", "system", "versioning"):
			d.notes.add(versioning, "%s", t)
			continue
		case ts.accept("default"), ts.accept(","):
			continue
		case !ts.at(0).isName(), ts.at(0).isAny("as", "select", "create", "insert", "drop", "lock", "set"):
			return ts.unexpected()
		}
		option := foldCase(ts.take(1)[0].text)
		_, _, _ = ts.accept("set"), ts.accept("directory"), ts.accept("=")
		if len(ts) == 0 {
			return ts.unexpected()
		}
		switch value := ts.takeOne()[0]; option {
		case "auto_increment":
			next, err := strconv.ParseUint(value.text, 10, 64)
			if err != nil {
				return syntaxError(value.text)
			}
			t.lastNumber = max(t.lastNumber, int64(min(max(next, 1)-1, maxSequence)))
		case "comment":
			if value.kind != quotedText {
				return syntaxError(value.text)
			}
			t.comment = value.text
		case "charset", "character":
			t.charset = charsetNamed(value.text)
		case "collate":
			t.collation = foldCase(value.text)
		case "tablespace":
			if ts.accept("storage") {
				ts.take(1)
			}
		case "engine":
			if value.isAny("mrg_myisam", "merge", "federated", "connect", "spider") {
				d.notes.add(remoteRows, "%s", t)
			}
		}
	}
	return nil
}

// addConstraint reads a key, a check or a foreign key.
func (d *dump) addConstraint(t *table, ts tokens) error {
	var name string
	if ts.accept("constraint") && !isConstraint(ts) {
		if !ts.at(0).isName() {
			return ts.unexpected()
		}
		name = ts.take(1)[0].text
	}
	switch {
	case ts.accept("period"):
		d.notes.add(versioning, "%s", t)
	case ts.accept("check"):
		t.checks = append(t.checks, check{
			name: cmp.Or(name, t.name+"_check"), condition: ts.takeOne(), unenforced: ts.accept("not", "enforced"),
		})
	case ts.at(0).is("foreign"):
		spec, err := parseTable("(c int,", ts, ")")
		if err != nil {
			return err
		}
		for _, constraint := range spec.Constraints {
			if parsed, ok := constraint.Details.(*sqlparser.ForeignKeyDefinition); ok {
				t.foreignKeys = append(t.foreignKeys,
					foreignKey{name, columnSources(parsed.Source), parsed.ReferenceDefinition})
			}
		}
	default:
		return d.addKey(t, name, ts)
	}
	return nil
}

func columnSources(columns sqlparser.Columns) (sources []string) {
	for _, name := range columns {
		sources = append(sources, name.String())
	}
	return sources
}

func (d *dump) addKey(t *table, name string, ts tokens) error {
	k := &key{primary: ts.at(0).is("primary"), unique: ts.at(0).isAny("primary", "unique")}
	kind, start := keywords(ts, 1), ts
	for len(ts) > 0 && !ts[0].is("(") {
		if next := ts.take(1)[0]; next.is("using") {
			ts.take(1)
		} else if !isConstraint(tokens{next}) {
			name = next.text
		}
	}
	// What follows the columns only tunes the index.
	parts := ts.takeOne()
	if parts.inner() == nil {
		return start.unexpected()
	}
	switch {
	case kind == "FULLTEXT", kind == "SPATIAL", kind == "VECTOR":
		d.notes.add(lostKeys, "%s.%s (%s)", t, name, kind)
		return nil
	case slices.ContainsFunc(parts.inner().split(), func(part tokens) bool {
		return part.at(0).is("(") || part.at(1).is("without")
	}):
		d.notes.add(lostKeys, "%s.%s (not on columns alone)", t, cmp.Or(name, kind))
		return nil
	}
	spec, err := parseTable("(c int, key", parts, ")")
	if err != nil {
		return err
	}
	for _, part := range spec.Indexes[0].Columns {
		k.parts = append(k.parts, keyPart{part.Column.String(), part.Direction == sqlparser.DescOrder})
		k.name = cmp.Or(name, k.parts[0].column)
		if part.Length != nil {
			d.notes.add(prefixKeys, "%s.%s", t, k.name)
		}
	}
	t.keys = append(t.keys, k)
	return nil
}

// ownTable takes the name of a table that the dump has created.
func (d *dump) ownTable(ts *tokens) (*table, error) {
	name, err := ts.takeName()
	if err != nil {
		return nil, err
	}
	if t := d.tables[d.resolve(name)]; t != nil && t.created {
		return t, nil
	}
	return nil, pgerr.Unsupported(`changing table "%s", which the dump did not create,`, name.name)
}

func (d *dump) createIndex(ts tokens) error {
	on := slices.IndexFunc(ts, func(t token) bool { return t.is("on") })
	if on < 0 {
		return ts.unexpected()
	}
	rest := ts[on+1:]
	t, err := d.ownTable(&rest)
	if err != nil {
		return err
	}
	return d.addKey(t, "", slices.Concat(ts[:on], rest))
}
