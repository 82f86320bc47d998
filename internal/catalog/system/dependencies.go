package system

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// address is an object, or a column of one, as pg_depend and pg_description name it.
type address struct {
	class, id types.OID
	column    catalog.ColumnID
}

// The kinds of dependency, with the letters of pg_depend.
const (
	normalDependency    = 'n'
	autoDependency      = 'a'
	internalDependency  = 'i'
	partitionDependency = 'P'
)

func relationAddress(id types.OID, column catalog.ColumnID) address {
	return address{classCatalog, id, column}
}

// addressOf takes the ID of any object, or of an array type.
func (n Namer) addressOf(id types.OID) address {
	switch object := n.object(id).(type) {
	case *catalog.Schema:
		return address{namespaceCatalog, id, 0}
	case *catalog.StatisticsObject:
		return address{statisticsCatalog, id, 0}
	case *catalog.Subscription:
		return address{subscriptionCatalog, id, 0}
	case *catalog.Relation:
		return address{either(object.Kind == catalog.CompositeType, typeCatalog, classCatalog), id, 0}
	case *catalog.Collation:
		return address{collationCatalog, id, 0}
	case *catalog.Extension:
		return address{extensionCatalog, id, 0}
	case *catalog.Index, *catalog.Sequence:
		return relationAddress(id, 0)
	}
	return address{either(n.typeByID(id) != nil, typeCatalog, functionCatalog), id, 0}
}

// dependencies writes pg_depend, by which pg_dump orders a restore.
type dependencies struct {
	*Inspector
	table *table
	added map[[2]address]bool
}

func (d dependencies) add(from, to address, kind byte) {
	if Holds(to.id) || d.added[[2]address{from, to}] {
		return
	}
	d.added[[2]address{from, to}] = true
	d.table.add(row{
		"classid": number(from.class), "objid": number(from.id), "objsubid": number(from.column),
		"refclassid": number(to.class), "refobjid": number(to.id),
		"refobjsubid": number(to.column), "deptype": number(kind),
	})
}

func (d dependencies) addColumns(from address, relation types.OID, columns []catalog.ColumnID, kind byte) {
	for _, column := range columns {
		d.add(from, relationAddress(relation, column), kind)
	}
	if len(columns) == 0 {
		d.add(from, relationAddress(relation, 0), kind)
	}
}

// addText adds what stored text names, but for the table that it is part of.
func (d dependencies) addText(from address, stored *catalog.StoredSQL) {
	if stored == nil {
		return
	}
	for _, at := range slices.Sorted(maps.Keys(stored.Relations)) {
		if pin := stored.Relations[at]; at != catalog.OwnerOffset && len(pin.Columns) > 0 {
			d.addColumns(from, pin.ID, pin.UsedColumns(), normalDependency)
		}
	}
	for _, key := range stored.Keys {
		d.add(from, address{constraintCatalog, key, 0}, normalDependency)
	}
	for _, use := range stored.Extensions {
		d.add(from, d.addressOf(use.Extension), normalDependency)
	}
	for _, id := range slices.Sorted(maps.Values(stored.Objects)) {
		d.add(from, d.addressOf(id), normalDependency)
	}
}

func dependencyRows(in *Inspector, t *table) {
	d := dependencies{in, t, map[[2]address]bool{}}
	for object := range subjects[catalog.Object](t) {
		self := in.addressOf(object.Identity().ID)
		switch o := object.(type) {
		case *catalog.Comment, *catalog.Role, *catalog.Database, *catalog.Access, *catalog.DefaultAccess:
		case *catalog.SubscribedTable, *catalog.Progress:
		case *catalog.Relation:
			d.addRelation(self, o)
		case *catalog.Index:
			d.addIndex(self, o)
		case *catalog.Sequence:
			d.add(self, in.addressOf(o.Schema), normalDependency)
			d.add(self, relationAddress(o.Table, o.Column),
				either[byte](o.IsIdentity, internalDependency, autoDependency))
		case *catalog.StatisticsObject:
			d.addStatistics(self, o)
		case *catalog.Domain:
			d.addDomain(self, o)
		case *catalog.Enum:
			d.add(self, in.addressOf(o.Schema), normalDependency)
			d.add(address{typeCatalog, o.ArrayType, 0}, self, internalDependency)
		case *catalog.Range:
			d.add(address{typeCatalog, o.ArrayOID, 0}, self, internalDependency)
			d.addAll(self, object)
		default:
			d.addAll(self, object)
		}
	}
	d.addExtensionMembers()
	for _, c := range t.constraints() {
		d.addConstraint(c)
	}
	for _, each := range t.defaults() {
		self := address{defaultCatalog, each.id, 0}
		d.add(self, relationAddress(each.table.ID, each.column.ID),
			either[byte](each.column.Generated != nil, internalDependency, autoDependency))
		d.addText(self, each.column.Source())
	}
}

// addAll adds an object's own list of dependencies. That on the range type which it is a part of is internal.
func (d dependencies) addAll(self address, object catalog.Object) {
	owner := catalog.RangeOwning(object)
	for _, id := range object.Dependencies() {
		d.add(self, d.addressOf(id), either[byte](id == owner, internalDependency, normalDependency))
	}
}

func (d dependencies) addRelation(self address, r *catalog.Relation) {
	d.add(self, d.addressOf(r.Schema), normalDependency)
	d.add(self, relationAddress(parentOf(r), 0), autoDependency)
	d.addTriggers(r)
	d.addPolicies(r)
	d.add(self, relationAddress(r.PartOf, 0), autoDependency)
	if rowType := (address{typeCatalog, r.ID, 0}); rowType == self {
		d.add(relationAddress(r.ID, 0), rowType, internalDependency)
	} else {
		d.add(rowType, self, internalDependency)
	}
	if r.ArrayType != 0 {
		d.add(address{typeCatalog, r.ArrayType, 0}, address{typeCatalog, r.ID, 0}, internalDependency)
	}
	for _, column := range r.Columns {
		d.add(relationAddress(r.ID, column.ID), address{typeCatalog, column.Type.DeclaredOID(), 0}, normalDependency)
		d.addCollation(relationAddress(r.ID, column.ID), column.Collation)
	}
	if r.Query != nil {
		rule := address{ruleCatalog, r.ID, 0}
		d.add(rule, self, internalDependency)
		d.addText(rule, r.Query)
	}
	if r.Partitioning != nil {
		for _, key := range r.Partitioning.Keys {
			d.addText(self, key.Expression)
			d.addCollation(self, key.Collation)
		}
	}
}

func (d dependencies) addIndex(self address, index *catalog.Index) {
	d.add(self, relationAddress(index.Parent, 0), partitionDependency)
	if _, isConstraint := d.constraintByID(index.ID); isConstraint {
		d.add(self, address{constraintCatalog, index.ID, 0}, internalDependency)
	} else {
		d.addColumns(self, index.Table, index.Columns(), autoDependency)
	}
	d.addText(self, index.Predicate)
	for _, term := range index.Terms {
		d.addText(self, term.Expression)
		d.addCollation(self, term.Collation)
		d.add(self, d.addressOf(term.ClassExtension), normalDependency)
	}
}

func (d dependencies) addConstraint(c constraint) {
	self := address{constraintCatalog, c.id, 0}
	if c.isOfDomain() {
		d.add(self, d.addressOf(c.table.ID), autoDependency)
	} else {
		d.addColumns(self, c.table.ID, c.columns, autoDependency)
	}
	if c.check != nil {
		d.addText(self, c.check.Condition)
	} else {
		d.add(self, address{constraintCatalog, d.inheritedFrom(c), 0}, partitionDependency)
	}
	if key := c.foreign; key != nil {
		d.addColumns(self, key.Table, key.Referenced, normalDependency)
		d.add(self, relationAddress(key.Key, 0), normalDependency)
	}
}

// builtinComments are those that a database starts with.
var builtinComments = map[types.OID]string{
	catalog.SystemSchema: "system catalog schema", catalog.PublicSchema: "standard public schema",
	plpgsqlExtension.ID: "PL/pgSQL procedural language",
}

// describedBy returns the address of what a comment is about.
func (n Namer) describedBy(subject catalog.Subject) address {
	_, policy := n.policyByID(subject.Constraint)
	switch _, trigger := n.triggerByID(subject.Constraint); {
	case policy != nil:
		return address{policyCatalog, policy.ID, 0}
	case trigger != nil:
		return address{triggerCatalog, trigger.ID, 0}
	case subject.Constraint != 0:
		return address{constraintCatalog, subject.Constraint, 0}
	case subject.Column != 0:
		return relationAddress(subject.Object, subject.Column)
	}
	return n.addressOf(subject.Object)
}

// description returns the comment at an address, or NULL.
func (n Namer) description(a address) types.Value {
	subject := catalog.Subject{Object: a.id, Column: a.column}
	if c, isConstraint := n.constraintByID(a.id); isConstraint && a.class == constraintCatalog {
		subject = c.subject()
	} else if table, trigger := n.triggerByID(a.id); trigger != nil {
		subject = catalog.Subject{Object: table.ID, Constraint: trigger.ID}
	} else if table, policy := n.policyByID(a.id); policy != nil {
		subject = catalog.Subject{Object: table.ID, Constraint: policy.ID}
	}
	said := either(a.column == 0, builtinComments[a.id], "")
	if comment := n.Catalog.Comment(subject); comment != nil {
		said = comment.Text
	}
	return when(said != "" && n.describedBy(subject) == a, text(said))
}

func descriptionRows(in *Inspector, t *table) {
	add := func(a address, comment string) {
		if comment != "" {
			t.add(row{
				"objoid": number(a.id), "classoid": number(a.class), "objsubid": number(a.column),
				"description": text(comment),
			})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(builtinComments)) {
		if in.Catalog.Comment(catalog.Subject{Object: id}) == nil && in.object(id) != nil {
			add(in.addressOf(id), builtinComments[id])
		}
	}
	for comment := range subjects[*catalog.Comment](t) {
		add(in.describedBy(comment.Subject), comment.Text)
	}
}
