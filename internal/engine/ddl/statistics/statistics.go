// Package statistics runs CREATE and ALTER STATISTICS, and finds a statistics object for DROP and COMMENT.
package statistics

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

const alterTag = "ALTER STATISTICS"

// maxTarget is PostgreSQL's.
const maxTarget = 10000

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	const kind = pg.ObjectType_OBJECT_STATISTIC_EXT
	switch rename, move := node.GetRenameStmt(), node.GetAlterObjectSchemaStmt(); {
	case node.GetCreateStatsStmt() != nil:
		return func(c *edit.Context) (string, error) {
			return "CREATE STATISTICS", create(c, node.GetCreateStatsStmt())
		}
	case node.GetAlterStatsStmt() != nil:
		return func(c *edit.Context) (string, error) { return alterTag, setTarget(c, node.GetAlterStatsStmt()) }
	case rename.GetRenameType() == kind:
		return func(c *edit.Context) (string, error) { return alterTag, relocate(c, rename.Object, "", rename.Newname) }
	case move.GetObjectType() == kind:
		return func(c *edit.Context) (string, error) { return alterTag, relocate(c, move.Object, move.Newschema, "") }
	}
	return nil
}

func named(c *edit.Context, schema types.OID, name string) *catalog.StatisticsObject {
	found := c.Names.Catalog.Named(catalog.Name{Space: catalog.StatisticsNames, Parent: schema, Text: name})
	s, _ := found.(*catalog.StatisticsObject)
	return s
}

// qualified takes a dotted name apart.
func qualified(list []*pg.Node) (*pg.RangeVar, error) {
	parts := names.Strings(list)
	if len(parts) > 3 {
		return nil, pgerr.New(pgerr.SyntaxError,
			"improper qualified name (too many dotted names): %s", strings.Join(parts, "."))
	}
	parts = append(make([]string, 3-len(parts)), parts...)
	return &pg.RangeVar{Catalogname: parts[0], Schemaname: parts[1], Relname: parts[2], Location: -1}, nil
}

// Find is the edit.Finder of statistics objects.
func Find(c *edit.Context, name *pg.Node) (_ catalog.Object, missing bool, _ error) {
	s, missing, err := find(c, name.GetList().GetItems())
	if err != nil {
		return nil, missing, err
	}
	return s, false, nil
}

func find(c *edit.Context, list []*pg.Node) (_ *catalog.StatisticsObject, missing bool, _ error) {
	name, err := qualified(list)
	if err == nil {
		err = cmp.Or(c.Names.CheckDatabase(name), c.Names.CheckUsage(name.Schemaname))
	}
	if err != nil {
		return nil, false, err
	}
	if name.Schemaname != "" && c.Names.Schema(name.Schemaname) == nil {
		return nil, true, names.NoSuchSchema(name.Schemaname)
	}
	for _, schema := range c.Names.Searched(name.Schemaname) {
		if s := named(c, schema.ID, name.Relname); s != nil {
			return s, false, nil
		}
	}
	return nil, true, pgerr.New(pgerr.UndefinedObject,
		`statistics object "%s" does not exist`, strings.Join(names.Strings(list), "."))
}

func setTarget(c *edit.Context, alter *pg.AlterStatsStmt) error {
	var target *int32
	if given := alter.Stxstattarget.GetInteger(); given != nil && given.Ival != -1 {
		if given.Ival < 0 {
			return pgerr.New(pgerr.InvalidParameterValue, "statistics target %d is too low", given.Ival)
		}
		if target = new(min(given.Ival, maxTarget)); given.Ival > maxTarget {
			c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.InvalidParameterValue,
				"lowering statistics target to %d", maxTarget))
		}
	}
	s, missing, err := find(c, alter.Defnames)
	if err != nil {
		return c.SkipOrFail(missing && alter.MissingOk, pgerr.SuccessfulCompletion, err)
	}
	altered := *s
	altered.Target = target
	return c.Put(&altered)
}

// relocate moves or renames an object. An empty schema or name stays as it is.
func relocate(c *edit.Context, written *pg.Node, schemaName, name string) error {
	s, _, err := find(c, written.GetList().GetItems())
	if err == nil {
		err = c.Names.Rights().RequireOwner(s)
	}
	if err != nil {
		return err
	}
	schema := c.Names.Catalog.SchemaByID(s.Schema)
	if schemaName != "" {
		target := c.Names.Schema(schemaName)
		switch {
		case schema.Temporary || schemaName == names.Temporary || target != nil && target.Temporary:
			return pgerr.New(pgerr.FeatureNotSupported, "cannot move objects into or out of temporary schemas")
		case target == nil:
			return names.NoSuchSchema(schemaName)
		case target.ID == schema.ID:
			return nil
		}
		if schema, err = c.CreationSchema(&pg.RangeVar{Schemaname: schemaName, Relname: s.Name}); err != nil {
			return err
		}
	}
	moved := *s
	moved.Schema, moved.Name = schema.ID, cmp.Or(name, s.Name)
	if named(c, moved.Schema, moved.Name) != nil {
		return pgerr.New(pgerr.DuplicateObject,
			`statistics object "%s" already exists in schema "%s"`, moved.Name, schema.Name)
	}
	return c.Put(&moved)
}
