package system

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/types"
)

// extensionMembers is what the catalogs show of one extension in one database.
type extensionMembers struct {
	*catalog.Extension
	functions, operators []*routine
	// casts and classes are rows of pg_cast and pg_opclass.
	casts, classes []row
	// addresses has all the members, the stored ones too.
	addresses []address
}

type extensionMembersKey struct{}

// allMembers returns the same routines each time, so that they can be compared by identity.
func (n Namer) allMembers() []*extensionMembers {
	extensions := n.extensions()
	if len(extensions) == 0 {
		return nil
	}
	return catalog.Derived(n.Catalog, extensionMembersKey{}, func() []*extensionMembers {
		taken := memberIDs{}
		return each(extensions, func(e *catalog.Extension) *extensionMembers { return n.membersOf(e, taken) })
	})
}

// memberIDs gives IDs to the members that are not stored. Each is a hash of the member's name, above the IDs of
// extensions' types, so it is the same in every database and release unless two collide.
type memberIDs map[types.OID]bool

func (taken memberIDs) of(name string) types.OID {
	const first, count = 0x6100_0000, 1 << 28
	id := first + types.OID(xxh3.HashString(name)%count)
	for taken[id] {
		id++
	}
	taken[id] = true
	return id
}

func (n Namer) membersOf(extension *catalog.Extension, taken memberIDs) *extensionMembers {
	m := &extensionMembers{Extension: extension}
	add := func(class types.OID, name string) types.OID {
		id := taken.of(fmt.Sprint(extension.Name, class, name))
		m.addresses = append(m.addresses, address{class, id, 0})
		return id
	}
	for _, id := range extension.Members {
		array := catalog.TypeOf(n.object(id)).ArrayOID
		m.addresses = append(m.addresses, address{typeCatalog, id, 0}, address{typeCatalog, array, 0})
		if relation := n.relation(id); relation != nil && relation.Kind == catalog.View {
			m.addresses = append(m.addresses, relationAddress(id, 0))
		}
	}
	for _, f := range Functions().Members(extension.Name) {
		r := newRoutine(f)
		r.schema = extension.Schema
		if f.Kind == function.Operator {
			r.id, m.operators = add(operatorCatalog, fmt.Sprint(r.name, r.args)), append(m.operators, r)
		} else {
			r.id, m.functions = add(functionCatalog, fmt.Sprint(r.name, r.args)), append(m.functions, r)
		}
	}
	definition := contrib.Named(extension.Name)
	for _, t := range definition.Types {
		for _, r := range codecRoutines(t) {
			if m.function(r.name, r.args) == nil {
				r.schema, r.id = extension.Schema, add(functionCatalog, r.name)
				m.functions = append(m.functions, r)
			}
		}
	}
	for _, cast := range Functions().Casts() {
		if f := cast.Function; f.Extension == extension.Name {
			m.casts = append(m.casts, m.castRow(cast, add(castCatalog, fmt.Sprint(f.Args[0].OID, f.Result.OID))))
		}
	}
	for _, class := range definition.OperatorClasses {
		if input := ClassInput(class); input != nil {
			m.classes = append(m.classes, row{
				"oid": number(add(opclassCatalog, class.Method+class.Name)), "opcname": text(class.Name),
				"opcfamily": number(add(opfamilyCatalog, class.Method+class.Name)),
				"opcmethod": number(methodNamed(class.Method)), "opcnamespace": number(extension.Schema),
				"opcowner": number(catalog.FirstSuperuser), "opcintype": number(input.OID),
				"opcdefault": flag(class.IsDefault),
			})
		}
	}
	return m
}

// ClassInput returns the type that an extension's operator class takes, or nil if qserver lacks it.
func ClassInput(class contrib.OperatorClass) *types.Type {
	for _, definition := range contrib.All {
		if i := slices.IndexFunc(definition.Types, func(t *types.Type) bool { return t.Name == class.Input }); i >= 0 {
			return definition.Types[i]
		}
	}
	return types.ByName(class.Input)
}

func (m *extensionMembers) function(name string, args []types.OID) *routine {
	for _, r := range m.functions {
		if r.name == name && slices.Equal(r.args, args) {
			return r
		}
	}
	return nil
}

// implementing returns the ID of the function that is another name for an operator or a cast, or 0.
func (m *extensionMembers) implementing(entry *function.Function) types.OID {
	for _, r := range m.functions {
		if r.entry.AliasOf == entry {
			return r.id
		}
	}
	return 0
}

func (m *extensionMembers) castRow(cast *function.Cast, id types.OID) row {
	f := cast.Function
	return row{
		"oid": number(id), "castsource": number(f.Args[0].OID), "casttarget": number(f.Result.OID),
		"castfunc": number(m.implementing(f)), "castcontext": number("iae"[cast.Coercion]),
		"castmethod": number(either(m.implementing(f) == 0, 'b', 'f')),
	}
}

// codecColumns are pg_type's columns for the functions of codecRoutines.
var codecColumns = []string{"typinput", "typoutput", "typreceive", "typsend"}

// codecRoutines returns the functions that read and write an extension's type. They are only listed: some drivers
// choose a codec by their names.
func codecRoutines(t *types.Type) []*routine {
	const internalType types.OID = 2281
	prefix := t.Name + either(t.Is(types.Citext), "", "_")
	listed := func(suffix string, arg, result types.OID) *routine {
		return &routine{name: prefix + suffix, args: []types.OID{arg}, result: result, entry: &function.Function{}}
	}
	return []*routine{
		listed("in", cstringType, t.OID), listed("out", t.OID, cstringType),
		listed("recv", internalType, t.OID), listed("send", t.OID, types.Bytea.OID),
	}
}

func (n Namer) extensionTypeEntry(object *catalog.ExtensionType, t *types.Type) *typeEntry {
	traits := maps.Clone(builtinTypes().byID[types.Text.OID].traits).with(row{
		"typcategory": number(t.Category), "typispreferred": flag(false), "typarray": number(t.ArrayOID),
		"typcollation": number(t.Collation().OID()),
	})
	for _, m := range n.allMembers() {
		for i, r := range codecRoutines(t) {
			if listed := m.function(r.name, r.args); listed != nil {
				traits[codecColumns[i]] = number(listed.id)
			}
		}
	}
	return &typeEntry{id: t.OID, schema: object.Schema, name: t.Name, usable: t, traits: traits}
}

// extensionRoutines returns those of the functions of the database's extensions that pass a test.
func (n Namer) extensionRoutines(isWanted func(*routine) bool) (found []*routine) {
	for _, m := range n.allMembers() {
		for _, r := range m.functions {
			if isWanted(r) {
				found = append(found, r)
			}
		}
	}
	return found
}

func addExtensionOperators(in *Inspector, t *table) {
	for _, m := range in.allMembers() {
		for _, r := range m.operators {
			t.add(r.operatorRow(in).with(row{"oprcode": number(m.implementing(r.entry))}))
		}
	}
}

// isMemberVisible answers pg_operator_is_visible and its like, where no two members hide each other.
func isMemberVisible(in *Inspector, id types.OID) types.Value {
	for _, m := range in.allMembers() {
		if slices.ContainsFunc(m.addresses, func(a address) bool { return a.id == id }) {
			return flag(in.isSearched(m.Schema))
		}
	}
	return when(Holds(id), yes)
}
