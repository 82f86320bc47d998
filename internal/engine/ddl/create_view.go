package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

func (c *Context) createView(create *pg.ViewStmt) error {
	switch {
	case TableFromQuery(create.Query) != nil:
		return pgerr.New(pgerr.FeatureNotSupported, "views must not contain SELECT INTO")
	case create.View.Relpersistence == unlogged:
		return pgerr.New(pgerr.SyntaxError, "views cannot be unlogged because they do not have storage")
	}
	query, results, err := c.definer().StoreQuery(create.Query)
	if err != nil {
		return err
	}
	if len(create.Aliases) > len(results) {
		return pgerr.New(pgerr.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	name := create.View
	if name.Relpersistence != temporary && readsTemporary(c.Names.Catalog, query) {
		name = &pg.RangeVar{
			Catalogname: name.Catalogname, Schemaname: name.Schemaname,
			Relname: name.Relname, Relpersistence: temporary,
		}
		c.notice(`view "%s" will be a temporary view`, name.Relname)
	}
	view, existing, err := c.newRelation(name, catalog.View)
	if err != nil {
		return err
	}
	view.Query = query
	if err := c.setCreatedViewOptions(view, create); err != nil {
		return err
	}
	if err := addResultColumns(view, results, names.Strings(create.Aliases)); err != nil {
		return err
	}
	if existing != nil && create.Replace {
		if err := c.checkReplacement(existing, view); err != nil {
			return err
		}
		view.ID, view.ArrayType, view.Triggers = existing.ID, existing.ArrayType, existing.Triggers
	}
	return c.put(view)
}

// checkReplacement fails unless whatever reads a view can go on reading its replacement.
func (c *Context) checkReplacement(old, replacement *catalog.Relation) error {
	switch {
	case old.Kind != catalog.View:
		return catalog.NotA(old, catalog.View)
	case len(replacement.Columns) < len(old.Columns):
		return pgerr.New(pgerr.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, before := range old.Columns {
		switch after := replacement.Columns[i]; {
		case after.Name != before.Name:
			return pgerr.New(pgerr.InvalidTableDefinition,
				`cannot change name of view column "%s" to "%s"`, before.Name, after.Name).
				WithHint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.")
		case !after.Type.Equal(before.Type):
			return pgerr.New(pgerr.InvalidTableDefinition, `cannot change data type of view column "%s" from %s to %s`,
				before.Name, before.Type.Format(), after.Type.Format())
		case after.Collation != before.Collation:
			collations := catalog.Collations{Find: c.Names.Object}
			return pgerr.New(pgerr.InvalidTableDefinition,
				`cannot change collation of view column "%s" from "%s" to "%s"`,
				before.Name, collations.Name(before.EffectiveCollation()), collations.Name(after.EffectiveCollation()))
		}
	}
	return nil
}
