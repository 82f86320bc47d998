package system

import (
	"maps"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// The functions that pg_type names for a domain.
const (
	domainInput   types.OID = 2597
	domainReceive types.OID = 2598
)

// declaredMod returns the modifier that the catalogs show. A domain keeps that of its values to itself.
func declaredMod(t *types.Type) int32 { return either(t.IsPlain(), t.Mod, types.NoMod) }

// valueTraits returns a copy of a plain type's traits.
func (n Namer) valueTraits(t *types.Type) row {
	switch {
	case Holds(t.OID):
		return maps.Clone(builtinTypes().byID[t.OID].traits)
	case t.IsArray():
		return maps.Clone(builtinTypes().byID[types.Oid.ArrayOID].traits)
	}
	return n.userTypeEntry(n.object(t.OID), t).traits
}

// becomeDomain changes an entry that has the traits of a domain's values into the domain's own.
func (e *typeEntry) becomeDomain(domain *catalog.Domain) {
	over := domain.Value.Type
	e.traits.with(row{
		"typtype": number('d'), "typispreferred": flag(false),
		"typelem": number(0), "typsubscript": number(0), "typrelid": number(0),
		"typinput": number(domainInput), "typreceive": number(domainReceive),
		"typmodin": number(0), "typmodout": number(0),
		"typcollation": number(domain.Value.EffectiveCollation().OID()),
		"typbasetype":  number(over.DeclaredOID()),
		"typndims":     flag(over.IsArray() && over.Domain == nil), "typnotnull": flag(domain.Value.NotNull),
		"typdefaultbin": when(domain.Value.Default != nil, tree(defaultTree, domain.ID, types.OID(domain.Value.ID))),
	})
}

// domainDefault returns a domain's default as SQL, or NULL.
func (in *Inspector) domainDefault(t *table, domain *catalog.Domain) types.Value {
	if domain.Value.Default == nil {
		return null
	}
	sql, _, err := in.Server.Expression(domain.Value.Default, domain.AsTable(), domain.Value, false)
	return t.text(sql, err)
}

func (d dependencies) addDomain(self address, domain *catalog.Domain) {
	d.add(self, d.addressOf(domain.Schema), normalDependency)
	d.add(self, address{typeCatalog, domain.Value.Type.DeclaredOID(), 0}, normalDependency)
	d.add(address{typeCatalog, domain.ArrayType, 0}, self, internalDependency)
	d.addText(self, domain.Value.Default)
	d.addCollation(self, domain.Value.Collation)
}

// domainOf returns the domain that a type is, or nil.
func (n Namer) domainOf(t *types.Type) *catalog.Domain {
	domain, _ := n.object(t.DeclaredOID()).(*catalog.Domain)
	return domain
}

func standardDomains(in *Inspector, t *table) {
	for domain := range subjects[*catalog.Domain](t) {
		over := domain.Value.Type
		t.add(in.named("domain", domain.Schema,
			domain.Name).with(in.standardType("udt", over.DeclaredOID())).with(measures(over)).with(row{
			"domain_default": in.domainDefault(t, domain), "dtd_identifier": text("1"),
		}))
	}
}

func standardDomainConstraints(in *Inspector, t *table) {
	for _, c := range t.constraints() {
		if c.isOfDomain() {
			t.add(in.namedConstraint(c).with(in.named("domain", c.table.Schema, c.table.Name)).with(row{
				"is_deferrable": yesOrNo(false), "initially_deferred": yesOrNo(false),
			}))
		}
	}
}

func domainTypeUsage(in *Inspector, t *table) {
	for domain := range subjects[*catalog.Domain](t) {
		over := in.typeByID(domain.Value.Type.DeclaredOID())
		t.add(in.named("domain", domain.Schema, domain.Name).with(in.named("udt", over.schema, over.name)))
	}
}

func columnDomainUsage(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		for _, column := range r.Columns {
			if domain := in.domainOf(column.Type); domain != nil {
				t.add(in.namedTable(r).with(in.named("domain", domain.Schema,
					domain.Name)).with(row{"column_name": text(column.Name)}))
			}
		}
	}
}
