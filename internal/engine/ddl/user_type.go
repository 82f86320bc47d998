package ddl

import (
	"cmp"
	"reflect"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/ddl/rangetype"
	"qserver/internal/engine/names"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// newName returns the schema and the name for an object that is not a relation.
func (c *Context) newName(list []*pg.Node) (types.OID, string, error) {
	name, err := names.Dotted(names.Strings(list))
	if err != nil {
		return 0, "", err
	}
	schema, err := c.creationSchema(name)
	if err != nil {
		return 0, "", err
	}
	return schema.ID, name.Relname, nil
}

func (c *Context) createEnum(create *pg.CreateEnumStmt) (err error) {
	enum := &catalog.Enum{ID: c.Store.NewOID(), ArrayType: c.Store.NewOID()}
	if enum.Schema, enum.Name, err = c.newName(create.TypeName); err != nil {
		return err
	}
	for _, label := range names.Strings(create.Vals) {
		if labelIndex(enum, label) >= 0 {
			return pgerr.New(pgerr.UniqueViolation,
				`duplicate key value violates unique constraint "pg_enum_typid_label_index"`)
		}
		if err := checkLabel(enum, label); err != nil {
			return err
		}
		if enum.Labels, err = types.InsertEnumLabel(enum.Labels, len(enum.Labels), label); err != nil {
			return err
		}
	}
	return c.putWithNewLabels(enum)
}

// putWithNewLabels gives an OID to each label that has none. Some clients order labels by those.
func (c *Context) putWithNewLabels(enum *catalog.Enum) error {
	known := enum.LabelIDs
	enum.LabelIDs = map[int64]types.OID{}
	for _, label := range enum.Labels {
		id, found := known[label.Word]
		if !found {
			id = c.Store.NewOID()
		}
		enum.LabelIDs[label.Word] = id
	}
	return c.put(enum)
}

func labelIndex(enum *catalog.Enum, name string) int {
	return slices.IndexFunc(enum.Labels, func(label types.EnumLabel) bool { return label.Name == name })
}

func checkLabel(enum *catalog.Enum, label string) error {
	switch {
	case len(label) > parser.MaxNameBytes:
		return pgerr.New(pgerr.InvalidName, `invalid enum label "%s"`, label).
			WithDetail("Labels must be %d bytes or less.", parser.MaxNameBytes)
	case labelIndex(enum, label) >= 0:
		return pgerr.New(pgerr.DuplicateObject, `enum label "%s" already exists`, label)
	}
	return nil
}

func (c *Context) alterEnum(alter *pg.AlterEnumStmt) error {
	t, err := c.Session.Binder().TypeName(&pg.TypeName{Names: alter.TypeName, Location: -1})
	if err != nil {
		return err
	}
	enum, ok := c.Names.Catalog.Object(t.DeclaredOID()).(*catalog.Enum)
	if !ok {
		return pgerr.New(pgerr.WrongObjectType, "%s is not an enum", t)
	}
	enum = new(*enum)
	index := len(enum.Labels)
	if known := cmp.Or(alter.OldVal, alter.NewValNeighbor); known != "" {
		index = labelIndex(enum, known)
		if index < 0 {
			return pgerr.New(pgerr.InvalidParameterValue, `"%s" is not an existing enum label`, known)
		}
	}
	if err := checkLabel(enum, alter.NewVal); err != nil {
		return c.skipOrFail(alter.SkipIfNewValExists && pgerr.Is(err, pgerr.DuplicateObject),
			pgerr.DuplicateObject, err)
	}
	if alter.OldVal != "" {
		enum.Labels = slices.Clone(enum.Labels)
		enum.Labels[index].Name = alter.NewVal
		return c.put(enum)
	}
	if alter.NewValNeighbor != "" && alter.NewValIsAfter {
		index++
	}
	if enum.Labels, err = types.InsertEnumLabel(enum.Labels, index, alter.NewVal); err != nil {
		return err
	}
	return c.putWithNewLabels(enum)
}

func (c *Context) createComposite(create *pg.CompositeTypeStmt) error {
	composite, _, err := c.newRelation(create.Typevar, catalog.CompositeType)
	if err != nil {
		return err
	}
	for _, node := range create.Coldeflist {
		column := &catalog.Column{Name: node.GetColumnDef().Colname}
		if err := c.setType(column, node.GetColumnDef()); err != nil {
			return err
		}
		if err := addColumn(composite, column); err != nil {
			return err
		}
	}
	return c.put(composite)
}

// checkTypeName refuses a second type of one name. Enums and relations have different name spaces, so storage cannot.
func checkTypeName(objects *catalog.Catalog, object catalog.Object) error {
	identity := object.Identity()
	other := objects.TypeNamed(identity.Name.Parent, identity.Name.Text)
	if other == nil || other.Identity().ID == identity.ID || identity.Name.Space == catalog.SchemaNames {
		return nil
	}
	taken := catalog.Name{Space: catalog.TypeNames, Text: identity.Name.Text}.Taken()
	switch relation := catalog.AsRelation(object); {
	case relation == nil || relation.Kind == catalog.CompositeType:
		return taken
	case relation.Kind != catalog.IndexRelation && catalog.AsRelation(other) == nil:
		return taken.WithHint("A relation has an associated type of the same name, so you must use a name that doesn't conflict with any existing type.")
	}
	return nil
}

// refreshTypeDependents gives the new definition of a type to the columns and domains that have it.
func (c *Context) refreshTypeDependents(old, changed catalog.Object) error {
	before, after := catalog.TypeOf(old), catalog.TypeOf(changed)
	if before == nil || reflect.DeepEqual(catalog.ReferTo(before), catalog.ReferTo(after)) {
		return nil
	}
	defer c.onBehalfOf(c.Names.Role)()
	if err := rangetype.Follow(c.Edit(), before, after); err != nil {
		return err
	}
	for _, dependent := range c.Names.Catalog.Dependents(after.DeclaredOID()) {
		if domain, ok := dependent.(*catalog.Domain); ok && catalog.Definer(domain.Value.Type) == after.DeclaredOID() {
			if !before.Equal(after) {
				return pgerr.New(pgerr.FeatureNotSupported,
					`cannot alter type "%s" because domain "%s" uses it`, after.Name, domain.Name)
			}
			domain = domain.Clone()
			domain.Value.Type = c.Names.Catalog.Refreshed(domain.Value.Type)
			if err := c.put(domain); err != nil {
				return err
			}
		}
		user := c.relation(dependent.Identity().ID)
		if user == nil {
			continue
		}
		user = user.Clone()
		for _, column := range user.Columns {
			if catalog.Definer(column.Type) != after.DeclaredOID() {
				continue
			}
			if !before.Equal(after) {
				return rowTypeInUse(catalog.AsRelation(changed), user, column)
			}
			column.Type = c.Names.Catalog.Refreshed(column.Type)
			if err := cmp.Or(c.typeHiddenColumns(user), c.save(user)); err != nil {
				return err
			}
		}
	}
	return nil
}

func rowTypeInUse(changed, user *catalog.Relation, column *catalog.Column) error {
	if changed.Kind == catalog.CompositeType {
		return pgerr.New(pgerr.FeatureNotSupported,
			`cannot alter type "%s" because column "%s.%s" uses it`, changed.Name, user.Name, column.Name)
	}
	return pgerr.New(pgerr.FeatureNotSupported,
		`cannot alter table "%s" because column "%s.%s" uses its row type`, changed.Name, user.Name, column.Name)
}

// findType takes the name of a type as DROP or as ALTER has it.
func findType(c *Context, node *pg.Node) (catalog.Object, bool, error) {
	name := cmp.Or(node.GetTypeName(), &pg.TypeName{Names: node.GetList().GetItems()})
	t, err := c.Session.Binder().TypeName(name)
	if err != nil {
		return nil, pgerr.Is(err, pgerr.UndefinedObject), pgerr.From(err).Unlocated()
	}
	refuse := func(owner string) (catalog.Object, bool, error) {
		return nil, false, pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop type %s because %s requires it", t, owner).WithHint("You can drop %s instead.", owner)
	}
	object := c.Names.Catalog.Object(t.DeclaredOID())
	switch relation := catalog.AsRelation(object); {
	case catalog.Definer(t) == 0:
		return nil, false, pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop type %s because it is required by the database system", t)
	case t.IsArray() && t.Domain == nil:
		return refuse("type " + t.Elem.Format())
	case relation == nil || relation.Kind == catalog.CompositeType:
		return object, false, nil
	case node.GetTypeName() == nil:
		return nil, false, pgerr.New(pgerr.WrongObjectType, "%s is a table's row type", t).
			WithHint("Use ALTER TABLE instead.")
	}
	return refuse(c.describe().part(depend.Whole(object)))
}
