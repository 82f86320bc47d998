package restate

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/parser"
)

// Query returns a stored query as SQL. If view is set, the query's columns get the names that the view's now have.
func (c Context) Query(stored *catalog.StoredSQL, view *catalog.Relation) (string, error) {
	if statements, err := parser.Parse(stored.Text); err == nil && len(statements) != 1 {
		// It is the body of a routine.
		texts, err := lists.MapOrFail(statements, func(each *parser.Statement) (string, error) {
			return c.Query(stored.Within(each.Start, each.End), nil)
		})
		return strings.Join(texts, ";\n "), err
	}
	d, err := c.newDraft(stored)
	if err != nil {
		return "", err
	}
	var written, wanted []string
	if view != nil {
		wanted = columnNames(view)
		// A view that no longer binds must still be shown, or it would keep its whole database from being dumped.
		// Its written names are then unknown, so the wanted ones are spelled out.
		written, err = c.Definer.WrittenNames(view)
		if err == nil && c.Definer.CheckUpdatable(view) == nil {
			d.updatable = &updatableView{query: d.statement.Node.GetSelectStmt(), written: written, wanted: wanted}
		}
	}
	d.restateObjects()
	isRelabeled := d.restateTables()
	sql, err := d.finished()
	if err != nil {
		return "", err
	}
	sql = strings.TrimRight(strings.TrimSpace(sql), ";")
	if isRelabeled || slices.Equal(written, wanted) {
		return sql, nil
	}
	list := quotedList(wanted)
	return "SELECT " + list + " FROM (" + sql + ") " + parser.QuoteIdentifier(view.Name) + "(" + list + ")", nil
}

func columnNames(relation *catalog.Relation) []string {
	return lists.Map(relation.Columns, func(column *catalog.Column) string { return column.Name })
}

func quotedList(list []string) string {
	return strings.Join(lists.Map(list, parser.QuoteIdentifier), ", ")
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
	// isReadWhole says that the text has the table's row as a value.
	isReadWhole bool
}

func (d *draft) newEntry(name *pg.RangeVar, pin *catalog.PinnedRelation) *entry {
	e := &entry{
		name: name, relation: catalog.AsRelation(system.Object(d.Names.Catalog, pin.ID)),
		alias: name.Relname, known: map[catalog.ColumnID]string{},
	}
	if name.Alias != nil {
		e.alias = name.Alias.Aliasname
	}
	aliases := names.Strings(name.Alias.GetColnames())
	for i, column := range pin.Columns {
		e.known[column.ID] = column.Name
		if i < len(aliases) {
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

// restateTables reports whether it has also given the columns of an updatable view their present names.
func (d *draft) restateTables() (isRelabeled bool) {
	var entries []*entry
	for _, name := range each[*pg.RangeVar](d) {
		if pin := d.stored.Relations[name.Location]; pin != nil {
			entries = append(entries, d.newEntry(name, pin))
		}
	}
	if i := slices.IndexFunc(entries, d.isBase); i >= 0 {
		isRelabeled = d.relabel(entries[i])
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
	return isRelabeled
}

// expandStars lists the columns in place of a * that stands for those of one table.
// It reports whether the text has some other way to read columns without naming them.
func (d *draft) expandStars(entries []*entry) (readsAll bool) {
	expanded := map[*pg.ColumnRef]bool{}
	for _, query := range each[*pg.SelectStmt](d) {
		i := slices.IndexFunc(entries, func(e *entry) bool {
			return len(query.FromClause) == 1 && query.FromClause[0].GetRangeVar() == e.name
		})
		for _, target := range query.TargetList {
			ref := target.GetResTarget().Val.GetColumnRef()
			if i < 0 || !isStar(ref) || ref.Location < 0 || len(ref.Fields) > 2 ||
				len(ref.Fields) == 2 && ref.Fields[0].GetString_().Sval != entries[i].alias {
				continue
			}
			if _, known := entries[i].knownColumns(); len(known) > 0 {
				d.Replace(d.Name(ref.Location, 0), d.starList(ref, known))
				expanded[ref] = true
			}
		}
	}
	for _, e := range entries {
		e.isReadWhole = slices.ContainsFunc(each[*pg.ColumnRef](d), func(ref *pg.ColumnRef) bool {
			fields := ref.Fields
			if isStar(ref) && !expanded[ref] && len(fields) > 1 {
				fields = fields[len(fields)-2:][:1]
			}
			return len(fields) == 1 && fields[0].GetString_().GetSval() == e.alias
		})
	}
	return slices.ContainsFunc(entries, func(e *entry) bool { return e.isReadWhole }) ||
		slices.ContainsFunc(each[*pg.ColumnRef](d), func(ref *pg.ColumnRef) bool {
			return isStar(ref) && !expanded[ref]
		}) ||
		slices.ContainsFunc(each[*pg.JoinExpr](d), func(join *pg.JoinExpr) bool {
			return join.IsNatural || join.Alias != nil
		})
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
	if slices.ContainsFunc(each[*pg.CommonTableExpr](d), func(cte *pg.CommonTableExpr) bool {
		return cte.Ctename == e.relation.Name
	}) {
		name = d.Names.Qualified(e.relation)
	}
	if d.stored.Relations[e.name.Location].IsWritten {
		// The columns that a write uses have kept their names.
		if isAliased = e.name.Alias == nil && e.alias != e.relation.Name; isAliased {
			name += " AS " + parser.QuoteIdentifier(e.alias)
		}
		d.Replace(d.Name(e.name.Location, 0), name)
		return isAliased
	}
	present, known := e.knownColumns()
	isTaken := func(name string) bool { return d.Mentions(name) || slices.Contains(known, name) }
	hidesAdded := len(e.added) > 0 && (readsAll || slices.ContainsFunc(e.added, isTaken))
	spans, selectList := d.Table(e.name), "*"
	if d.isBase(e) && spans.IsQuery {
		selectList = d.starList(d.updatable.query.TargetList[0].GetResTarget().Val.GetColumnRef(), known)
	}
	if d.isBase(e) && hidesAdded && !e.isReadWhole {
		// A subquery would keep the view from being written through.
		present, known = append(present, e.added...), slices.Concat(known, outOfReach(e.added, isTaken))
		hidesAdded = false
	}
	keepsColumns := slices.Equal(present, known) && len(e.name.Alias.GetColnames()) == 0
	if selectList == "*" && !hidesAdded && keepsColumns && (e.name.Alias != nil || e.alias == e.relation.Name) {
		d.Replace(d.Name(e.name.Location, 0), name)
		return false
	}
	source := strings.TrimSpace(name + " " + d.Text(spans.Partitions))
	if spans.IsOnly {
		source = "ONLY " + source
	}
	if hidesAdded {
		source = "(SELECT " + quotedList(present) + " FROM " + source + ")"
	}
	source += " " + parser.QuoteAlias(e.alias)
	if !slices.Equal(present, known) {
		source += "(" + quotedList(known) + ")"
	}
	if spans.IsQuery {
		source = "SELECT " + selectList + " FROM " + source
	}
	d.Replace(spans.Whole, source)
	return true
}
