package follow

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func columnList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(lists.Map(names, parser.QuoteIdentifier), ", ") + ")"
}

var copyEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func (s *session) insert(t *target, changes []*change) error {
	var data []byte
	for _, c := range changes {
		for i, value := range c.new {
			if i > 0 {
				data = append(data, '\t')
			}
			if !hasText(value) {
				data = append(data, `\N`...)
			}
			for _, b := range value.Data {
				if escape := copyEscapes[b]; escape != 0 {
					data, b = append(data, '\\'), escape
				}
				data = append(data, b)
			}
		}
		data = append(data, '\n')
	}
	names := lists.Map(t.columns, func(c *catalog.Column) string { return c.Name })
	_, err := s.copyInto(t.table, names, bytes.NewReader(data))
	return err
}

// cast has the names of a column's type. A cast to the first would cut a value that is too long, so a new value gets
// the second, and its assignment checks the length.
type cast struct{ sized, plain string }

func (s *session) findCasts(t *target) error {
	if t.casts != nil {
		return nil
	}
	var calls []string
	for _, column := range t.columns {
		calls = append(calls,
			fmt.Sprintf("format_type(%d, %d), format_type(%[1]d, -1)", column.Type.Plain().OID, column.Type.Mod))
	}
	names, err := s.texts("SELECT unnest(ARRAY[" + strings.Join(calls, ", ") + "])")
	for pair := range slices.Chunk(names, 2) {
		t.casts = append(t.casts, cast{pair[0], pair[len(pair)-1]})
	}
	return err
}

// join is some changes as a relation c, and the condition that finds each one's row in the table t.
type join struct {
	table, from, on string
	arguments       []engine.Argument
	// values has the new value of each column that is assigned.
	values map[*catalog.Column]string
}

func (s *session) joinOf(t *target, changes []*change, assigned []int) (*join, error) {
	if err := s.findCasts(t); err != nil {
		return nil, err
	}
	j := &join{table: s.nameOf(t.table), values: map[*catalog.Column]string{}}
	var parameters, names, conditions []string
	add := func(position int, of func(*change) row) string {
		j.arguments = append(j.arguments, engine.Argument{Data: textArray(changes, position, of)})
		parameters = append(parameters, fmt.Sprintf("$%d::text[]", len(j.arguments)))
		names = append(names, fmt.Sprintf("v%d", len(j.arguments)))
		return "c." + names[len(names)-1]
	}
	for _, i := range t.identity {
		column := t.columns[i]
		format := "t.%s " + strings.ReplaceAll(s.equalityOf(column.Type), "%", "%%") + " %s::%s"
		switch {
		case !t.hasTwins:
		case !column.Type.Ordered() || !column.Type.EqualIsIdentical():
			// Some types have no equality, and others one that takes different values for the same.
			format = "t.%s::text IS NOT DISTINCT FROM %s::%s::text"
		case slices.ContainsFunc(changes, func(c *change) bool { return !hasText(c.old[i]) }):
			format = "t.%s IS NOT DISTINCT FROM %s::%s"
		}
		conditions = append(conditions, fmt.Sprintf(format,
			parser.QuoteIdentifier(column.Name), add(i, func(c *change) row { return c.old }), t.casts[i].sized))
	}
	for _, i := range assigned {
		j.values[t.columns[i]] = add(i, func(c *change) row { return c.new }) + "::" + t.casts[i].plain
	}
	j.from = fmt.Sprintf("unnest(%s) WITH ORDINALITY c(%s, n)",
		strings.Join(parameters, ", "), strings.Join(names, ", "))
	j.on = strings.Join(conditions, " AND ")
	return j, nil
}

// equalityOf returns a type's operator. That of an extension's type is in a schema that the session does not search.
func (s *session) equalityOf(t *types.Type) string {
	if own, ok := s.Catalog().Object(t.OID).(*catalog.ExtensionType); ok {
		return "OPERATOR(" + parser.QuoteIdentifier(s.Catalog().SchemaByID(own.Schema).Name) + ".=)"
	}
	return "="
}

// textArray writes one column of some changes as an array.
func textArray(changes []*change, position int, of func(*change) row) []byte {
	var text []byte
	for _, c := range changes {
		value := of(c)[position]
		if !hasText(value) {
			text = append(text, ",NULL"...)
			continue
		}
		text = append(text, `,"`...)
		for _, b := range value.Data {
			if b == '"' || b == '\\' {
				text = append(text, '\\')
			}
			text = append(text, b)
		}
		text = append(text, '"')
	}
	text[0] = '{'
	return append(text, '}')
}

// findsTwins reports whether some change finds several rows, of which it is to change only one.
func (s *session) findsTwins(t *target, j *join) (bool, error) {
	if t.isUnique {
		return false, nil
	}
	found, err := s.run(fmt.Sprintf("SELECT ''::text FROM %s t JOIN %s ON %s GROUP BY c.n HAVING count(*) > 1 LIMIT 1",
		j.table, j.from, j.on), j.arguments...)
	if found > 0 && !t.hasTwins {
		return false, pgerr.New(pgerr.CardinalityViolation,
			`several rows of table "%s" have the replica identity of one published row`, t.table.Name)
	}
	return found > 0, err
}

func (s *session) delete(t *target, changes []*change) error {
	j, err := s.joinOf(t, changes, nil)
	if err != nil {
		return err
	}
	sql := fmt.Sprintf("DELETE FROM %s t USING %s WHERE %s", j.table, j.from, j.on)
	switch hasTwins, err := s.findsTwins(t, j); {
	case err != nil:
		return err
	case hasTwins:
		sql = j.rewrite(t.table)
	}
	_, err = s.run(sql, j.arguments...)
	return err
}

// update has a statement for each set of columns that changes assign.
func (s *session) update(t *target, changes []*change) error {
	var shapes []string
	byShape := map[string][]*change{}
	shape := make([]byte, len(t.columns))
	for _, c := range changes {
		for i, value := range c.new {
			isSame := value.DataType == c.old[i].DataType && bytes.Equal(value.Data, c.old[i].Data)
			if shape[i] = 1; isUnchanged(value) || isSame && !t.hasTwins && slices.Contains(t.identity, i) {
				shape[i] = 0
			}
		}
		if byShape[string(shape)] == nil {
			shapes = append(shapes, string(shape))
		}
		byShape[string(shape)] = append(byShape[string(shape)], c)
	}
	for _, shape := range shapes {
		assigned := lists.Filter(lists.Indexes(len(shape)), func(i int) bool { return shape[i] == 1 })
		if len(assigned) == 0 {
			continue
		}
		if err := s.assign(t, byShape[shape], assigned); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) assign(t *target, changes []*change, assigned []int) error {
	j, err := s.joinOf(t, changes, assigned)
	if err != nil {
		return err
	}
	needsRewrite, err := s.findsTwins(t, j)
	if err != nil {
		return err
	}
	var assignments []string
	for _, column := range lists.Gather(t.columns, assigned) {
		assignments = append(assignments, parser.QuoteIdentifier(column.Name)+" = "+j.values[column])
		needsRewrite = needsRewrite || column.Identity == catalog.IdentityAlways
	}
	sql := fmt.Sprintf("UPDATE %s t SET %s FROM %s WHERE %s", j.table, strings.Join(assignments, ", "), j.from, j.on)
	if needsRewrite {
		sql = j.rewrite(t.table)
	}
	_, err = s.run(sql, j.arguments...)
	return err
}

// rewrite does what UPDATE and DELETE cannot: it changes one of several equal rows, or a column that is GENERATED
// ALWAYS AS IDENTITY. It deletes the rows that each change finds, and puts them back, the first with any new values.
func (j *join) rewrite(table *catalog.Relation) string {
	var names, returned, values []string
	for i, column := range table.Columns {
		if column.Generated != nil {
			continue
		}
		names = append(names, column.Name)
		returned = append(returned, fmt.Sprintf("t.%s AS old%d", parser.QuoteIdentifier(column.Name), i))
		value := fmt.Sprintf("old%d", i)
		if assigned := j.values[column]; assigned != "" {
			value = fmt.Sprintf("CASE twin WHEN 1 THEN %s ELSE %s END", assigned, value)
		}
		values = append(values, value)
	}
	kept := "twin > 1"
	if len(j.values) > 0 {
		kept = "true"
	}
	return fmt.Sprintf(`WITH gone AS (DELETE FROM %s t USING %s WHERE %s RETURNING c.*, %s)
		INSERT INTO %[1]s%[5]s OVERRIDING SYSTEM VALUE
		SELECT %s FROM (SELECT *, row_number() OVER (PARTITION BY n) AS twin FROM gone) c WHERE %s`,
		j.table, j.from, j.on, strings.Join(returned, ", "), columnList(names), strings.Join(values, ", "), kept)
}

// truncate empties tables in one statement, since foreign keys may join them.
func (s *session) truncate(tables []*catalog.Relation, restartsIdentity bool) error {
	objects := s.Catalog()
	owners := lists.Map(tables, func(table *catalog.Relation) types.OID { return objects.AccessTo(table).Owner })
	hasTriggers := func(table *catalog.Relation) bool {
		return slices.ContainsFunc(objects.Family(table), func(member *catalog.Relation) bool {
			return slices.ContainsFunc(member.Triggers, func(t *catalog.Trigger) bool { return t.Fires(true) })
		})
	}
	var err error
	switch {
	case len(slices.Compact(owners)) == 1:
		err = s.beginOn(tables[0])
	case slices.ContainsFunc(tables, hasTriggers):
		// No owner's triggers may run with the rights of another.
		for i := 0; i < len(tables) && err == nil; i++ {
			err = s.truncate(tables[i:i+1], restartsIdentity)
		}
		return err
	default:
		err = s.beginAs(s.state.Owner)
	}
	if err != nil {
		return err
	}
	sql := "TRUNCATE " + strings.Join(lists.Map(tables, s.nameOf), ", ")
	if restartsIdentity {
		sql += " RESTART IDENTITY"
	}
	return s.Query(sql)
}
