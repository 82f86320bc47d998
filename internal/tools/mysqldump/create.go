package mysqldump

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// clause is a part of CREATE TABLE without which the rows can still be loaded.
type clause struct {
	sql string
	// settle is told whether the database took it.
	settle  func(refusal error)
	enabled bool
}

// creation is a CREATE TABLE in the making.
type creation struct {
	*dump
	*table
	ofColumn     map[*column]*clause
	ofTable      []*clause
	partitioning *clause
	// clauses has them all, the most needed first.
	clauses []*clause
}

func (d *dump) createTable(ts tokens, orReplace bool) error {
	ifAbsent := ts.accept("if", "not", "exists")
	source, err := ts.takeName()
	if err != nil {
		return err
	}
	source = d.resolve(source)
	if orReplace {
		if err := d.dropOwn(source); err != nil {
			return err
		}
	}
	if d.tables[source] != nil {
		if ifAbsent {
			return nil
		}
		return pgerr.New(pgerr.DuplicateTable, `the dump creates table "%s" after it has used it`, source.name)
	}
	t, err := d.newTable(source)
	if err != nil {
		return err
	}
	t.name = t.schema.claimed.claim(source.name)
	if t.name != foldCase(source.name) {
		d.notes.add(renamed, "%s is %s", source.name, t)
	}
	t.existed = t.schema.existing[t.name]
	if t.existed {
		if ifAbsent && !d.dropped[source] && !d.options.Replace {
			delete(t.schema.claimed, t.name)
			return nil
		}
		if err := d.dropExisting(t); err != nil {
			return err
		}
	}
	if err := d.define(t, ts); err != nil {
		return err
	}
	t.created = true
	d.add(t)
	return (&creation{dump: d, table: t, ofColumn: map[*column]*clause{}}).run()
}

func (d *dump) newTable(source sourceName) (*table, error) {
	in, err := d.schemaOf(source.database)
	return &table{
		source: source, schema: in, line: d.line, columnNames: newColumnNames(),
		charset: utf8mb4, leftOut: map[topic]int64{},
	}, err
}

func (d *dump) add(t *table) {
	d.tables[t.source], d.inOrder = t, append(d.inOrder, t)
	delete(d.dropped, t.source)
}

func (d *dump) dropOwn(source sourceName) error {
	t := d.tables[source]
	d.dropped[source] = true
	if t == nil || !t.created {
		return nil
	}
	delete(d.tables, source)
	delete(t.schema.claimed, t.name)
	d.inOrder = slices.DeleteFunc(d.inOrder, func(other *table) bool { return other == t })
	return d.dropTable(t)
}

func (cr *creation) run() error {
	if err := cr.planKeys(); err != nil {
		return err
	}
	for _, c := range cr.columns {
		if err := cr.createEnum(c); err != nil {
			return err
		}
		cr.noteCollation(c)
	}
	cr.planPartitions()
	for _, c := range cr.columns {
		if c.generation != nil {
			cr.planGeneration(c)
		} else if c.defaultSource != nil {
			cr.planDefault(c)
		}
	}
	refusal, err := cr.attempt(cr.statement(), true)
	if err != nil {
		return err
	}
	if refusal != nil {
		return cr.createWhatIsTaken()
	}
	for _, each := range cr.clauses {
		each.settle(nil)
	}
	return nil
}

func (d *dump) noteCollation(c *column) {
	if c.class == textClass && !c.textCollation().isBinary() {
		d.notes.add(lostCollations, "%s", c.collationName())
	}
}

func (c *column) collationName() string {
	if c.collation == "" {
		return "the default of " + string(c.charset)
	}
	return c.collation
}

// createWhatIsTaken tries the clauses one by one, and creates the table with those that the database takes.
func (cr *creation) createWhatIsTaken() error {
	for _, each := range cr.clauses {
		each.enabled = false
	}
	if refusal, err := cr.attempt(cr.statement(), false); err != nil {
		return err
	} else if refusal != nil {
		return refusal
	}
	for _, each := range cr.clauses {
		each.enabled = true
		refusal, err := cr.attempt(cr.statement(), false)
		if err != nil {
			return err
		}
		each.enabled = refusal == nil
		if each.enabled {
			each.settle(nil)
		} else {
			each.settle(refusal)
		}
	}
	return cr.db.Exec(cr.statement())
}

// plan adds a clause, unless it could not be translated.
func (cr *creation) plan(sql string, untranslated error, settle func(refusal error)) *clause {
	if untranslated != nil {
		settle(untranslated)
		return nil
	}
	added := &clause{sql: sql, settle: settle, enabled: true}
	cr.clauses = append(cr.clauses, added)
	return added
}

func (c *clause) String() string {
	if c == nil || !c.enabled {
		return ""
	}
	return " " + c.sql
}

func (cr *creation) statement() string {
	var elements []string
	for _, c := range cr.columns {
		element := quote(c.name) + " " + c.sqlType + cr.ofColumn[c].String()
		if c.notNull && c.generation == nil {
			element += " NOT NULL"
		}
		elements = append(elements, element)
	}
	for _, each := range cr.ofTable {
		if each.enabled {
			elements = append(elements, each.sql)
		}
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)%s", cr.qualified(), strings.Join(elements, ", "), cr.partitioning)
}

// planKeys plans the unique keys, which INSERT IGNORE and REPLACE need before the rows.
func (cr *creation) planKeys() error {
	for _, k := range cr.keys {
		if !k.unique {
			continue
		}
		sql, err := cr.keyConstraint(k)
		if err != nil {
			return err
		}
		for _, source := range k.columns() {
			if c := cr.column(source); k.primary {
				c.notNull, c.inKey = true, true
			}
		}
		cr.ofTable = append(cr.ofTable, cr.plan(sql, nil, func(refusal error) {
			k.made = refusal == nil
			if !k.made {
				cr.notes.add(lostKeys, "%s.%s (%v)", cr.table, k.name, refusal)
				cr.keys = slices.DeleteFunc(cr.keys, func(other *key) bool { return other == k })
			}
		}))
	}
	return nil
}

func (t *table) keyConstraint(k *key) (string, error) {
	names, err := t.quoted(k.columns())
	kind, name := "UNIQUE", t.name+"_"+k.name+"_key"
	if k.primary {
		kind, name = "PRIMARY KEY", t.name+"_pkey"
	}
	return fmt.Sprintf("CONSTRAINT %s %s (%s)", quote(t.schema.claimFree(name)), kind, strings.Join(names, ", ")), err
}

const enumSuffix = "_enum"

func (cr *creation) createEnum(c *column) error {
	if c.class != enumClass {
		return nil
	}
	c.sqlType = cr.schema.qualified(cr.schema.claimFree(cr.name + "_" + c.name + enumSuffix))
	return cr.db.Exec(fmt.Sprintf("CREATE TYPE %s AS ENUM (%s)", c.sqlType, literals(distinct(c.labels))))
}

func distinct(texts []string) []string {
	seen := map[string]bool{}
	return lists.Without(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

func literals(texts []string) string {
	return strings.Join(lists.Map(texts, literal), ", ")
}

func (cr *creation) planDefault(c *column) {
	sql, err := cr.constant(c, c.defaultSource)
	if errors.Is(err, errNotLiteral) {
		sql, err = (&translator{dump: cr.dump, table: cr.table}).storedIn(c, c.defaultSource)
	}
	if sql == "NULL" {
		return
	}
	cr.ofColumn[c] = cr.plan("DEFAULT ("+sql+")", err, func(refusal error) {
		if refusal != nil {
			cr.notes.add(lostDefaults, "%s (%v)", cr.describe(c), refusal)
		}
	})
}

var errNotLiteral = errors.New("not a literal")

// constant translates a literal as a value of a column, by the rules for rows.
func (cr *creation) constant(c *column, ts tokens) (string, error) {
	for len(ts) == 3 && ts.inner() != nil {
		ts = ts.inner()
	}
	v := value{kind: ts.at(0).kind, text: []byte(ts.at(0).text), charset: utf8mb4}
	switch {
	case len(ts) == 2 && ts[0].isAny("-", "+") && ts[1].kind == number:
		v.kind, v.text = number, []byte(ts[0].text+ts[1].text)
	case len(ts) != 1, v.kind != number && v.kind != quotedText && v.kind != rawBytes && !ts[0].is("null"):
		return "", errNotLiteral
	}
	// The table does not exist yet, so it needs no repairs, and this is no value of a row.
	cv, labels := &converter{dump: cr.dump, table: cr.table}, c.labels
	text, err := cv.convert(c, v)
	if c.changes[nulCharacters] != nil {
		err = errors.New("it has a NUL character")
	}
	c.changes, c.labels = nil, labels
	if text == nil {
		return "NULL", err
	}
	return literal(string(text)), err
}
