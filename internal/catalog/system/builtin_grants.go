package system

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Languages, and the functions of the registry, are in no catalog. Their grants are kept under a catalog.Builtin.

// Language returns the language with a name, or nil.
func Language(name string) catalog.Object {
	for language, id := range languageIDs {
		if language.String() == name {
			return &catalog.Builtin{ID: id, Name: name, Class: privilege.Language}
		}
	}
	return nil
}

func languageRows(in *Inspector, t *table) {
	for _, recorded := range recordedRows("pg_language") {
		t.add(row{}.with(recorded).with(row{"lanacl": in.acl(Language(recorded["lanname"].Bytes))}))
	}
}

func findLanguage(_ *Inspector, name string) (types.OID, error) {
	if language := Language(name); language != nil {
		return language.Identity().ID, nil
	}
	return 0, pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, name)
}

// hasLastingID is false for the functions that PostgreSQL lacks, whose IDs may change from one release to the next.
func (r *routine) hasLastingID() bool { return r.id < firstUnrecordedOID || !Holds(r.id) }

func (n Namer) asBuiltin(r *routine) *catalog.Builtin {
	builtin := &catalog.Builtin{
		ID: r.id, Name: r.name, Class: privilege.Function, IsProcedure: r.entry.Kind == function.Procedure,
	}
	if !Holds(r.id) {
		members := n.allMembers()
		builtin.Extension = members[slices.IndexFunc(members, func(m *extensionMembers) bool {
			return slices.Contains(m.functions, r)
		})].ID
	}
	return builtin
}

// secured returns what a routine's grants are kept under.
func (n Namer) secured(r *routine) catalog.Object {
	if r.declared != nil {
		return r.declared
	}
	return &catalog.Builtin{ID: r.id, Name: r.name, Class: privilege.Function}
}

// Builtin returns what the grants on an entry of the registry are kept under, or nil if it can have none.
func (n Namer) Builtin(entry *function.Function) catalog.Object {
	candidates := builtinRoutines().byName[entry.Name]
	if entry.Extension != "" {
		candidates = n.extensionRoutines(func(r *routine) bool { return r.name == entry.Name })
	}
	if i := slices.IndexFunc(candidates, func(r *routine) bool { return r.entry == entry }); i >= 0 {
		return n.secured(candidates[i])
	}
	return nil
}

// FindBuiltin returns the function of the registry that has a name and some arguments, or any if anyArgs, or else nil.
func (n Namer) FindBuiltin(name []string, args []types.OID, anyArgs bool) (*catalog.Builtin, error) {
	found, err := n.routinesIn(strings.Join(each(name, parser.QuoteIdentifier), "."))
	found = lists.Filter(found, func(r *routine) bool {
		return r.declared == nil && (anyArgs || slices.Equal(r.args, args))
	})
	switch {
	case len(found) == 0:
		return nil, err
	case len(found) > 1:
		return nil, pgerr.New(pgerr.AmbiguousFunction, `function name "%s" is not unique`, strings.Join(name, ".")).
			WithHint("Specify the argument list to select the function unambiguously.")
	case !found[0].hasLastingID():
		return nil, pgerr.Unsupported("GRANT or REVOKE on function %s", found[0].name)
	}
	return n.asBuiltin(found[0]), nil
}

// ExtensionRoutinesIn returns the functions that extensions have put in a schema.
func (n Namer) ExtensionRoutinesIn(schema types.OID) []*catalog.Builtin {
	return each(n.extensionRoutines(func(r *routine) bool { return r.schema == schema }), n.asBuiltin)
}

// securedByID returns the object, language or function with an ID, or nil.
func (n Namer) securedByID(id types.OID, class privilege.Class) catalog.Object {
	switch class {
	case privilege.Function:
		if r := n.routineByID(id); r != nil {
			return n.secured(r)
		}
	case privilege.Language:
		for language, own := range languageIDs {
			if own == id {
				return Language(language.String())
			}
		}
	case privilege.Type:
		// An array has its element's privileges, and the types that no user has defined are open to all.
		if t := n.Type(id); t != nil && catalog.ClassOf(n.object(catalog.Definer(t))) == privilege.Type {
			return n.object(catalog.Definer(t))
		} else if n.typeByID(id) != nil {
			return &catalog.Builtin{ID: 0, Class: privilege.Type}
		}
	default:
		if object := n.Catalog.Object(id); object != nil {
			return object
		}
		return n.object(id)
	}
	return nil
}

func grantViews() map[string]producer {
	return map[string]producer{
		"pg_language": languageRows, "routine_privileges": routineGrants, "role_routine_grants": routineGrants,
		"udt_privileges": typeGrants, "role_udt_grants": typeGrants,
		"usage_privileges": usageGrants, "role_usage_grants": usageGrants,
	}
}

// addGrants adds the grants of some privileges on an object.
func (t *table) addGrants(object catalog.Object, privileges privilege.Set, names row) {
	access := t.in.Catalog.AccessTo(object)
	for _, grant := range t.grantRows(access.Owner, access.InForce(), privileges) {
		t.add(grant.with(names))
	}
}

func routineGrants(in *Inspector, t *table) {
	for _, r := range t.routines() {
		t.addGrants(in.secured(r), privilege.Execute, in.specificName(r).with(in.named("routine", r.schema, r.name)))
	}
}

func typeGrants(in *Inspector, t *table) {
	for _, r := range t.relations(catalog.CompositeType, catalog.Table, catalog.PartitionedTable, catalog.View) {
		var object catalog.Object = r
		if r.Kind != catalog.CompositeType {
			object = &catalog.Builtin{Class: privilege.Type}
		}
		access, owner := in.Catalog.AccessTo(object), in.ownerOf(r.ID)
		for _, grant := range t.grantRows(owner, access.InForce().Transferred(access.Owner, owner), privilege.Usage) {
			t.add(grant.with(in.named("udt", r.Schema, r.Name)).with(row{"privilege_type": text("TYPE USAGE")}))
		}
	}
}

func usageGrants(in *Inspector, t *table) {
	for d := range subjects[*catalog.Domain](t) {
		t.addGrants(d, privilege.Usage, in.named("object", d.Schema, d.Name).with(row{"object_type": text("DOMAIN")}))
	}
	for s := range subjects[*catalog.Sequence](t) {
		t.addGrants(s, privilege.Usage, in.named("object", s.Schema, s.Name).with(row{"object_type": text("SEQUENCE")}))
	}
}
