package mysqldump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/pgerr"
)

// class is how a column's values are read, and what an expression may do with them.
type class uint8

const (
	textClass class = iota
	enumClass
	jsonClass
	jsonbClass
	uuidClass
	bytesClass
	integerClass
	decimalClass
	floatClass
	bitsClass
	booleanClass
	dateClass
	datetimeClass
	timestampClass
	timeClass
	// nullClass is that of the literal NULL.
	nullClass
)

func (c class) isNumber() bool { return c == integerClass || c == decimalClass || c == floatClass }

func (c class) hasDate() bool { return c == dateClass || c == datetimeClass || c == timestampClass }

type column struct {
	source, name string
	class        class
	sqlType      string
	// scale is that of a decimal, and width the bits of a BIT or the bytes of a BINARY.
	scale, width int
	labels       []string
	charset      charset
	collation    string
	comment      string

	notNull, autoIncrement bool
	// inKey says that a primary key or the partitions rest on it, so that NOT NULL must stay.
	inKey bool
	// defaultSource is the dump's expression.
	defaultSource tokens
	// generation is set if the dump defines the column as a generated one, and generated if the database computes it.
	generation *generation
	generated  bool
	// leftOut says that it has been dropped.
	leftOut bool
	// fixed marks a CHAR, which MySQL strips of trailing spaces, and a FLOAT(m,d), which it rounds.
	fixed    bool
	zerofill bool
	// sequence is the qualified name of the one that numbers it.
	sequence string
	// listed has the values of the table's partitions, if rows may match them in MySQL's collation alone.
	listed map[string]bool

	changes map[topic]*tally
}

func (c *column) isRecoded() bool { return c.class == textClass && !c.charset.isUTF8() }

func (c *column) ignoresCase() bool { return c.class == textClass && c.textCollation().ignoresCase() }

var (
	synonyms = map[string]string{
		"nvarchar": "varchar", "nchar": "char", "character": "char",
		"dec": "decimal", "fixed": "decimal", "geomcollection": "geometry",
	}
	// standIns has what vitess is given in place of a type that it lacks, or whose labels have been read already.
	standIns = map[string]string{
		"uuid": "text", "inet4": "text", "inet6": "text", "serial": "bigint", "enum": "text", "set": "text",
	}
)

// addColumn reads a column's definition.
func (d *dump) addColumn(t *table, ts tokens) error {
	if len(ts) < 2 || !ts[0].isName() || ts[1].kind != word {
		return ts.unexpected()
	}
	c := &column{source: ts[0].text, name: t.columnNames.claim(ts[0].text)}
	if t.column(c.source) != nil {
		return pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, c.source)
	}
	if c.name != foldCase(c.source) {
		d.notes.add(renamed, "%s.%s is %s", t, c.source, quote(c.name))
	}
	t.columns = append(t.columns, c)
	typeName := foldCase(ts[1].text)
	typeName, ts = cmp.Or(synonyms[typeName], typeName), ts[2:]
	if ts.accept("varying") {
		typeName = "varchar"
	}
	_ = ts.accept("precision")
	if typeName == "enum" || typeName == "set" {
		for _, label := range ts.takeOne().inner().split() {
			if len(label) != 1 || label[0].kind != quotedText {
				return label.unexpected()
			}
			c.labels = append(c.labels, label[0].text)
		}
	}
	plain := tokens{{kind: word, text: cmp.Or(standIns[typeName], typeName)}}
	spec, err := parseTable("(c", append(plain, d.liftAttributes(t, c, ts)...), ")")
	if err != nil {
		return err
	}
	parsed := spec.Columns[0].Type
	if err := d.setType(t, c, typeName, parsed); err != nil {
		return err
	}
	d.setOptions(t, c, parsed.Options)
	return nil
}

// liftAttributes takes the expressions and MariaDB's own words out of a column's attributes, and returns the rest.
func (d *dump) liftAttributes(t *table, c *column, ts tokens) (rest tokens) {
	for len(ts) > 0 {
		switch {
		case ts.at(0).is("references"):
			return append(rest, ts...)
		case ts.accept("default"):
			c.defaultSource = ts.takeOperand()
		case ts.accept("on", "update"):
			ts.takeOperand()
			d.notes.add(onUpdate, "%s", t.describe(c))
		case ts.accept("as", "row", "start"), ts.accept("as", "row", "end"), ts.accept("with", "system", "versioning"):
			d.notes.add(versioning, "%s", t)
		case ts.accept("as"):
			c.generation = &generation{source: ts.takeOne()}
			c.generation.stored = ts.at(0).isAny("stored", "persistent")
		case ts.accept("check"):
			condition := ts.takeOne()
			if call := condition.inner(); len(call) == 4 &&
				call[0].is("json_valid") && strings.EqualFold(call[2].text, c.source) {
				c.class = jsonClass
			} else {
				t.checks = append(t.checks,
					check{
						name: t.name + "_" + c.name + "_check", condition: condition,
						unenforced: ts.accept("not", "enforced"),
					})
			}
		case ts.accept("compressed", "="), ts.accept("ref_system_id", "="), ts.accept("storage"):
			ts.take(1)
		case ts.at(0).isAny("generated", "always", "virtual",
			"stored", "persistent", "compressed", "signed", "enforced"):
			ts.take(1)
		case ts.accept("without", "system", "versioning"), ts.accept("not", "secondary"):
		default:
			rest = append(rest, ts.takeOne()...)
		}
	}
	return rest
}

func (d *dump) setOptions(t *table, c *column, options *sqlparser.ColumnTypeOptions) {
	c.notNull = c.notNull || (options.Null != nil && !*options.Null)
	c.autoIncrement = c.autoIncrement || options.Autoincrement
	if options.Comment != nil {
		c.comment = options.Comment.Val
	}
	if options.Collate != "" {
		c.collation = foldCase(strings.Trim(options.Collate, "'"))
	}
	if options.Invisible != nil && *options.Invisible {
		d.notes.add(invisible, "%s", t.describe(c))
	}
	switch options.KeyOpt {
	case sqlparser.ColKeyPrimary, sqlparser.ColKey:
		t.keys = append(t.keys, &key{primary: true, unique: true, parts: []keyPart{{column: c.source}}})
	case sqlparser.ColKeyUnique, sqlparser.ColKeyUniqueKey:
		t.keys = append(t.keys, &key{name: c.source, unique: true, parts: []keyPart{{column: c.source}}})
	default:
	}
	if options.Reference != nil {
		t.foreignKeys = append(t.foreignKeys, foreignKey{columns: []string{c.source}, to: options.Reference})
	}
}

// integerTypes has the narrowest type that holds each of MySQL's, signed and unsigned.
var integerTypes = map[string][2]string{
	"bool": {"smallint"}, "boolean": {"smallint"}, "year": {"smallint"},
	"tinyint": {"smallint", "smallint"}, "smallint": {"smallint", "integer"}, "mediumint": {"integer", "integer"},
	"int": {"integer", "bigint"}, "integer": {"integer", "bigint"}, "bigint": {"bigint", "numeric(20,0)"},
}

func orDefault(given *int, otherwise int) int {
	if given == nil {
		return otherwise
	}
	return *given
}

func (d *dump) setType(t *table, c *column, name string, parsed *sqlparser.ColumnType) error {
	c.charset, c.collation = t.charset, t.collation
	if parsed.Charset.Name != "" {
		c.charset, c.collation = charsetNamed(strings.Trim(parsed.Charset.Name, "'")), ""
	}
	if parsed.Charset.Binary {
		c.collation = string(c.charset) + "_bin"
	}
	c.zerofill = parsed.Zerofill
	if c.zerofill {
		d.notes.add(zerofill, "%s", t.describe(c))
	}
	if name == "serial" {
		name, parsed.Unsigned, parsed.Options.KeyOpt, c.notNull, c.autoIncrement = "bigint",
			true, cmp.Or(parsed.Options.KeyOpt, sqlparser.ColKeyUnique), true, true
	}
	if sqlTypes, found := integerTypes[name]; found {
		c.class, c.sqlType = integerClass, sqlTypes[0]
		if parsed.Unsigned || parsed.Zerofill {
			c.sqlType = cmp.Or(sqlTypes[1], sqlTypes[0])
		}
		return nil
	}
	switch name {
	case "decimal", "numeric":
		c.scale = orDefault(parsed.Scale, 0)
		c.class, c.sqlType = decimalClass, fmt.Sprintf("numeric(%d,%d)", orDefault(parsed.Length, 10), c.scale)
	case "float", "float4", "double", "float8", "real":
		const singleBits = 24
		c.class, c.sqlType, c.fixed = floatClass, "double precision", parsed.Scale != nil
		if (name == "float" || name == "float4") && (parsed.Scale != nil || orDefault(parsed.Length, 0) <= singleBits) {
			c.sqlType = "real"
		}
	case "bit":
		c.class, c.sqlType = bitsClass, "bigint"
		c.width = orDefault(parsed.Length, 1)
		if c.width <= 1 {
			c.class, c.sqlType = booleanClass, "boolean"
		} else if c.width >= 64 {
			c.width, c.sqlType = 64, "numeric(20,0)"
		}
	case "date":
		c.class, c.sqlType = dateClass, "date"
	case "datetime":
		c.class, c.sqlType = datetimeClass, fmt.Sprintf("timestamp(%d)", orDefault(parsed.Length, 0))
	case "timestamp":
		c.class, c.sqlType = timestampClass, fmt.Sprintf("timestamptz(%d)", orDefault(parsed.Length, 0))
	case "time":
		c.class, c.sqlType = timeClass, fmt.Sprintf("interval(%d)", orDefault(parsed.Length, 0))
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext":
		c.sqlType = "text"
		switch {
		case c.class == jsonClass:
			c.sqlType = "json"
		case c.charset == binaryCharset:
			c.class, c.sqlType = bytesClass, "bytea"
		case strings.HasSuffix(name, "char"):
			// MySQL gives a CHAR back with no padding.
			c.sqlType, c.fixed = fmt.Sprintf("varchar(%d)", max(orDefault(parsed.Length, 1), 1)), name == "char"
		}
	case "enum":
		c.class, c.sqlType = enumClass, "text"
		if slices.ContainsFunc(c.labels, func(label string) bool { return len(label) > maxNameBytes }) {
			c.class = textClass
		}
	case "set":
		c.class, c.sqlType, c.labels = textClass, "text", nil
	case "inet4", "inet6":
		c.class, c.sqlType, c.charset, c.collation = textClass, "text", utf8mb4, "binary"
	case "uuid":
		c.class, c.sqlType, c.charset = uuidClass, "uuid", utf8mb4
	case "json":
		c.class, c.sqlType, c.charset = jsonbClass, "jsonb", utf8mb4
	case "binary":
		c.class, c.sqlType, c.width = bytesClass, "bytea", min(orDefault(parsed.Length, 1), 255)
	case "varbinary", "tinyblob", "blob", "mediumblob", "longblob":
		c.class, c.sqlType = bytesClass, "bytea"
	case "geometry", "point", "linestring", "polygon", "multipoint",
		"multilinestring", "multipolygon", "geometrycollection", "vector":
		c.class, c.sqlType = bytesClass, "bytea"
		d.notes.add(opaque, "%s", t.describe(c))
	default:
		return pgerr.Unsupported("MySQL's type %s", name)
	}
	return nil
}
