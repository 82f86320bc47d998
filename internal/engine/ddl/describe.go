package ddl

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// describer names objects in messages. It qualifies a name only where the search path would not find it.
type describer struct{ *names.Scope }

func (c *Context) describe() describer { return describer{c.Names} }

// part names a part with its kind, as messages do.
func (d describer) part(p depend.Part) string {
	object := d.Catalog.Object(p.Object)
	relation := catalog.AsRelation(object)
	switch o := object.(type) {
	case *catalog.Schema:
		return "schema " + o.Name
	case *catalog.Subscription:
		return "subscription " + o.Name
	case *catalog.StatisticsObject:
		return "statistics object " + d.Namer().SpellStatistics(o)
	case *catalog.Database:
		return "database " + o.Name
	case *catalog.Collation:
		return "collation " + d.NameCollation(types.UserCollation(o.ID))
	case *catalog.Extension:
		return "extension " + o.Name
	case *catalog.Function:
		return "function " + d.signature(o)
	case *catalog.Domain:
		if !p.IsWhole() {
			relation = o.AsTable()
		}
	}
	if relation == nil || relation.Kind == catalog.CompositeType && p.IsWhole() {
		return d.typeOf(object)
	}
	described := relation.Kind.String() + " " + d.Spell(relation)
	if p.Column != 0 {
		described = "column " + relation.ColumnByID(p.Column).Name + " of " + described
	}
	if p.IsDefault {
		return "default value for " + described
	}
	if t := relation.TriggerByID(p.Constraint); t != nil {
		return "trigger " + t.Name + " on " + described
	}
	if policy := relation.Security.PolicyByID(p.Constraint); policy != nil {
		return "policy " + policy.Name + " on " + described
	}
	for name, id := range constraints(relation) {
		if id == p.Constraint {
			return "constraint " + name + " on " + described
		}
	}
	return described
}

// cause names what a dropped dependent depends on.
func (d describer) cause(each *depend.Dropped) string {
	if each.Kind == depend.OnType {
		return d.typeOf(d.Catalog.Object(each.Cause.Object))
	}
	if each.IsWhole() {
		// A foreign key needs the index of a key, and a view needs the constraint.
		return d.part(each.Cause.AsConstraint(d.Catalog))
	}
	return d.part(each.Cause)
}

// typeOf names the type that an object defines, with its schema only if the search path would not find it.
func (d describer) typeOf(object catalog.Object) string {
	if name := object.Identity().Name.Text; d.TypeNamed("", name) == object {
		return "type " + parser.QuoteIdentifier(name)
	}
	return "type " + d.Qualified(object)
}

func (d describer) typeList(list []catalog.TypeName, separator string) string {
	texts := lists.Map(list, func(name catalog.TypeName) string { return name.In(d.Object).Format() })
	return strings.Join(texts, separator)
}

// signature returns a function's name and input types, as DROP FUNCTION takes them.
func (d describer) signature(f *catalog.Function) string {
	name := parser.QuoteIdentifier(f.Name)
	if !slices.Contains(d.FunctionsNamed("", f.Name), f) {
		name = parser.QuoteIdentifier(d.Catalog.SchemaByID(f.Schema).Name) + "." + name
	}
	return name + "(" + d.typeList(f.InputTypes(), ",") + ")"
}

// dependentsError refuses a DROP that needs CASCADE.
func (d describer) dependentsError(targets []depend.Part) *pgerr.Error {
	if len(targets) > 1 {
		return pgerr.New(pgerr.DependentObjectsStillExist,
			"cannot drop desired object(s) because other objects depend on them")
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because other objects depend on it",
		d.part(targets[0].AsConstraint(d.Catalog)))
}
