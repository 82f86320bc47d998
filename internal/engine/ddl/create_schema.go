package ddl

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

func (c *Context) createSchema(create *pg.CreateSchemaStmt) error {
	owner, err := c.role(create.Authrole)
	if err != nil {
		return err
	}
	schema := &catalog.Schema{ID: c.Store.NewOID(), Name: cmp.Or(create.Schemaname, owner.Name)}
	switch err := cmp.Or(c.mayPut(schema, nil), c.requireCanBecome(owner), checkSchemaName(schema.Name)); {
	case err != nil:
		return err
	case len(create.SchemaElts) > 0:
		return pgerr.Unsupported("CREATE SCHEMA with elements")
	case c.Names.Schema(schema.Name) == nil:
		defer c.onBehalfOf(owner.ID)()
		return c.put(schema)
	case create.IfNotExists:
		c.skip(pgerr.DuplicateSchema, schema.Identity().Name.Taken())
		return nil
	}
	return schema.Identity().Name.Taken()
}

func checkSchemaName(name string) error {
	if strings.HasPrefix(name, "pg_") {
		return pgerr.New(pgerr.ReservedName, `unacceptable schema name "%s"`, name).WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	}
	return nil
}
