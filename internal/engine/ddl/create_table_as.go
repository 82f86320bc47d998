package ddl

import (
	"cmp"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
)

// TableFromQuery returns a CREATE TABLE AS, or a SELECT INTO in that form, and nil for any other statement.
func TableFromQuery(node *pg.Node) *pg.CreateTableAsStmt {
	if create := node.GetCreateTableAsStmt(); create.GetObjtype() == pg.ObjectType_OBJECT_TABLE {
		return create
	}
	// INTO belongs to the first arm of a set operation.
	first := node.GetSelectStmt()
	for first.GetLarg() != nil {
		first = first.Larg
	}
	if first.GetIntoClause() == nil {
		return nil
	}
	return &pg.CreateTableAsStmt{Query: node, Into: first.IntoClause, IsSelectInto: true}
}

func (c *Context) createTableAs(create *pg.CreateTableAsStmt) (tag string, err error) {
	const withoutRows = "CREATE TABLE AS"
	into := create.Into
	query, err := c.Session.BindQuery(create.Query)
	if err != nil {
		return "", err
	}
	table, existing, err := c.newRelation(into.Rel, catalog.Table)
	switch {
	case err != nil:
		return "", err
	case existing != nil && create.IfNotExists:
		c.skip(pgerr.DuplicateTable, existing.Identity().Name.Taken())
		return withoutRows, nil
	case existing != nil:
		return "", existing.Identity().Name.Taken()
	case len(into.ColNames) > len(query.Results):
		return "", errTooManyNames
	}
	if err := cmp.Or(c.setCommitAction(table, into.OnCommit),
		checkStorage(into.Options, into.TableSpaceName, into.AccessMethod)); err != nil {
		return "", err
	}
	if err := addResultColumns(table, query.Results, names.Strings(into.ColNames)); err != nil {
		return "", err
	}
	if err := c.put(table); err != nil || into.SkipData {
		return withoutRows, err
	}
	rows, err := c.Session.Write(dml.Into(query, table))
	return "SELECT " + strconv.FormatInt(rows, 10), err
}

var errTooManyNames = pgerr.New(pgerr.SyntaxError, "too many column names were specified")
