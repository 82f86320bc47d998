package system

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/charset"
	"qserver/internal/types/locale"
)

const collationCatalog types.OID = 3456

// collations returns those of pg_catalog and those of users.
func (n Namer) collations() (all []*catalog.Collation) {
	for _, each := range locale.Installed() {
		all = append(all,
			&catalog.Collation{ID: types.OID(each.ID), Schema: Schema.ID, Name: each.Name, Locale: each.Locale})
	}
	for each := range catalog.All[*catalog.Collation](n.Catalog) {
		all = append(all, each)
	}
	return all
}

// providerOf returns PostgreSQL's letter for a locale's provider.
func providerOf(l locale.Locale) byte {
	switch {
	case l.ICU != "":
		return 'i'
	case l.Builtin != "":
		return 'b'
	}
	return 'c'
}

func collationRows(in *Inspector, t *table) {
	const anyEncoding = -1
	for _, c := range in.collations() {
		l, owner, encoding := c.Locale, catalog.FirstSuperuser, anyEncoding
		if !Holds(c.ID) {
			owner = in.Catalog.AccessTo(c).Owner
		}
		// Both the name ucs_basic and any locale but C are for one encoding.
		isForAny := l.ICU != "" || (l.Builtin == "" && types.CtypeOf(l) == types.ASCIICtype && !l.IsLinguistic()) ||
			(l.Builtin == "C" && !Holds(c.ID)) || l == locale.Locale{}
		if !isForAny {
			encoding = int(charset.UTF8.Number())
		}
		t.add(row{
			"oid": number(c.ID), "collname": text(c.Name), "collnamespace": number(c.Schema),
			"collowner": number(owner), "collprovider": number(either(l == locale.Locale{}, 'd', providerOf(l))),
			"collisdeterministic": yes, "collencoding": number(encoding),
			"collcollate": optional(l.Collate), "collctype": optional(l.CType),
			"colllocale": optional(l.ICU + l.Builtin),
		})
	}
}

func standardCollations(in *Inspector, t *table) {
	for _, c := range in.collations() {
		t.add(in.named("collation", c.Schema, c.Name).with(row{"pad_attribute": text("NO PAD")}))
	}
}

// collationName returns the schema and the name of a collation.
func (n Namer) collationName(collation types.Collation) catalog.Name {
	if own, ok := n.object(collation.UserID()).(*catalog.Collation); ok {
		return own.Identity().Name
	}
	return catalog.Name{Space: catalog.CollationNames, Parent: Schema.ID, Text: string(collation)}
}

func (n Namer) isCollationVisible(name catalog.Name) bool {
	hiding := locale.Named(name.Text)
	return name.Parent == Schema.ID || (n.isVisible(name) && (hiding == nil || !hiding.IsInstalled()))
}

// SpellCollation returns a collation's name as SQL, with its schema only if the search path would not find it.
func (n Namer) SpellCollation(collation types.Collation) string {
	name := n.collationName(collation)
	return n.written(name.Parent, name.Text, n.isCollationVisible(name))
}

// collateClause returns "" for no collation.
func (n Namer) collateClause(collation types.Collation) string {
	if collation == "" {
		return ""
	}
	return " COLLATE " + n.SpellCollation(collation)
}

func collationIsVisible(in *Inspector, id types.OID) types.Value {
	if own, ok := in.object(id).(*catalog.Collation); ok {
		return flag(in.isCollationVisible(own.Identity().Name))
	}
	return when(Holds(id), yes)
}

func registerCollationFor(r *function.Registry) {
	r.Func("pg_collation_for", types.Text, function.PerRow(collationFor), types.Any).
		Stable().OnNulls().Collates = function.ShowsCollation
}

func collationFor(call *function.Call, _ []types.Value) (types.Value, error) {
	switch t := call.Args[0]; {
	case t.Collation() == "" && !t.Is(types.Unknown):
		return null, pgerr.New(pgerr.DatatypeMismatch, "collations are not supported by type %s", t)
	case call.Collation == "":
		return null, nil
	}
	return text(inspector(call).SpellCollation(call.Collation)), nil
}

func (d dependencies) addCollation(from address, collation types.Collation) {
	d.add(from, address{collationCatalog, collation.UserID(), 0}, normalDependency)
}
