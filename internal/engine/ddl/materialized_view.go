package ddl

import (
	"cmp"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
)

func (c *Context) createMaterializedView(create *pg.CreateTableAsStmt) (tag string, err error) {
	into := create.Into
	query, results, err := c.definer().StoreQuery(create.Query)
	switch {
	case err != nil:
		return "", err
	case readsTemporary(c.Names.Catalog, query):
		return "", pgerr.New(pgerr.FeatureNotSupported, "materialized views must not use temporary tables or views")
	case into.Rel.Relpersistence == unlogged:
		return "", pgerr.New(pgerr.FeatureNotSupported, "materialized views cannot be unlogged")
	case len(into.ColNames) > len(results):
		return "", errTooManyNames
	}
	view, existing, err := c.newRelation(into.Rel, catalog.MaterializedView)
	switch {
	case err != nil:
		return "", err
	case existing != nil:
		return "", c.skipOrFail(create.IfNotExists, pgerr.DuplicateTable, existing.Identity().Name.Taken())
	}
	view.Query = query
	parameters, err := rollups.ReadOptions(view, into.Options)
	if err != nil {
		return "", err
	}
	options, parameters, err := splitOptions(c, parameters)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(checkStorage(parameters, into.TableSpaceName, into.AccessMethod),
		addResultColumns(view, results, names.Strings(into.ColNames))); err != nil {
		return "", err
	}
	var rows int64
	if view.Rollup != nil {
		rows, err = rollups.Create(c.Edit(), view, !into.SkipData)
	} else {
		rows, err = c.populate(view, !into.SkipData)
	}
	if err == nil {
		err = options.set(view)
	}
	if into.SkipData {
		return "", err
	}
	return "SELECT " + strconv.FormatInt(rows, 10), err
}

func (c *Context) refresh(refresh *pg.RefreshMatViewStmt) error {
	view, err := c.usable(refresh.Relation, privilege.Maintain)
	switch {
	case err != nil:
		return err
	case isTable(view):
		return pgerr.New(pgerr.FeatureNotSupported, `"%s" is not a materialized view`, view.Name)
	case view.Kind != catalog.MaterializedView:
		return pgerr.New(pgerr.WrongObjectType, `"%s" is not a table or materialized view`, view.Name)
	case view.Rollup != nil && refresh.SkipData:
		return pgerr.Unsupported(`emptying roll-up "%s"`, view.Name).
			WithHint("A roll-up always gives its query's answer. Leave out WITH NO DATA, or drop it.")
	case view.Rollup != nil:
		return rollups.Refresh(c.Edit(), view)
	case !refresh.Concurrent:
	case view.Unpopulated:
		return pgerr.New(pgerr.FeatureNotSupported,
			"CONCURRENTLY cannot be used when the materialized view is not populated")
	case refresh.SkipData:
		return pgerr.New(pgerr.SyntaxError, "CONCURRENTLY and WITH NO DATA options cannot be used together")
	case !slices.ContainsFunc(view.Keys, func(key *catalog.Key) bool { return len(key.Hidden) == 0 }):
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`cannot refresh materialized view "%s" concurrently`, c.Names.Qualified(view)).
			WithHint("Create a unique index with no WHERE clause on one or more columns of the materialized view.")
	}
	if err := c.Storage.Overwrite(c.Ctx, view); err != nil {
		return err
	}
	defer c.onBehalfOf(c.ownerID(view))()
	_, err = c.populate(view.Clone(), !refresh.SkipData)
	return err
}

// populate saves a materialized view that has no rows, and if asked stores those of its query.
func (c *Context) populate(view *catalog.Relation, withData bool) (rows int64, err error) {
	view.Unpopulated = !withData
	if err := c.put(view); err != nil || !withData {
		return 0, err
	}
	query, err := c.definer().Definition(view)
	if err != nil {
		return 0, err
	}
	return c.Session.Write(dml.Into(query, view))
}
