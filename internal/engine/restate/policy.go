package restate

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/parser"
)

// restatePolicy writes the names in an expression that has subqueries. Those may have columns that are named as the
// table's own are, or may come to, so each of its own is qualified.
func (d *draft) restatePolicy(table *catalog.Relation) {
	qualifier := parser.QuoteIdentifier(table.Name)
	if slices.ContainsFunc(each[*pg.Alias](d), func(a *pg.Alias) bool { return a.Aliasname == table.Name }) ||
		slices.ContainsFunc(each[*pg.RangeVar](d), func(r *pg.RangeVar) bool {
			return r.Relname == table.Name && r.Alias == nil
		}) {
		qualifier = d.Names.Qualified(table)
	}
	others := *d.stored
	others.Relations = maps.Clone(others.Relations)
	for _, ref := range each[*pg.ColumnRef](d) {
		if !slices.Contains(d.stored.OwnerUses, ref.Location) {
			continue
		}
		column := "*"
		if id := d.ownerColumn(ref); id != 0 {
			column = spellColumn(table, table.ColumnByID(id).Name)
		}
		d.Replace(d.Name(ref.Location, 0), qualifier+"."+column)
		delete(others.Relations, ref.Location)
	}
	d.stored = &others
	d.restateTables()
}
