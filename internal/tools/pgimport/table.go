package pgimport

import (
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// table is one that the source defines, or has rows for.
type table struct {
	name name
	// columns are in the source's order, which starts with the inherited ones.
	columns []*column
	// into is the table that takes the rows of an inheritance child: its topmost ancestor by first parents.
	into *table
	// added has the columns that children have brought.
	added []*column
	// ownChecks names the checks that are NO INHERIT, which children's rows need not meet.
	ownChecks []string

	isDefined, isCreated, isPartitioned, hasData bool
	// rows were added to this table, and lost were not added anywhere.
	rows, lost int64
	whyLost    string
}

type column struct {
	name, typeName string
	// clauses follow the type.
	clauses []*piece
	// isGenerated says that the target computes it.
	isGenerated bool
}

// piece is a part of CREATE TABLE that the table can do without.
type piece struct {
	text   string
	isUsed bool
}

func (p *piece) startsWith(keyword string) bool {
	return strings.HasPrefix(strings.ToUpper(p.text), keyword)
}

// definition is a CREATE TABLE, taken apart.
type definition struct {
	name    name
	columns []*column
	// constraints are those of the table, and options all that follows the parentheses but INHERITS.
	constraints, options []*piece
	parents              []name
	// rowType is set for CREATE TABLE OF, and isPartition for PARTITION OF. Neither lists the columns.
	rowType     string
	isPartition bool
}

func readDefinition(stmt *statement, schema string) *definition {
	d := &definition{}
	var at int
	d.name, at = stmt.name(stmt.skip(stmt.skip(1, "unlogged")+1, "if not exists"), schema)
	if d.isPartition = stmt.has(at, "partition of"); stmt.has(at, "of") {
		_, next := stmt.name(at+1, schema)
		d.rowType, at = stmt.span(at+1, next), next
	}
	items, at := stmt.list(at)
	for _, item := range items {
		if d.rowType != "" || stmt.hasAny(item[0], "constraint", "check", "primary", "unique", "foreign", "like", "not",
			"exclude using", "exclude (") {
			d.constraints = append(d.constraints, &piece{text: stmt.span(item[0], item[1])})
		} else {
			d.columns = append(d.columns, readColumn(stmt, item[0], item[1]))
		}
	}
	if stmt.has(at, "inherits") {
		items, at = stmt.list(at + 1)
		for _, item := range items {
			parent, _ := stmt.name(item[0], schema)
			d.parents = append(d.parents, parent)
		}
	}
	d.options = cutPieces(stmt, at, len(stmt.tokens), func(i int) bool {
		return stmt.hasAny(i, "partition by", "using", "with", "without", "tablespace")
	})
	return d
}

func readColumn(stmt *statement, from, to int) *column {
	startsClause := func(i int) bool {
		return stmt.hasAny(i, "collate", "default", "not null", "constraint", "check", "primary", "unique",
			"references", "generated") && !stmt.hasAny(i-1, ".", "by", "set") && !stmt.has(i-2, "constraint")
	}
	c := &column{name: stmt.value(from)}
	if pieces := cutPieces(stmt, from+1, to, startsClause); len(pieces) > 0 {
		c.typeName, c.clauses = pieces[0].text, pieces[1:]
	}
	return c
}

// cutPieces cuts some tokens before each that starts a piece, outside parentheses.
func cutPieces(stmt *statement, from, to int, starts func(int) bool) (pieces []*piece) {
	for i := from + 1; i <= to; i++ {
		if i == to || stmt.tokens[i].depth == stmt.tokens[from].depth && starts(i) {
			pieces, from = append(pieces, &piece{text: stmt.span(from, i)}), i
		}
	}
	return pieces
}

func usedTexts(pieces []*piece) []string {
	used := lists.Filter(pieces, func(p *piece) bool { return p.isUsed })
	return lists.Map(used, func(p *piece) string { return p.text })
}

// String returns the statement with the pieces that are in use.
func (d *definition) String() string {
	var elements []string
	if d.rowType != "" {
		elements = append(elements, "LIKE "+d.rowType)
	}
	for _, c := range d.columns {
		words := append([]string{parser.QuoteIdentifier(c.name), c.typeName}, usedTexts(c.clauses)...)
		elements = append(elements, strings.Join(words, " "))
	}
	elements = append(elements, usedTexts(d.constraints)...)
	return "CREATE TABLE " + d.name.String() + " (" + strings.Join(elements, ", ") +
		") " + strings.Join(usedTexts(d.options), " ")
}

func (r *restorer) tableNamed(n name) *table {
	if r.tables[n] == nil {
		r.tables[n] = &table{name: n}
		r.inOrder = append(r.inOrder, r.tables[n])
	}
	return r.tables[n]
}

func (r *restorer) createTable(stmt *statement) error {
	d := readDefinition(stmt, r.schema)
	if len(d.parents) > 0 && r.tables[d.parents[0]] != nil && r.tables[d.parents[0]].home().isCreated {
		return r.merge(d)
	}
	if r.timescale.ownsTable(d.name) {
		return nil
	}
	if isMaterialization(d.name) {
		r.note("%s has the stored buckets of a continuous aggregate, and nothing refreshes it", d.name)
		if _, err := r.try("CREATE SCHEMA IF NOT EXISTS " + d.name.schema); err != nil {
			return err
		}
	}
	refusal, err := r.try(stmt.text)
	switch {
	case err != nil:
		return err
	case refusal == nil:
		for _, p := range d.pieces() {
			p.isUsed = true
		}
	case refusal.Code == pgerr.DuplicateTable:
		return errExists(refusal)
	case !d.isPartition:
		if refusal, err = r.createInPieces(d); err != nil {
			return err
		}
	}
	t := r.tableNamed(d.name)
	t.columns, t.isDefined, t.isCreated = d.columns, true, refusal == nil
	if refusal != nil {
		r.refused[d.name.table] = true
		r.omit(stmt.label(), refusal.Message)
	}
	t.isPartitioned = stmt.find(0, "partition by") >= 0
	for _, c := range d.columns {
		c.isGenerated = slices.ContainsFunc(c.clauses, func(p *piece) bool { return p.isUsed && p.isGeneration() })
	}
	for _, p := range d.constraints {
		if check, err := parse(p.text); err == nil && p.isUsed && check.find(0, "no inherit") >= 0 {
			t.ownChecks = append(t.ownChecks, check.value(1))
		}
	}
	return nil
}

func (p *piece) isGeneration() bool { return p.startsWith("GENERATED ALWAYS AS (") }

func (d *definition) pieces() []*piece {
	all := slices.Concat(d.constraints, d.options)
	for _, c := range d.columns {
		all = append(all, c.clauses...)
	}
	return all
}

// createInPieces creates a table that was refused, with as much of its definition as the target takes.
func (r *restorer) createInPieces(d *definition) (*pgerr.Error, error) {
	if refusal, err := r.probe((&definition{name: d.name, rowType: d.rowType}).String()); refusal != nil || err != nil {
		if refusal != nil && refusal.Code == pgerr.DuplicateTable {
			return nil, errExists(refusal)
		}
		return refusal, err
	}
	if d.rowType != "" {
		r.note("%s is an ordinary table with the columns of type %s", d.name, d.rowType)
	}
	for _, parent := range d.parents {
		r.omit("what "+d.name.String()+" inherits from "+parent.String(), "the import has no such table")
	}
	for _, c := range d.columns {
		refusal, err := r.probe((&definition{name: d.name, columns: []*column{c}}).String())
		if err != nil {
			return nil, err
		}
		if refusal != nil {
			r.keepAsText(d.name, c, refusal.Message)
		}
	}
	for _, c := range d.columns {
		if err := r.addClauses(d, c); err != nil {
			return nil, err
		}
	}
	for _, p := range slices.Concat(d.options, d.constraints) {
		if err := r.addPiece(d, p, d.name.String()); err != nil {
			return nil, err
		}
	}
	return r.try(d.String())
}

func (r *restorer) keepAsText(table name, c *column, why string) {
	r.note("column %s is text, not %s: %s", columnName(table, c), c.typeName, why)
	c.typeName = "text"
}

func columnName(table name, c *column) string {
	return table.String() + "." + parser.QuoteIdentifier(c.name)
}

func (r *restorer) addClauses(d *definition, c *column) error {
	for _, p := range c.clauses {
		if p.isGeneration() && strings.HasSuffix(p.text, ")") {
			// A virtual column has the same values.
			p.text += " STORED"
		}
		if err := r.addPiece(d, p, "column "+columnName(d.name, c)); err != nil {
			return err
		}
		if p.isGeneration() && !p.isUsed && !r.hasGeneratedValues {
			r.note("column %s is NULL throughout, since a dump has no generated values", columnName(d.name, c))
			break
		}
	}
	return nil
}

func (r *restorer) addPiece(d *definition, p *piece, of string) error {
	p.isUsed = true
	refusal, err := r.probe(d.String())
	if refusal != nil {
		p.isUsed = false
		r.omit(p.label()+" of "+of, refusal.Message)
	}
	return err
}

func (p *piece) label() string {
	const mostBytes = 100
	label := strings.Join(strings.Fields(p.text), " ")
	if len(label) > mostBytes {
		return parser.ClipName(label, mostBytes) + "..."
	}
	return label
}
