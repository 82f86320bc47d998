package extension

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
)

// create runs CREATE EXTENSION. CASCADE changes nothing, since no extension here requires another.
func create(c *edit.Context, create *pg.CreateExtensionStmt) error {
	name := create.Extname
	if fault := faultIn(name); fault != "" {
		return pgerr.New(pgerr.InvalidParameterValue, `invalid extension name: "%s"`, name).
			WithDetail("Extension names must not %s.", fault)
	}
	if system.Extension(c.Names.Catalog, name) != nil {
		return c.SkipOrFail(create.IfNotExists, pgerr.DuplicateObject,
			pgerr.New(pgerr.DuplicateObject, `extension "%s" already exists`, name))
	}
	given, err := options(create.Options)
	if err != nil {
		return err
	}
	definition := contrib.Named(name)
	if definition == nil {
		return pgerr.New(pgerr.FeatureNotSupported, `extension "%s" is not available`, name).
			WithHint("qserver has only the extensions that pg_available_extensions lists.")
	}
	extension := &catalog.Extension{ID: c.Store.NewOID(), Name: name}
	if extension.Version, err = wantedVersion(definition, given); err != nil {
		return err
	}
	if !slices.Contains(definition.Versions, extension.Version) {
		return pgerr.New(pgerr.InvalidParameterValue,
			`extension "%s" has no installation script nor update path for version "%s"`, name, extension.Version)
	}
	schema, err := targetSchema(c, given)
	if err == nil {
		err = mayCreate(c, definition)
	}
	if err != nil {
		return err
	}
	extension.Schema = schema.ID
	return install(c, extension, definition)
}

// faultIn says what keeps the name of an extension or a version from being part of a file's name, or "".
func faultIn(name string) string {
	switch {
	case name == "":
		return "be empty"
	case strings.Contains(name, "--"):
		return `contain "--"`
	case name[0] == '-' || name[len(name)-1] == '-':
		return `begin or end with "-"`
	case strings.Contains(name, "/"):
		return "contain directory separator characters"
	}
	return ""
}

func wantedVersion(definition *contrib.Definition, given map[string]string) (string, error) {
	version, isGiven := given["new_version"]
	if !isGiven {
		return definition.DefaultVersion(), nil
	}
	if fault := faultIn(version); fault != "" {
		return "", pgerr.New(pgerr.InvalidParameterValue, `invalid extension version name: "%s"`, version).
			WithDetail("Version names must not %s.", fault)
	}
	return version, nil
}

func targetSchema(c *edit.Context, given map[string]string) (*catalog.Schema, error) {
	name, isGiven := given["schema"]
	if !isGiven {
		schema, err := c.Names.CreationSchema(&pg.RangeVar{})
		if err != nil {
			return nil, err
		}
		name = schema.Name
	}
	return lastingSchema(c, name)
}

// mayCreate asks nothing of the schema, as in PostgreSQL, where a trusted extension's script runs as a superuser.
func mayCreate(c *edit.Context, definition *contrib.Definition) error {
	rights := c.Names.Rights()
	denied := pgerr.New(pgerr.InsufficientPrivilege, `permission denied to create extension "%s"`, definition.Name)
	switch {
	case rights.Superuser:
		return nil
	case definition.NeedsSuperuser:
		return denied.WithHint("Must be superuser to create this extension.")
	case rights.Held(c.Names.Catalog.Object(c.Names.Catalog.DatabaseID()))&privilege.Create == 0:
		return denied.WithHint("Must have CREATE privilege on current database to create this extension.")
	}
	return nil
}

func mayCreateIn(c *edit.Context, schema *catalog.Schema) error {
	return c.Names.Rights().Require(schema, privilege.Create)
}

func install(c *edit.Context, extension *catalog.Extension, definition *contrib.Definition) error {
	members := newMembers(c, extension, definition)
	for _, member := range members {
		extension.Members = append(extension.Members, member.Identity().ID)
	}
	if err := requireFreeNames(c, extension, members, ""); err != nil {
		return err
	}
	if err := c.Put(extension); err != nil {
		return err
	}
	comment := &catalog.Comment{
		ID: c.Store.NewOID(), Subject: catalog.Subject{Object: extension.ID}, Text: definition.Comment,
	}
	return write(c, slices.Concat(members, publicGrants(c, members), []catalog.Object{comment})...)
}
