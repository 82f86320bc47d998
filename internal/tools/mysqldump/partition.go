package mysqldump

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"vitess.io/vitess/go/vt/sqlparser"
)

// Vitess reads neither MAXVALUE in a list nor MariaDB's default partition, so it is given these names in their place.
const (
	maxValue     = "MAXVALUE"
	defaultValue = "DEFAULT"
)

// maxPartitions is MySQL's own limit.
const maxPartitions = 8192

// partitioner translates PARTITION BY.
type partitioner struct {
	*creation
	option *sqlparser.PartitionOption
	// keyColumns are those that the key reads, and key the key's parts in SQL.
	keyColumns []*column
	key        []string
	// boundOf, unless nil, turns a bound of a function that never decreases into one of its column.
	boundOf func(int64) string
	// isExpression says that the bounds are those of an expression, and not values of keyColumns.
	isExpression bool
	statements   []string
	// listed has the values of a list of text, unless it has a default partition.
	listed map[string]bool
}

func (cr *creation) planPartitions() {
	if cr.partitionSource == nil {
		return
	}
	p := &partitioner{creation: cr}
	sql, err := p.translate()
	cr.partitioning = cr.plan(sql, err, func(refusal error) {
		if refusal != nil {
			cr.notes.add(lostPartitions, "%s (%v)", cr.table, refusal)
			return
		}
		if p.listed != nil {
			p.keyColumns[0].listed = p.listed
		}
		if p.option.SubPartition != nil {
			cr.notes.add(lostSubpartitions, "%s", cr.table)
		}
		if p.option.Type != sqlparser.ListType &&
			(p.option.Type != sqlparser.RangeType || slices.ContainsFunc(p.keyColumns, (*column).ignoresCase)) {
			cr.notes.add(movedRows, "%s", cr.table)
		}
	})
}

func (p *partitioner) parse() error {
	var plain tokens
	for i, t := range p.partitionSource {
		stand := func(name string) tokens {
			return tokens{{kind: symbol, text: "("}, {kind: quotedName, text: name}, {kind: symbol, text: ")"}}
		}
		switch {
		case t.is("maxvalue") && p.partitionSource[i-1].is("than"):
			plain = append(plain, stand(maxValue)...)
		case t.is("maxvalue"):
			plain = append(plain, token{kind: quotedName, text: maxValue})
		case t.is("default") && i >= 2 && p.partitionSource[i-2].is("partition"):
			plain = append(append(plain, token{kind: word, text: "values in", spaced: true}), stand(defaultValue)...)
		default:
			plain = append(plain, t)
		}
	}
	spec, err := parseTable("(c int)", plain, "")
	if err != nil {
		return err
	}
	p.option = spec.PartitionOption
	if p.option == nil {
		return plain.unexpected()
	}
	return nil
}

// translate returns the PARTITION BY clause, and after it the statements that create the partitions.
func (p *partitioner) translate() (string, error) {
	if err := p.parse(); err != nil {
		return "", err
	}
	method, create := "HASH", p.createHashes
	switch p.option.Type {
	case sqlparser.RangeType:
		method, create = "RANGE", p.createRanges
	case sqlparser.ListType:
		method, create = "LIST", p.createLists
	default:
	}
	if err := p.chooseKey(method); err != nil {
		return "", err
	}
	if err := create(); err != nil {
		return "", err
	}
	for _, c := range p.keyColumns {
		c.inKey = true
	}
	return fmt.Sprintf("PARTITION BY %s (%s); %s", method,
		strings.Join(p.key, ", "), strings.Join(p.statements, "; ")), nil
}

// The day that TO_DAYS gives 1970-01-01, and the seconds of a day.
const (
	unixDay    = 719528
	daySeconds = 86400
)

func timeBound(unixSeconds int64) string {
	return time.Unix(unixSeconds, 0).UTC().Format("'2006-01-02 15:04:05+00'")
}

// rising has, for each function whose ranges are ranges of its argument, the first time at which it reaches a value.
// Partitions on the column itself are pruned, and allow a primary key.
var rising = map[string]func(int64) string{
	"year":           func(year int64) string { return fmt.Sprintf("'%04d-01-01'", year) },
	"to_days":        func(day int64) string { return timeBound((day - unixDay) * daySeconds) },
	"to_seconds":     func(second int64) string { return timeBound(second - unixDay*daySeconds) },
	"unix_timestamp": timeBound,
}

func (p *partitioner) chooseKey(method string) error {
	sources := columnSources(p.option.ColList)
	if p.option.Expr != nil {
		_ = sqlparser.Walk(func(node sqlparser.SQLNode) (bool, error) {
			if name, ok := node.(*sqlparser.ColName); ok {
				sources = append(sources, name.Name.String())
			}
			return true, nil
		}, p.option.Expr)
	}
	for _, k := range p.keys {
		if k.unique && p.option.Expr == nil && len(p.option.ColList) == 0 && (sources == nil || k.primary) {
			sources = k.columns()
		}
	}
	sources = distinct(sources)
	var err error
	if p.key, err = p.quoted(sources); err != nil || len(sources) == 0 {
		return cmp.Or(err, errors.New("they name no column"))
	}
	for _, source := range sources {
		p.keyColumns = append(p.keyColumns, p.column(source))
	}
	if _, isColumn := p.option.Expr.(*sqlparser.ColName); isColumn || p.option.Expr == nil || method == "HASH" {
		return nil
	}
	if call, ok := p.option.Expr.(*sqlparser.FuncExpr); ok && method == "RANGE" && len(call.Exprs) == 1 {
		if _, ofColumn := call.Exprs[0].(*sqlparser.ColName); ofColumn && rising[call.Name.Lowered()] != nil {
			p.boundOf = rising[call.Name.Lowered()]
			return nil
		}
	}
	key, err := (&translator{dump: p.dump, table: p.table}).translate(p.option.Expr)
	p.key, p.isExpression = []string{"(" + key.sql + ")"}, true
	return err
}

func (p *partitioner) create(name, bounds string) {
	p.statements = append(p.statements, p.partition(name, bounds))
}

// partition returns the statement that creates one, under the name by which PARTITION (name) finds it.
func (t *table) partition(name, bounds string) string {
	return fmt.Sprintf("CREATE TABLE %s PARTITION OF %s %s",
		t.schema.qualified(t.schema.claimFree(t.name+"_"+name)), t.qualified(), bounds)
}

func (p *partitioner) createHashes() error {
	count := max(p.option.Partitions, len(p.option.Definitions), 1)
	if count > maxPartitions {
		return errors.New("there are too many")
	}
	for i := range count {
		name := "p" + strconv.Itoa(i)
		if i < len(p.option.Definitions) {
			name = p.option.Definitions[i].Name.String()
		}
		p.create(name, fmt.Sprintf("FOR VALUES WITH (MODULUS %d, REMAINDER %d)", count, i))
	}
	return nil
}

// bounds translates a partition's values. Those of a list are all of the first column.
func (p *partitioner) bounds(definition *sqlparser.PartitionDefinition) (bounds []string, err error) {
	if definition.Options == nil || definition.Options.ValueRange == nil ||
		len(definition.Options.ValueRange.Range) == 0 {
		return nil, errors.New("one has no values")
	}
	for i, expr := range definition.Options.ValueRange.Range {
		bound, err := p.bound(p.keyColumns[min(i, len(p.keyColumns)-1)], expr)
		if err != nil {
			return nil, err
		}
		bounds = append(bounds, bound)
	}
	return bounds, nil
}

func (p *partitioner) bound(c *column, expr sqlparser.Expr) (string, error) {
	if name, ok := expr.(*sqlparser.ColName); ok &&
		(name.Name.String() == maxValue || name.Name.String() == defaultValue) {
		return name.Name.String(), nil
	}
	if text, ok := expr.(*sqlparser.Literal); ok && text.Type == sqlparser.StrVal && p.listed != nil {
		p.listed[text.Val] = true
	}
	bound, err := (&translator{dump: p.dump, table: p.table}).translate(expr)
	if err != nil {
		return "", err
	}
	if p.boundOf == nil {
		if !p.isExpression && c.class == bytesClass && bound.class == textClass {
			return "convert_to(" + bound.sql + ", 'UTF8')", nil
		}
		return bound.sql, nil
	}
	n, err := strconv.ParseInt(bound.sql, 10, 64)
	if err != nil {
		return "", errors.New("a bound is not a whole number")
	}
	if n <= 0 {
		// No date is below it, but NULL and zero dates are.
		return "'0001-01-01'", nil
	}
	return p.boundOf(n), nil
}

func (p *partitioner) createLists() error {
	if len(p.key) > 1 {
		return errors.New("they list values of several columns")
	}
	if !p.isExpression && p.keyColumns[0].class == textClass {
		p.listed = map[string]bool{}
	}
	for _, definition := range p.option.Definitions {
		values, err := p.bounds(definition)
		switch {
		case err != nil:
			return err
		case values[0] == defaultValue:
			p.listed = nil
			p.create(definition.Name.String(), "DEFAULT")
		default:
			p.create(definition.Name.String(), "FOR VALUES IN ("+strings.Join(values, ", ")+")")
		}
	}
	return nil
}

// addDefaultPartition makes room for a value such as 'SE', which MySQL's collation finds in a list that has 'se'.
func (cv *converter) addDefaultPartition(c *column) {
	c.listed = nil
	cv.repairs = append(cv.repairs, cv.table.partition("default", "DEFAULT"))
	cv.notes.add(movedRows, "%s", cv.table)
}

func (p *partitioner) createRanges() error {
	from := slices.Repeat([]string{"MINVALUE"}, len(p.key))
	for i, definition := range p.option.Definitions {
		to, err := p.bounds(definition)
		if err != nil {
			return err
		}
		if unbounded := slices.Index(to, maxValue); unbounded >= 0 && unbounded < len(p.key) {
			to = append(to[:unbounded], slices.Repeat([]string{maxValue}, len(p.key)-unbounded)...)
		}
		bounds := fmt.Sprintf("FOR VALUES FROM (%s) TO (%s)", strings.Join(from, ", "), strings.Join(to, ", "))
		if i == 0 {
			bounds = p.lowest(bounds, to[0])
		}
		p.create(definition.Name.String(), bounds)
		from = to
	}
	return nil
}

// lowest returns the bounds of the lowest range. MySQL sends NULL there and PostgreSQL only to a default
// partition, so where a key may be NULL it is the default, with a check that refuses rows past the highest range.
func (p *partitioner) lowest(bounds, top string) string {
	switch {
	case slices.ContainsFunc(p.keyColumns, (*column).ignoresCase):
		// By code point, text may lie past the highest range although MySQL found it a place.
		return "DEFAULT"
	case !slices.ContainsFunc(p.keyColumns, func(c *column) bool { return !c.notNull }):
		return bounds
	case top == maxValue:
		return "DEFAULT"
	case len(p.key) > 1:
		return fmt.Sprintf("(CHECK (%s <= %s OR num_nulls(%s) > 0)) DEFAULT", p.key[0], top, strings.Join(p.key, ", "))
	}
	return fmt.Sprintf("(CHECK (%s < %s)) DEFAULT", p.key[0], top)
}
