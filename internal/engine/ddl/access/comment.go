package access

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// The comment on a role or a database is part of the object, so that every database has it.

func (c *Context) commentOnRole(comment *pg.CommentStmt) error {
	role, err := c.Role(&pg.RoleSpec{
		Roletype: pg.RoleSpecType_ROLESPEC_CSTRING, Rolename: comment.Object.GetString_().Sval,
	})
	if err != nil {
		return err
	}
	if err := c.mayManage(role, "comment on"); err != nil {
		return denied("permission denied").WithDetail("%s", pgerr.From(err).Detail)
	}
	role = role.Clone()
	role.Comment = comment.Comment
	return c.Editor.Write(role)
}

func (c *Context) commentOnDatabase(comment *pg.CommentStmt) error {
	name := comment.Object.GetString_().Sval
	database := c.Names.Catalog.Database(name)
	if database == nil {
		// Old dumps name the database that they were taken from, so this is no error.
		c.warn(pgerr.InvalidCatalogName, `database "%s" does not exist`, name)
		return nil
	}
	if err := c.rights().RequireOwner(database); err != nil {
		return err
	}
	commented := *database
	commented.Comment = comment.Comment
	return c.Editor.Write(&commented)
}
