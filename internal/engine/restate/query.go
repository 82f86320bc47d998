package restate

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/parser"
)

// Query returns a stored query as SQL. If view is set, the query's columns get the names that the view's now have.
func (c Context) Query(stored *catalog.StoredSQL, view *catalog.Relation) (string, error) {
	d, err := c.newDraft(stored)
	if err != nil {
		return "", err
	}
	d.restateObjects()
	d.restateTables()
	sql := strings.TrimRight(strings.TrimSpace(d.String()), ";")
	if view == nil {
		return sql, nil
	}
	written, err := c.Binder.WrittenNames(view)
	if wanted := columnNames(view); err == nil && !slices.Equal(written, wanted) {
		sql = "SELECT " + quotedList(wanted) + " FROM (" + sql + ") " + parser.QuoteIdentifier(view.Name) + "(" + quotedList(wanted) + ")"
	}
	return sql, err
}

func columnNames(relation *catalog.Relation) []string {
	list := make([]string, len(relation.Columns))
	for i, column := range relation.Columns {
		list[i] = column.Name
	}
	return list
}

func quotedList(list []string) string {
	quoted := make([]string, len(list))
	for i, name := range list {
		quoted[i] = parser.QuoteIdentifier(name)
	}
	return strings.Join(quoted, ", ")
}

// entry is a table in FROM.
type entry struct {
	name     *pg.RangeVar
	relation *catalog.Relation
	// alias is the name by which the text knows the table, and known has those by which it knows the columns.
	alias string
	known map[catalog.ColumnID]string
	// added are the names of the columns that the table has gained since.
	added []string
}

func (d *draft) newEntry(name *pg.RangeVar, pin *catalog.PinnedRelation) *entry {
	e := &entry{name: name, relation: catalog.AsRelation(system.Object(d.Names.Catalog, pin.ID)), alias: name.Relname, known: map[catalog.ColumnID]string{}}
	if name.Alias != nil {
		e.alias = name.Alias.Aliasname
	}
	aliases := names.Strings(name.Alias.GetColnames())
	for i, column := range pin.Columns {
		if e.known[column.ID] = column.Name; i < len(aliases) {
			e.known[column.ID] = aliases[i]
		}
	}
	for _, column := range e.relation.Columns {
		if _, isKnown := e.known[column.ID]; !isKnown {
			e.added = append(e.added, column.Name)
		}
	}
	return e
}

// knownColumns returns the present names of the columns that the text knows, and the names that it knows them by.
func (e *entry) knownColumns() (present, known []string) {
	for _, column := range e.relation.Columns {
		if name, isKnown := e.known[column.ID]; isKnown {
			present, known = append(present, column.Name), append(known, name)
		}
	}
	return present, known
}

func (d *draft) restateTables() {
	var entries []*entry
	for _, name := range each[*pg.RangeVar](d) {
		if pin := d.stored.Relations[name.Location]; pin != nil {
			entries = append(entries, d.newEntry(name, pin))
		}
	}
	readsAll := d.expandStars(entries)
	aliased := map[*catalog.Relation]bool{}
	for _, e := range entries {
		aliased[e.relation] = d.restateEntry(e, readsAll) || aliased[e.relation]
	}
	for _, ref := range each[*pg.ColumnRef](d) {
		if pin := d.stored.Relations[ref.Location]; pin != nil {
			relation := catalog.AsRelation(system.Object(d.Names.Catalog, pin.ID))
			qualifier := d.Names.Qualified(relation)
			if aliased[relation] {
				qualifier = parser.QuoteIdentifier(ref.Fields[len(ref.Fields)-2].GetString_().Sval)
			}
			d.Replace(d.Name(ref.Location, 1), qualifier)
		}
	}
}

// expandStars lists the columns in place of a * that stands for those of one table.
// It reports whether the text has some other way to read columns without naming them.
func (d *draft) expandStars(entries []*entry) (readsAll bool) {
	expanded := map[*pg.ColumnRef]bool{}
	for _, query := range each[*pg.SelectStmt](d) {
		i := slices.IndexFunc(entries, func(e *entry) bool { return len(query.FromClause) == 1 && query.FromClause[0].GetRangeVar() == e.name })
		for _, target := range query.TargetList {
			ref := target.GetResTarget().Val.GetColumnRef()
			if i < 0 || !isStar(ref) || ref.Location < 0 || len(ref.Fields) > 2 || len(ref.Fields) == 2 && ref.Fields[0].GetString_().Sval != entries[i].alias {
				continue
			}
			if _, known := entries[i].knownColumns(); len(known) > 0 {
				d.Replace(d.Name(ref.Location, 0), quotedList(known))
				expanded[ref] = true
			}
		}
	}
	isWholeRow := func(ref *pg.ColumnRef) bool {
		return len(ref.Fields) == 1 && slices.ContainsFunc(entries, func(e *entry) bool { return e.alias == ref.Fields[0].GetString_().GetSval() })
	}
	return slices.ContainsFunc(each[*pg.ColumnRef](d), func(ref *pg.ColumnRef) bool { return isStar(ref) && !expanded[ref] || isWholeRow(ref) }) ||
		slices.ContainsFunc(each[*pg.JoinExpr](d), func(join *pg.JoinExpr) bool { return join.IsNatural || join.Alias != nil })
}

func isStar(ref *pg.ColumnRef) bool {
	return ref != nil && ref.Fields[len(ref.Fields)-1].GetAStar() != nil
}

// restateEntry makes a table show just the names that the text knows, in the plainest way that will do:
//
//	t    =>    s.t    |    s.renamed t(a, b)    |    (SELECT a, renamed FROM s.t) t(a, b)
//
// It reports whether the table has needed an alias.
func (d *draft) restateEntry(e *entry, readsAll bool) (isAliased bool) {
	name := d.Names.Spell(e.relation)
	if slices.ContainsFunc(each[*pg.CommonTableExpr](d), func(cte *pg.CommonTableExpr) bool { return cte.Ctename == e.relation.Name }) {
		name = d.Names.Qualified(e.relation)
	}
	present, known := e.knownColumns()
	hidesAdded := len(e.added) > 0 && (readsAll || slices.ContainsFunc(e.added, d.Mentions))
	keepsColumns := slices.Equal(present, known) && len(e.name.Alias.GetColnames()) == 0
	if !hidesAdded && keepsColumns && (e.name.Alias != nil || e.alias == e.relation.Name) {
		d.Replace(d.Name(e.name.Location, 0), name)
		return false
	}
	spans := d.Table(e.name)
	source := strings.TrimSpace(name + " " + d.Text(spans.Partitions))
	if spans.IsOnly {
		source = "ONLY " + source
	}
	if hidesAdded {
		source = "(SELECT " + quotedList(present) + " FROM " + source + ")"
	}
	if source += " " + parser.QuoteIdentifier(e.alias); !slices.Equal(present, known) {
		source += "(" + quotedList(known) + ")"
	}
	if spans.IsQuery {
		source = "SELECT * FROM " + source
	}
	d.Replace(spans.Whole, source)
	return true
}
