package system

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerDescriptions(r *function.Registry) {
	describe(r, "pg_describe_object", types.Text, func(in *Inspector, args []types.Value) (types.Value, error) {
		described, err := in.describeObject(address{idOf(args[0]), idOf(args[1]), catalog.ColumnID(args[2].Word)})
		return optional(described), err
	}, types.Oid, types.Oid, types.Int4)
}

// describeObject names an object with its kind, or returns "" if there is none at the address.
func (in *Inspector) describeObject(a address) (string, error) {
	kind := func(word, name string) (string, error) { return either(name == "", "", word+" "+name), nil }
	switch a.class {
	case 0:
		return "", nil
	case typeCatalog:
		return kind("type", in.NameType(a.id))
	case functionCatalog:
		return kind("function", in.NameProcedure(a.id))
	case namespaceCatalog:
		return kind("schema", in.SchemaName(a.id))
	case classCatalog:
		return in.describeRelation(a.id, a.column), nil
	case policyCatalog:
		if table, policy := in.policyByID(a.id); policy != nil {
			return kind("policy "+policy.Name+" on", in.describeRelation(table.ID, 0))
		}
		return "", nil
	case ruleCatalog:
		return kind("rule _RETURN on", in.describeRelation(a.id, 0))
	case collationCatalog:
		if in.object(a.id) != nil {
			return kind("collation", in.SpellCollation(types.UserCollation(a.id)))
		}
	case extensionCatalog:
		if extension, ok := in.object(a.id).(*catalog.Extension); ok {
			return kind("extension", extension.Name)
		}
		return "", nil
	}
	for _, members := range in.allMembers() {
		if slices.Contains(members.addresses, a) {
			return in.describeMember(members, a), nil
		}
	}
	return "", pgerr.Unsupported("pg_describe_object for this kind of object")
}

func (n Namer) describeRelation(id types.OID, column catalog.ColumnID) string {
	relation := n.relation(id)
	if relation == nil || column != 0 && relation.ColumnByID(column) == nil {
		return ""
	}
	described := relation.Kind.String() + " " + n.Spell(relation)
	if column != 0 {
		return "column " + relation.ColumnByID(column).Name + " of " + described
	}
	return described
}

// describeMember takes an extension's operator, cast, operator class or family.
func (n Namer) describeMember(m *extensionMembers, a address) string {
	schema := n.ExtensionSchema(m.Name)
	schema += either(schema == "", "", ".")
	for _, r := range m.operators {
		if r.id == a.id {
			return "operator " + schema + r.name + "(" + either(len(r.args) == 1, "NONE,", "") +
				strings.Join(each(r.args, n.NameType), ",") + ")"
		}
	}
	for _, cast := range m.casts {
		if idOf(cast["oid"]) == a.id {
			return "cast from " + n.NameType(idOf(cast["castsource"])) + " to " + n.NameType(idOf(cast["casttarget"]))
		}
	}
	class := m.classes[slices.IndexFunc(m.classes, func(class row) bool {
		return idOf(class["oid"]) == a.id || idOf(class["opcfamily"]) == a.id
	})]
	method := accessMethods()[slices.IndexFunc(accessMethods(), func(method row) bool {
		return method["oid"] == class["opcmethod"]
	})]
	return "operator " + either(a.class == opclassCatalog, "class ", "family ") + schema + class["opcname"].Bytes +
		" for access method " + method["amname"].Bytes
}
