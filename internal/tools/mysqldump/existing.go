package mysqldump

import (
	"fmt"
	"strings"

	"qserver/internal/pgerr"
)

// suspendedKey is a foreign key of one of the user's tables.
type suspendedKey struct {
	schema, table, name, definition string
}

func (k suspendedKey) alter() string { return "ALTER TABLE " + quote(k.schema) + "." + quote(k.table) }

func (t *table) regclass() string { return literal(t.qualified()) + "::regclass" }

// bitsSuffix ends the name of a BIT column's check. By that a later dump with no definitions knows that
// the column's strings are bits and not digits.
const bitsSuffix = "_bits"

var classOfType = map[string]class{
	"int2": integerClass, "int4": integerClass, "int8": integerClass,
	"numeric": decimalClass, "float4": floatClass, "float8": floatClass,
	"bool": booleanClass, "bytea": bytesClass, "jsonb": jsonbClass,
	"date": dateClass, "timestamp": datetimeClass, "timestamptz": timestampClass,
}

// tableForRows returns the table of an INSERT. If the dump has not created it, it is the user's.
func (d *dump) tableForRows(source sourceName) (*table, error) {
	if t := d.tables[source]; t != nil {
		return t, nil
	}
	t, err := d.newTable(source)
	if err != nil {
		return nil, err
	}
	t.name, t.existed = source.name, true
	if !t.schema.existing[t.name] {
		t.name = clip(foldCase(source.name), maxNameBytes)
	}
	if !t.schema.existing[t.name] {
		return nil, pgerr.New(pgerr.UndefinedTable, "table %s does not exist, and the dump does not create it", t).
			WithHint("Import the dump of its definition first.")
	}
	if d.options.Replace {
		return nil, pgerr.New(pgerr.InvalidParameterValue,
			"table %s cannot be replaced, since the dump lacks its definition", t).
			WithHint("Leave out --replace to add the rows to it.")
	}
	if err := d.readColumns(t); err != nil {
		return nil, err
	}
	if err := d.readKeys(t); err != nil {
		return nil, err
	}
	d.add(t)
	// A dump has its tables in the order of their names, so a row may come before the one that it refers to.
	return t, d.suspendForeignKeys("conrelid = " + t.regclass())
}

func (d *dump) readColumns(t *table) error {
	rows, err := d.db.Query(
		fmt.Sprintf(`SELECT attname, typname, attnotnull, attgenerated <> '', pg_get_serial_sequence(%s, attname),
		EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'c' AND attnum = ANY (conkey) AND right(conname, %d) = %s)
		FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
			literal(t.qualified()), len(bitsSuffix), literal(bitsSuffix), t.regclass()))
	for _, row := range rows {
		c := &column{
			source: row[0], name: row[0], class: classOfType[row[1]], notNull: row[2] == "t",
			generated: row[3] == "t", sequence: row[4], charset: utf8mb4,
		}
		if row[5] == "t" && c.class.isNumber() {
			c.class = bitsClass
		}
		t.columns = append(t.columns, c)
	}
	return err
}

func (d *dump) readKeys(t *table) error {
	rows, err := d.db.Query(`SELECT conname, contype, attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
		WHERE contype IN ('p', 'u') AND conrelid = ` + t.regclass() + " ORDER BY conname, attnum")
	for i, row := range rows {
		if i == 0 || row[0] != rows[i-1][0] {
			t.keys = append(t.keys, &key{name: row[0], primary: row[1] == "p", unique: true, made: true})
		}
		last := t.keys[len(t.keys)-1]
		last.parts = append(last.parts, keyPart{column: row[2]})
	}
	return err
}

// suspendForeignKeys drops some foreign keys until the end. One that the user may not drop stays in force.
func (d *dump) suspendForeignKeys(condition string) error {
	rows, err := d.db.Query(`SELECT nspname, relname, conname, pg_get_constraintdef(k.oid) FROM pg_constraint k
		JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace WHERE contype = 'f' AND conparentid = 0 AND ` + condition)
	if err != nil {
		return err
	}
	for _, row := range rows {
		k := suspendedKey{row[0], row[1], row[2], row[3]}
		refusal, err := d.attempt(k.alter()+" DROP CONSTRAINT "+quote(k.name), true)
		if err != nil {
			return err
		}
		if refusal == nil {
			d.suspended = append(d.suspended, k)
		}
	}
	return nil
}

func (d *dump) restoreForeignKeys() error {
	for _, k := range d.suspended {
		if in := d.schemas[k.schema]; in != nil && in.claimed[k.table] {
			continue // The table has been replaced, and has the dump's keys.
		}
		if err := d.db.Exec(k.alter() + " ADD CONSTRAINT " + quote(k.name) + " " + k.definition); err != nil {
			return err
		}
	}
	return nil
}

const replaceHint = "Give --replace to have the dump's tables take the place of yours, or --schema to load them beside yours."

// dropExisting makes way for a table of the dump, if the user has asked for that.
func (d *dump) dropExisting(t *table) error {
	if !d.options.Replace {
		return pgerr.New(pgerr.DuplicateTable, "table %s already exists", t).WithHint(replaceHint)
	}
	if err := d.suspendForeignKeys("confrelid = " + t.regclass()); err != nil {
		return err
	}
	if err := d.dropTable(t); err != nil {
		return err
	}
	return d.listExisting(t.schema)
}

// dropTable drops a table, and the enum types that were made for it unless something else has come to use them.
func (d *dump) dropTable(t *table) error {
	enums, err := d.db.Query("SELECT DISTINCT typname, format_type(t.oid, NULL) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE typtype = 'e' AND attrelid = " + t.regclass())
	if err != nil {
		return err
	}
	if err := d.db.Exec("DROP TABLE " + t.qualified()); err != nil {
		refusal := *pgerr.From(err)
		refusal.Hint = "" // It would be to use CASCADE.
		return &refusal
	}
	for _, enum := range enums {
		if strings.HasPrefix(enum[0], t.name+"_") && strings.HasSuffix(enum[0], enumSuffix) {
			if _, err := d.attempt("DROP TYPE "+enum[1], true); err != nil {
				return err
			}
		}
	}
	return nil
}
