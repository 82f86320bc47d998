package extension

import (
	"fmt"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// newMembers returns the objects of an extension that is being created.
func newMembers(c *edit.Context, extension *catalog.Extension, definition *contrib.Definition) []catalog.Object {
	var members []catalog.Object
	for _, t := range definition.Types {
		members = append(members, &catalog.ExtensionType{ID: t.OID, Schema: extension.Schema})
	}
	for _, defined := range definition.Relations {
		relation := &catalog.Relation{
			ID: c.Store.NewOID(), ArrayType: c.Store.NewOID(), Schema: extension.Schema, Name: defined.Name,
			Kind: catalog.CompositeType,
		}
		for _, field := range defined.Fields {
			column := &catalog.Column{ID: relation.NextColumnID(), Name: field.Name, Type: field.Type}
			relation.Columns = append(relation.Columns, column)
		}
		if defined.Function != "" {
			const start = "SELECT * FROM "
			relation.Kind, relation.Query = catalog.View, &catalog.StoredSQL{
				Text:       start + defined.Function,
				Extensions: []catalog.ExtensionUse{{At: int32(len(start)), Extension: extension.ID}},
			}
		}
		members = append(members, relation)
	}
	return members
}

// publicGrants lets everyone read the views among some members.
func publicGrants(c *edit.Context, members []catalog.Object) (grants []catalog.Object) {
	for _, member := range members {
		if catalog.ClassOf(member) == privilege.Table {
			access := c.Names.Catalog.AccessTo(member)
			access.ID, access.Grants = c.Store.NewOID(), system.InitialGrants()
			grants = append(grants, &access)
		}
	}
	return grants
}

// inSchema returns a copy of a member that lies in another schema.
func inSchema(member catalog.Object, schema types.OID) catalog.Object {
	if relation, ok := member.(*catalog.Relation); ok {
		relation = relation.Clone()
		relation.Schema = schema
		return relation
	}
	return &catalog.ExtensionType{ID: member.Identity().ID, Schema: schema}
}

// write puts objects without the checks of Put. Members belong to the first superuser, and may lie in pg_catalog.
func write(c *edit.Context, objects ...catalog.Object) error {
	for _, object := range objects {
		if err := c.Storage.Put(c.Ctx, object); err != nil {
			return err
		}
		c.Names.Catalog = c.Names.Catalog.With(object)
	}
	return nil
}

// requireFreeNames fails if the extension's schema has a type, relation or function with the name of one of its own.
// newSchema is the schema's name if the extension is moving there.
func requireFreeNames(c *edit.Context, extension *catalog.Extension, members []catalog.Object, newSchema string) error {
	where := ""
	if newSchema != "" {
		where = fmt.Sprintf(` in schema "%s"`, newSchema)
	}
	for _, member := range members {
		name := member.Identity().Name
		switch {
		case system.Holds(name.Parent) && catalog.AsRelation(member) != nil && newSchema == "":
			return pgerr.New(pgerr.InsufficientPrivilege,
				`permission denied to create "%s.%s"`, c.Names.Namer().SchemaName(name.Parent), name.Text).
				WithDetail("System catalog modifications are currently disallowed.")
		case c.Names.Catalog.TypeNamed(name.Parent, name.Text) == nil:
		case catalog.ClassOf(member) == privilege.Table:
			return pgerr.New(pgerr.DuplicateTable, `relation "%s" already exists%s`, name.Text, where)
		default:
			return pgerr.New(pgerr.DuplicateObject, `type "%s" already exists%s`, name.Text, where)
		}
	}
	for _, entry := range system.Functions().Members(extension.Name) {
		if slices.ContainsFunc(c.Names.Catalog.Functions(extension.Schema, entry.Name), func(f *catalog.Function) bool {
			return system.HasSignature(f, entry)
		}) {
			return pgerr.New(pgerr.DuplicateFunction,
				`function "%s" already exists with same argument types%s`, entry.Name, where)
		}
	}
	return nil
}

// CheckNoFunction fails if DROP or its like names an extension's function. hasInputs tests those that it lists.
func CheckNoFunction(scope *names.Scope, schema, name string, hasInputs func([]catalog.TypeName) bool) error {
	for _, extension := range scope.ExtensionsIn(schema) {
		if slices.ContainsFunc(system.Functions().ExtensionFunctions(name), func(f *function.Function) bool {
			return f.Extension == extension.Name && hasInputs(lists.Map(f.Args, catalog.NameType))
		}) {
			return pgerr.Unsupported("dropping or changing a function of extension %s", extension.Name)
		}
	}
	return nil
}

// CheckPut refuses a change to an extension's type, and a user's function that has the name and inputs of an
// extension's in its schema.
func CheckPut(objects *catalog.Catalog, object catalog.Object) error {
	if member, ok := object.(*catalog.ExtensionType); ok {
		return pgerr.Unsupported("changing a type of extension %s", catalog.TypeOf(member).Extension)
	}
	f, ok := object.(*catalog.Function)
	if !ok {
		return nil
	}
	for _, entry := range system.Functions().ExtensionFunctions(f.Name) {
		if extension := objects.Extension(entry.Extension); extension != nil && extension.Schema == f.Schema &&
			system.HasSignature(f, entry) {
			return f.Identity().Name.Taken()
		}
	}
	return nil
}
