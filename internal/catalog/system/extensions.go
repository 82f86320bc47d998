package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/parser"
	"qserver/internal/types"
)

// The IDs of the catalogs that only extensions' members are in.
const (
	castCatalog      types.OID = 2605
	opclassCatalog   types.OID = 2616
	operatorCatalog  types.OID = 2617
	opfamilyCatalog  types.OID = 2753
	extensionCatalog types.OID = 3079
)

// plpgsqlExtension is in every database, and no catalog holds it.
var plpgsqlExtension = &catalog.Extension{ID: 13668, Name: contrib.PLpgSQL, Schema: Schema.ID, Version: "1.0"}

// Extension returns a database's extension with a name, or nil.
func Extension(objects *catalog.Catalog, name string) *catalog.Extension {
	if name == plpgsqlExtension.Name {
		return plpgsqlExtension
	}
	return objects.Extension(name)
}

// HasSignature reports whether a user's function has the inputs of a function of the registry.
func HasSignature(f *catalog.Function, entry *function.Function) bool {
	return entry.Kind != function.Operator && slices.Equal(f.InputTypes(), each(entry.Args, catalog.NameType))
}

// ExtensionSchema returns the schema of an extension as SQL, or "" if the search path has it.
func (n Namer) ExtensionSchema(name string) string {
	extension := n.Catalog.Extension(name)
	if extension == nil || n.isSearched(extension.Schema) {
		return ""
	}
	return parser.QuoteIdentifier(n.SchemaName(extension.Schema))
}

func (n Namer) isSearched(schema types.OID) bool {
	return slices.ContainsFunc(n.Path, func(s *catalog.Schema) bool { return s.ID == schema })
}

func extensionCatalogs() map[string]producer {
	return map[string]producer{
		"pg_extension": extensionRows, "pg_available_extensions": availableRows,
		"pg_available_extension_versions": availableVersionRows,
		"pg_init_privs":                   initialGrantRows,
		"pg_opclass":                      operatorClassRows, "pg_opfamily": operatorFamilyRows,
	}
}

func extensionRows(in *Inspector, t *table) {
	for _, e := range append([]*catalog.Extension{plpgsqlExtension}, in.extensions()...) {
		t.add(row{
			"oid": number(e.ID), "extname": text(e.Name), "extowner": number(in.Catalog.AccessTo(e).Owner),
			"extnamespace": number(e.Schema), "extrelocatable": flag(!contrib.Named(e.Name).IsFixed),
			"extversion": text(e.Version),
		})
	}
}

// extensions returns those that have been created, oldest first.
func (n Namer) extensions() []*catalog.Extension {
	return slices.SortedFunc(slices.Values(n.Catalog.Extensions()), func(a, b *catalog.Extension) int {
		return int(a.ID) - int(b.ID)
	})
}

func (n Namer) installedVersion(name string) string {
	if extension := Extension(n.Catalog, name); extension != nil {
		return extension.Version
	}
	return ""
}

func availableRows(in *Inspector, t *table) {
	for _, d := range contrib.All {
		t.add(row{
			"name": text(d.Name), "default_version": text(d.DefaultVersion()),
			"installed_version": optional(in.installedVersion(d.Name)), "comment": text(d.Comment),
		})
	}
}

func availableVersionRows(in *Inspector, t *table) {
	for _, d := range contrib.All {
		for _, version := range d.Versions {
			t.add(row{
				"name": text(d.Name), "version": text(version), "schema": optional(d.Schema),
				"installed": flag(in.installedVersion(d.Name) == version), "relocatable": flag(!d.IsFixed),
				"superuser": yes, "trusted": flag(!d.NeedsSuperuser), "comment": text(d.Comment),
			})
		}
	}
}

// InitialGrants returns those that an extension's view starts with, which let everyone read it.
func InitialGrants() privilege.List {
	return privilege.Table.Default(catalog.FirstSuperuser).
		With(privilege.Grant{Grantee: privilege.Public, Grantor: catalog.FirstSuperuser, Held: privilege.Select})
}

// addMembersInitialGrants lets pg_dump write only the grants that have changed since CREATE EXTENSION.
func addMembersInitialGrants(in *Inspector, t *table) {
	for _, members := range in.allMembers() {
		for _, member := range members.addresses {
			if member.class == classCatalog {
				t.add(row{
					"objoid": number(member.id), "classoid": number(member.class), "privtype": number('e'),
					"initprivs": in.aclItems(InitialGrants()),
				})
			}
		}
	}
}

func operatorClassRows(in *Inspector, t *table) {
	fromFacts(in, t)
	for _, members := range in.allMembers() {
		for _, class := range members.classes {
			t.add(class)
		}
	}
}

// operatorFamilyRows gives each class of an extension a family of its own.
func operatorFamilyRows(in *Inspector, t *table) {
	fromFacts(in, t)
	for _, members := range in.allMembers() {
		for _, class := range members.classes {
			t.add(row{
				"oid": class["opcfamily"], "opfmethod": class["opcmethod"], "opfname": class["opcname"],
				"opfnamespace": class["opcnamespace"], "opfowner": class["opcowner"],
			})
		}
	}
}

// extensionDependency is that of a member on its extension, by which pg_dump knows to leave the member out.
const extensionDependency = 'e'

func (d dependencies) addExtensionMembers() {
	isWanted := func(id types.OID) bool {
		_, found := slices.BinarySearch(d.table.subjects, id)
		return found || d.table.subjects == nil
	}
	for _, members := range d.allMembers() {
		for _, member := range members.addresses {
			if isWanted(members.ID) || isWanted(member.id) {
				d.add(member, address{extensionCatalog, members.ID, 0}, extensionDependency)
			}
		}
	}
}
