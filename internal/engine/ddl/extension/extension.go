// Package extension runs CREATE, ALTER and DROP EXTENSION, for the extensions of package contrib.
package extension

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	switch n := node.Node.(type) {
	case *pg.Node_CreateExtensionStmt:
		return tagged("CREATE EXTENSION", create, n.CreateExtensionStmt)
	case *pg.Node_AlterExtensionStmt:
		return tagged("ALTER EXTENSION", update, n.AlterExtensionStmt)
	case *pg.Node_AlterObjectSchemaStmt:
		if n.AlterObjectSchemaStmt.ObjectType == pg.ObjectType_OBJECT_EXTENSION {
			return tagged("ALTER EXTENSION", setSchema, n.AlterObjectSchemaStmt)
		}
	case *pg.Node_CommentStmt:
		// Old dumps give plpgsql the comment that it has.
		if comment := n.CommentStmt; comment.Objtype == pg.ObjectType_OBJECT_EXTENSION &&
			comment.Object.GetString_().Sval == contrib.PLpgSQL &&
			comment.Comment == contrib.Named(contrib.PLpgSQL).Comment {
			return edit.Untagged(func(c *edit.Context, name string) error {
				_, err := owned(c, name)
				return err
			}, contrib.PLpgSQL)
		}
	}
	return nil
}

func tagged[T any](tag string, run func(*edit.Context, T) error, statement T) edit.Runner {
	return func(c *edit.Context) (string, error) { return tag, run(c, statement) }
}

func existing(c *edit.Context, name string) (*catalog.Extension, error) {
	if extension := system.Extension(c.Names.Catalog, name); extension != nil {
		return extension, nil
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `extension "%s" does not exist`, name)
}

func owned(c *edit.Context, name string) (*catalog.Extension, error) {
	extension, err := existing(c, name)
	if err != nil {
		return nil, err
	}
	return extension, c.Names.Rights().RequireOwner(extension)
}

// Find is the edit.Finder of DROP EXTENSION and COMMENT ON EXTENSION.
func Find(c *edit.Context, name *pg.Node) (catalog.Object, bool, error) {
	switch extension, err := existing(c, name.GetString_().Sval); {
	case err != nil:
		return nil, true, err
	case system.Holds(extension.ID):
		return nil, false, pgerr.Unsupported("dropping or changing extension %s", extension.Name)
	default:
		return extension, false, nil
	}
}

// options returns a statement's options by name.
func options(nodes []*pg.Node) (map[string]string, error) {
	byName := map[string]string{}
	for _, node := range nodes {
		option := node.GetDefElem()
		if _, repeats := byName[option.Defname]; repeats {
			return nil, pgerr.New(pgerr.SyntaxError, "conflicting or redundant options").At(option.Location)
		}
		byName[option.Defname] = option.Arg.GetString_().GetSval()
	}
	return byName, nil
}

// update changes only the version that is shown, since every version has the members of the latest.
func update(c *edit.Context, alter *pg.AlterExtensionStmt) error {
	extension, err := owned(c, alter.Extname)
	if err != nil {
		return err
	}
	given, err := options(alter.Options)
	if err != nil {
		return err
	}
	definition := contrib.Named(extension.Name)
	version, err := wantedVersion(definition, given)
	switch {
	case err != nil:
		return err
	case version == extension.Version:
		c.Notice(`version "%s" of extension "%s" is already installed`, version, extension.Name)
		return nil
	case slices.Index(definition.Versions, version) < slices.Index(definition.Versions, extension.Version):
		return pgerr.New(pgerr.InvalidParameterValue,
			`extension "%s" has no update path from version "%s" to version "%s"`,
			extension.Name, extension.Version, version)
	}
	updated := *extension
	updated.Version = version
	return c.Put(&updated)
}

func setSchema(c *edit.Context, alter *pg.AlterObjectSchemaStmt) error {
	extension, err := owned(c, alter.Object.GetString_().Sval)
	if err != nil {
		return err
	}
	schema, err := lastingSchema(c, alter.Newschema)
	switch {
	case err != nil:
		return err
	case schema.ID == extension.Schema:
		return nil
	case contrib.Named(extension.Name).IsFixed:
		return pgerr.New(pgerr.FeatureNotSupported, `extension "%s" does not support SET SCHEMA`, extension.Name)
	}
	if err := mayCreateIn(c, schema); err != nil {
		return err
	}
	moved := *extension
	moved.Schema = schema.ID
	members := make([]catalog.Object, len(moved.Members))
	for i, id := range moved.Members {
		members[i] = inSchema(c.Names.Catalog.Object(id), schema.ID)
	}
	if err := requireFreeNames(c, &moved, members, schema.Name); err != nil {
		return err
	}
	return write(c, append(members, &moved)...)
}

// lastingSchema returns the schema with a name, which may not be one that goes with its connection.
func lastingSchema(c *edit.Context, name string) (*catalog.Schema, error) {
	switch schema := c.Names.Schema(name); {
	case schema == nil:
		return nil, names.NoSuchSchema(name)
	case schema.Temporary:
		return nil, pgerr.Unsupported("an extension in a temporary schema")
	default:
		return schema, nil
	}
}
