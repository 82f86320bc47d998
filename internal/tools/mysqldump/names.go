package mysqldump

import (
	"strconv"
	"strings"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

const maxNameBytes = parser.MaxNameBytes

// sourceName is a name as the dump has it.
type sourceName struct {
	database, name string
}

// foldCase lowers just the letters that SQL does in a name with no quotes, so a name can be typed as it was in MySQL.
func foldCase(name string) string { return strings.Map(parser.FoldLetter, name) }

// namespace is a set of names that are taken.
type namespace map[string]bool

// claim takes a name, folded and cut to length, or failing that the name with a number.
func (n namespace) claim(name string) string {
	name = foldCase(name)
	free := clip(name, maxNameBytes)
	for i := 2; n[free]; i++ {
		suffix := "_" + strconv.Itoa(i)
		free = clip(name, maxNameBytes-len(suffix)) + suffix
	}
	n[free] = true
	return free
}

func newColumnNames() namespace {
	return namespace{"tableoid": true, "ctid": true, "xmin": true, "xmax": true, "cmin": true, "cmax": true}
}

var (
	quote   = parser.QuoteIdentifier
	literal = parser.QuoteLiteral
	clip    = parser.ClipName
)

// schema is where the tables of one of MySQL's databases go.
type schema struct {
	name      string
	isDefault bool
	// existing has the relations and types that were there before the dump, and claimed those that it has made.
	existing, claimed namespace
}

// qualified returns an object's name for a statement.
func (s *schema) qualified(name string) string { return quote(s.name) + "." + quote(name) }

// shown returns an object's name for the user.
func (s *schema) shown(name string) string {
	if s.isDefault {
		return quote(name)
	}
	return s.qualified(name)
}

// claimFree takes a name for a part of a table, such as an index, which gives way to all that exists.
func (s *schema) claimFree(name string) string {
	for {
		if free := s.claimed.claim(name); !s.existing[free] {
			return free
		}
	}
}

func isSystemDatabase(name string) bool {
	return name == "mysql" || name == "sys" || name == "performance_schema" || name == "information_schema"
}

// resolve fills in the database of a name that has none.
func (d *dump) resolve(name sourceName) sourceName {
	if name.database == "" {
		name.database = d.database
	}
	return name
}

// schemaOf returns the schema for a database, and creates it if need be.
func (d *dump) schemaOf(database string) (*schema, error) {
	name := d.defaultSchema
	if d.options.Schema != "" {
		name = d.options.Schema
	} else if database != "" {
		name = clip(foldCase(database), maxNameBytes)
	}
	if name == "" {
		return nil, pgerr.New(pgerr.InvalidSchemaName, "no schema has been selected to create in")
	}
	if d.schemas[name] != nil {
		return d.schemas[name], nil
	}
	found, err := d.db.Query("SELECT 1 FROM pg_namespace WHERE nspname = " + literal(name))
	if err == nil && len(found) == 0 {
		err = d.db.Exec("CREATE SCHEMA " + quote(name))
	}
	if err != nil {
		return nil, err
	}
	s := &schema{name: name, isDefault: name == d.defaultSchema, claimed: namespace{}}
	d.schemas[name] = s
	return s, d.listExisting(s)
}

func (d *dump) listExisting(s *schema) error {
	in := "(SELECT oid FROM pg_namespace WHERE nspname = " + literal(s.name) + ")"
	rows, err := d.db.Query("SELECT relname FROM pg_class WHERE relnamespace = " +
		in + " UNION SELECT typname FROM pg_type WHERE typnamespace = " + in)
	s.existing = namespace{}
	for _, row := range rows {
		s.existing[row[0]] = !s.claimed[row[0]]
	}
	return err
}
