package access

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// grantedRoutine returns the routine that a GRANT names: a user's, an extension's or a built-in one.
func (c *Context) grantedRoutine(kind pg.ObjectType, name *pg.Node) (catalog.Object, error) {
	own, missing := c.Editor.Find(kind, name)
	if !pgerr.Is(missing, pgerr.UndefinedFunction) && !pgerr.Is(missing, pgerr.FeatureNotSupported) {
		return own, missing
	}
	written := name.GetObjectWithArgs()
	args, err := lists.MapOrFail(written.Objargs, func(arg *pg.Node) (types.OID, error) {
		return c.Editor.TypeID(arg.GetTypeName())
	})
	if err != nil {
		return nil, missing
	}
	switch builtin, err := c.Names.Namer().FindBuiltin(names.Strings(written.Objname), args, written.ArgsUnspecified); {
	case err != nil:
		return nil, err
	case builtin == nil:
		return nil, missing
	default:
		return builtin, nil
	}
}

// routinesIn returns what ALL FUNCTIONS, ALL PROCEDURES or ALL ROUTINES stands for in a schema.
func (c *Context) routinesIn(schema *catalog.Schema, kind pg.ObjectType) (objects []catalog.Object) {
	isWanted := func(isProcedure bool) bool {
		return kind == pg.ObjectType_OBJECT_ROUTINE || isProcedure == (kind == pg.ObjectType_OBJECT_PROCEDURE)
	}
	for f := range catalog.All[*catalog.Function](c.Names.Catalog) {
		if f.Schema == schema.ID && isWanted(f.IsProcedure) {
			objects = append(objects, f)
		}
	}
	for _, f := range c.Names.Namer().ExtensionRoutinesIn(schema.ID) {
		if isWanted(f.IsProcedure) {
			objects = append(objects, f)
		}
	}
	return objects
}

func grantedLanguage(name string) (catalog.Object, error) {
	switch language := system.Language(name); {
	case language == nil:
		return nil, pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, name)
	case name == string(catalog.InternalLanguage):
		return nil, pgerr.New(pgerr.WrongObjectType, `language "%s" is not trusted`, name).
			WithDetail("GRANT and REVOKE are not allowed on untrusted languages, " +
				"because only superusers can use untrusted languages.")
	default:
		return language, nil
	}
}

// mayUseParts fails unless the role may use the language, functions and types that are new to an object.
func (c *Context) mayUseParts(object, old catalog.Object) error {
	if f, ok := object.(*catalog.Function); ok && f.Aggregate == nil && f.Language != catalog.InternalLanguage {
		if before, _ := old.(*catalog.Function); before == nil || before.Body != f.Body {
			if err := c.rights().Require(system.Language(f.Language.String()), privilege.Usage); err != nil {
				return err
			}
		}
	}
	if f, ok := object.(*catalog.Function); ok && old == nil {
		for _, id := range f.Aggregate.SupportFunctions() {
			if err := c.rights().Require(c.Names.Catalog.Object(id), privilege.Execute); err != nil {
				return err
			}
		}
	}
	for _, id := range typesOf(object) {
		t := c.Names.Catalog.Object(id)
		if catalog.ClassOf(t) == privilege.Type && !slices.Contains(typesOf(old), id) {
			if err := c.rights().Require(t, privilege.Usage); err != nil {
				return err
			}
		}
	}
	return nil
}

// typesOf returns the objects that define the types of an object's columns, parameters or value.
func typesOf(object catalog.Object) []types.OID {
	switch o := object.(type) {
	case *catalog.Relation:
		return lists.Map(o.Columns, func(column *catalog.Column) types.OID { return catalog.Definer(column.Type) })
	case *catalog.Function:
		return o.UserTypes()
	case *catalog.Domain:
		return []types.OID{catalog.Definer(o.Value.Type)}
	}
	return nil
}
