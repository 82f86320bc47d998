package system

import (
	"cmp"
	"maps"
	"strings"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// typeEntry is a row of pg_type.
type typeEntry struct {
	id, schema types.OID
	name       string
	// usable is nil for a type that no value has here, such as cstring.
	usable *types.Type
	// traits has the columns that are not about the name.
	traits row
}

func (e *typeEntry) element() types.OID {
	return either(e.name[0] == '_' && e.traits["typlen"].Word == -1, idOf(e.traits["typelem"]), 0)
}

type typeName struct {
	schema types.OID
	name   string
}

// typeIndex has the built-in types.
type typeIndex struct {
	all    []*typeEntry
	byID   map[types.OID]*typeEntry
	byName map[typeName]*typeEntry
}

func (x *typeIndex) add(e *typeEntry) {
	x.all, x.byID[e.id], x.byName[typeName{e.schema, e.name}] = append(x.all, e), e, e
}

func (x *typeIndex) addLike(model, t *types.Type, differences row) {
	traits := maps.Clone(x.byID[model.OID].traits).with(differences).
		with(row{"oid": number(t.OID), "typname": text(t.Name)})
	x.add(&typeEntry{id: t.OID, schema: Schema.ID, name: t.Name, usable: t, traits: traits})
}

var builtinTypes = sync.OnceValue(func() *typeIndex {
	index := &typeIndex{byID: map[types.OID]*typeEntry{}, byName: map[typeName]*typeEntry{}}
	for _, r := range recordedRows("pg_type") {
		if usable := types.ByOID(idOf(r["oid"])); usable != nil ||
			r["typtype"] == number('p') || idOf(r["typelem"]) == cstringType {
			index.add(&typeEntry{
				id: idOf(r["oid"]), schema: Schema.ID, name: r["typname"].Bytes, usable: usable, traits: r,
			})
		}
	}
	// PostgreSQL has no sketches. To a client they are much like bytea.
	for _, t := range []*types.Type{types.PercentileSketch, types.HyperLogLog} {
		index.addLike(types.Bytea, t, row{"typarray": number(t.ArrayOID)})
		index.addLike(types.ArrayOf(types.Bytea), types.ArrayOf(t), row{"typelem": number(t.OID)})
	}
	for relation := range catalog.All[*catalog.Relation](Objects()) {
		index.add(rowTypeEntry(relation, index.byID[types.Record.OID]))
	}
	return index
})

// rowTypeOf returns the ID of a relation's row type, or 0 if it has none.
func rowTypeOf(relation *catalog.Relation) types.OID {
	switch {
	case Holds(relation.ID):
		return builtinRelations()[relation.ID].rowType
	case relation.Kind == catalog.IndexRelation || relation.Kind == catalog.SequenceRelation:
		return 0
	}
	return relation.ID
}

func rowTypeEntry(relation *catalog.Relation, record *typeEntry) *typeEntry {
	return &typeEntry{
		id: rowTypeOf(relation), schema: relation.Schema,
		name: relation.Name, traits: maps.Clone(record.traits).with(row{
			"typtype": number('c'), "typcategory": number(types.CategoryComposite),
			"typrelid": number(relation.ID), "typarray": number(0),
		}),
	}
}

func (n Namer) userTypeEntry(object catalog.Object, t *types.Type) *typeEntry {
	if member, ok := object.(*catalog.ExtensionType); ok {
		return n.extensionTypeEntry(member, t)
	}
	if r, ok := object.(*catalog.Range); ok {
		return n.rangeTypeEntry(r, t)
	}
	if domain, ok := object.(*catalog.Domain); ok {
		e := &typeEntry{
			id: domain.ID, schema: domain.Schema, name: domain.Name, usable: t, traits: n.valueTraits(t.Plain()),
		}
		e.becomeDomain(domain)
		e.traits["typarray"] = number(either(t.IsArray(), 0, domain.ArrayType))
		return e
	}
	e := &typeEntry{
		id: t.OID, schema: object.Identity().Name.Parent, name: t.Name,
		traits: maps.Clone(builtinTypes().byID[types.Oid.OID].traits).with(row{
			"typtype": number('e'), "typcategory": number(types.CategoryEnum), "typispreferred": flag(false),
			"typinput": number(enumInput), "typoutput": number(enumOutput),
			"typreceive": number(enumReceive), "typsend": number(enumSend),
		}),
	}
	if relation, ok := object.(*catalog.Relation); ok {
		e = rowTypeEntry(relation, builtinTypes().byID[types.Record.OID])
	}
	e.usable, e.traits["typarray"] = t, number(t.ArrayOID)
	return e
}

func enumRows(in *Inspector, t *table) {
	derived := derivedOIDs{}
	for enum := range subjects[*catalog.Enum](t) {
		orders := types.EnumSortOrders(enum.Labels)
		for i, label := range enum.Labels {
			id := enum.LabelIDs[label.Word]
			if id == 0 {
				// These rise in the labels' order, since they all collide.
				id = derived.of(enum.ID)
			}
			t.add(row{
				"oid": number(id), "enumtypid": number(enum.ID), "enumsortorder": types.FloatValue(float64(orders[i])),
				"enumlabel": text(label.Name),
			})
		}
	}
}

func (n Namer) typeByID(id types.OID) *typeEntry {
	if Holds(id) {
		return builtinTypes().byID[id]
	}
	if object := n.Catalog.Object(id); object != nil {
		return n.definedType(object)
	}
	if array := n.arrayType(n.Catalog.OwnerOf(id)); array != nil && array.id == id {
		return array
	}
	return nil
}

func (n Namer) typeIn(schema types.OID, name string) *typeEntry {
	if e := builtinTypes().byName[typeName{schema, name}]; e != nil {
		return e
	}
	if e := n.definedType(n.Catalog.TypeNamed(schema, name)); e != nil {
		return e
	}
	for _, element := range n.elementsIn(schema, name) {
		if e := n.arrayType(element); e != nil && e.schema == schema && e.name == name {
			return e
		}
	}
	return nil
}

// Type returns the type with an ID, or nil if no value can have it.
func (n Namer) Type(id types.OID) *types.Type {
	if e := n.typeByID(id); e != nil {
		return e.usable
	}
	return nil
}

// traitsOf returns what pg_type says of a type.
func (n Namer) traitsOf(t *types.Type) row {
	return cmp.Or(n.typeByID(t.OID), builtinTypes().byID[types.Record.OID]).traits
}

func (n Namer) isTypeVisible(e *typeEntry) bool {
	return n.reaches(e.schema, func(schema types.OID) bool { return n.typeIn(schema, e.name) != nil })
}

// FindType reads a regtype.
func (n Namer) FindType(text string) (types.OID, error) {
	written, err := parser.ParseTypeName(text)
	if err != nil {
		return 0, err
	}
	parts := make([]string, len(written.Names))
	for i, part := range written.Names {
		parts[i] = part.GetString_().GetSval()
	}
	schemas, name, err := n.searched(parts)
	if err != nil {
		return 0, err
	}
	isArray := len(written.ArrayBounds) > 0
	for _, schema := range schemas {
		switch e := n.typeIn(schema.ID, name); {
		case e == nil:
		case !isArray:
			return e.id, nil
		case e.traits["typarray"].Word != 0:
			return idOf(e.traits["typarray"]), nil
		}
	}
	return 0, pgerr.New(pgerr.UndefinedObject, `type "%s%s" does not exist`,
		strings.Join(parts, "."), either(isArray, "[]", ""))
}

// NameType writes a regtype.
func (n Namer) NameType(id types.OID) string { return n.formatType(id, null) }

// SpellType returns SQL that reads back as a type, with its modifier.
func (n Namer) SpellType(t *types.Type) string {
	return n.formatType(t.DeclaredOID(), number(declaredMod(t)))
}

// formatType returns "" for an ID that is not a type's. The modifier is NULL where it is not known.
func (n Namer) formatType(id types.OID, mod types.Value) string {
	switch e := n.typeByID(id); {
	case e == nil:
		return ""
	case e.element() != 0:
		return n.formatType(e.element(), mod) + "[]"
	case e.usable == nil || !Holds(id) || (e.usable.SQLName == e.name && mod.Word <= 0 && n.HidesType(e.name)):
		return n.written(e.schema, e.name, n.isTypeVisible(e))
	case mod.Null:
		return e.usable.SQLName
	case mod.Word < 0 && e.usable.Is(types.Bpchar):
		// The bare word "character" would read back as character(1).
		return e.name
	case mod.Word < 0 && e.usable.Is(types.Bit):
		return parser.QuoteIdentifier(e.name)
	case mod.Word < 0 || e.traits["typmodout"].Word == 0:
		return e.usable.SQLName
	default:
		return e.usable.WithMod(int32(mod.Word)).Format()
	}
}

func typeCatalogs() map[string]producer {
	return map[string]producer{
		"pg_type": typeRows, "pg_enum": enumRows, "pg_collation": collationRows, "pg_range": rangeRows,
	}
}

func typeRows(in *Inspector, t *table) {
	for _, e := range t.types() {
		described := maps.Clone(e.traits).with(row{
			"oid": number(e.id), "typname": text(e.name),
			"typnamespace": number(e.schema), "typowner": number(in.ownerOf(e.id)),
			"typisdefined": yes, "typdelim": number(','), "typtypmod": number(types.NoMod),
		})
		if object := in.Catalog.Object(e.id); catalog.ClassOf(object) == privilege.Type {
			described["typacl"] = in.acl(object)
		}
		if domain, ok := in.Catalog.Object(e.id).(*catalog.Domain); ok {
			described.with(row{
				"typtypmod": number(declaredMod(domain.Value.Type)), "typdefault": in.domainDefault(t, domain),
			})
		}
		t.add(described)
	}
}
