package ddl

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/collation"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/engine/ddl/routines"
	"qserver/internal/engine/ddl/statistics"
	"qserver/internal/engine/ddl/subscription"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

// finder returns the object that DROP names, or the error for its absence with missing set.
type finder func(c *Context, name *pg.Node) (object catalog.Object, missing bool, err error)

// dropKinds has each kind of object that can be dropped.
var dropKinds = map[pg.ObjectType]finder{
	pg.ObjectType_OBJECT_TABLE:     relationFinder(catalog.Table),
	pg.ObjectType_OBJECT_VIEW:      relationFinder(catalog.View),
	pg.ObjectType_OBJECT_MATVIEW:   relationFinder(catalog.MaterializedView),
	pg.ObjectType_OBJECT_SEQUENCE:  relationFinder(catalog.SequenceRelation),
	pg.ObjectType_OBJECT_INDEX:     relationFinder(catalog.IndexRelation),
	pg.ObjectType_OBJECT_TYPE:      findType,
	pg.ObjectType_OBJECT_DOMAIN:    findDomain,
	pg.ObjectType_OBJECT_FUNCTION:  findWith(routines.Finder(pg.ObjectType_OBJECT_FUNCTION)),
	pg.ObjectType_OBJECT_PROCEDURE: findWith(routines.Finder(pg.ObjectType_OBJECT_PROCEDURE)),
	pg.ObjectType_OBJECT_AGGREGATE: findWith(routines.Finder(pg.ObjectType_OBJECT_AGGREGATE)),
	pg.ObjectType_OBJECT_ROUTINE:   findWith(routines.Finder(pg.ObjectType_OBJECT_ROUTINE)),
	pg.ObjectType_OBJECT_SCHEMA:    findSchema,

	pg.ObjectType_OBJECT_COLLATION: findWith(collation.Find),
	pg.ObjectType_OBJECT_EXTENSION: findWith(extension.Find),

	pg.ObjectType_OBJECT_STATISTIC_EXT: findWith(statistics.Find),
	pg.ObjectType_OBJECT_SUBSCRIPTION:  findWith(subscription.Find),
}

func (c *Context) drop(drop *pg.DropStmt) error {
	switch {
	case drop.Concurrent && len(drop.Objects) > 1:
		return pgerr.New(pgerr.FeatureNotSupported,
			"DROP INDEX CONCURRENTLY does not support dropping multiple objects")
	case drop.Concurrent && drop.Behavior == pg.DropBehavior_DROP_CASCADE:
		return pgerr.New(pgerr.FeatureNotSupported, "DROP INDEX CONCURRENTLY does not support CASCADE")
	}
	var targets []depend.Part
	for _, name := range drop.Objects {
		switch object, missing, err := dropKinds[drop.RemoveType](c, name); {
		case missing && drop.MissingOk:
			c.skip(pgerr.SuccessfulCompletion, err)
		case err != nil:
			return err
		default:
			if err := cmp.Or(routines.CheckDrop(drop.RemoveType, name, object), c.mayDrop(object)); err != nil {
				return err
			}
			targets = append(targets, depend.Whole(object))
		}
	}
	for _, target := range targets {
		if owner := target.Owner(c.Names.Catalog); owner != target && !slices.Contains(targets, owner) {
			return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because %s requires it",
				c.describe().part(target), c.describe().part(owner)).
				WithHint("You can drop %s instead.", c.describe().part(owner))
		}
	}
	return c.dropParts(drop.Behavior, targets...)
}

func findSchema(c *Context, name *pg.Node) (catalog.Object, bool, error) {
	switch schema := c.Names.Schema(name.GetString_().Sval); {
	case schema == nil || name.GetString_().Sval == names.Temporary:
		return nil, true, names.NoSuchSchema(name.GetString_().Sval)
	case system.Holds(schema.ID):
		return nil, false, pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop schema %s because it is required by the database system", schema.Name)
	default:
		return schema, false, nil
	}
}

func relationFinder(kind catalog.RelationKind) finder {
	return func(c *Context, node *pg.Node) (catalog.Object, bool, error) {
		parts := names.Strings(node.GetList().Items)
		relation, err := c.Names.ExistingDotted(parts)
		switch {
		case pgerr.Is(err, pgerr.UndefinedTable):
			code := pgerr.UndefinedTable
			if kind == catalog.IndexRelation {
				code = pgerr.UndefinedObject
			}
			return nil, true, pgerr.New(code, `%s "%s" does not exist`, kind, parts[len(parts)-1])
		case err != nil:
			return nil, pgerr.Is(err, pgerr.InvalidSchemaName), err
		case relation.Kind.String() != kind.String():
			actual := strings.TrimPrefix(relation.Kind.String(), "composite ")
			return nil, false, catalog.NotA(relation, kind).
				WithHint("Use DROP %s to remove %s.", strings.ToUpper(actual), catalog.WithArticle(actual))
		}
		return relation, false, nil
	}
}
