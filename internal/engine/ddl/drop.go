package ddl

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

var relationNouns = map[catalog.RelationKind]string{
	catalog.Table:            "table",
	catalog.PartitionedTable: "table",
	catalog.View:             "view",
	catalog.MaterializedView: "materialized view",
}

// finder returns the object that DROP names, or the error for its absence with missing set.
type finder func(c *Context, name *pg.Node) (object catalog.Object, missing bool, err error)

// dropKinds has each kind of object that can be dropped.
var dropKinds = map[pg.ObjectType]finder{
	pg.ObjectType_OBJECT_TABLE:  relationFinder("table"),
	pg.ObjectType_OBJECT_VIEW:   relationFinder("view"),
	pg.ObjectType_OBJECT_SCHEMA: findSchema,
}

func (c *Context) drop(drop *pg.DropStmt) error {
	var targets []catalog.Object
	for _, name := range drop.Objects {
		switch object, missing, err := dropKinds[drop.RemoveType](c, name); {
		case missing && drop.MissingOk:
			c.skip(pgerr.SuccessfulCompletion, err)
		case err != nil:
			return err
		default:
			targets = append(targets, object)
		}
	}
	return c.dropObjects(targets, drop.Behavior == pg.DropBehavior_DROP_CASCADE)
}

func findSchema(c *Context, name *pg.Node) (catalog.Object, bool, error) {
	switch schema := c.Names.Schema(name.GetString_().Sval); schema {
	case nil:
		return nil, true, names.NoSuchSchema(name.GetString_().Sval)
	case names.SystemSchema:
		return nil, false, pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop schema %s because it is required by the database system", schema.Name)
	default:
		return schema, false, nil
	}
}

func relationFinder(noun string) finder {
	return func(c *Context, node *pg.Node) (catalog.Object, bool, error) {
		parts := names.Strings(node.GetList().Items)
		if len(parts) > 3 {
			return nil, false, pgerr.New(pgerr.SyntaxError, "improper relation name (too many dotted names): %s", strings.Join(parts, "."))
		}
		parts = append(make([]string, 3-len(parts)), parts...)
		relation, err := c.Names.Existing(&pg.RangeVar{Catalogname: parts[0], Schemaname: parts[1], Relname: parts[2]})
		switch {
		case pgerr.Is(err, pgerr.UndefinedTable):
			return nil, true, pgerr.New(pgerr.UndefinedTable, `%s "%s" does not exist`, noun, parts[2])
		case err != nil:
			return nil, pgerr.Is(err, pgerr.InvalidSchemaName), err
		}
		if actual := relationNouns[relation.Kind]; actual != noun {
			return nil, false, pgerr.New(pgerr.WrongObjectType, `"%s" is not a %s`, relation.Name, noun).
				WithHint("Use DROP %s to remove a %s.", strings.ToUpper(actual), actual)
		}
		return relation, false, nil
	}
}
