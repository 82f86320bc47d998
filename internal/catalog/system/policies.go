package system

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/types"
)

const (
	policyCatalog types.OID = 3256
	usingTree               = "USING"
	withCheckTree           = "WITHCHECK"
)

func policyCatalogs() map[string]producer {
	return map[string]producer{"pg_policy": policyRows, "pg_policies": policySummaries}
}

func registerPolicies(r *function.Registry) {
	isActive := func(in *Inspector, id types.OID) types.Value {
		table := in.relation(id)
		return flag(table != nil && in.RightsOf(in.Role).IsUnderPolicies(table))
	}
	describe(r, "row_security_active", types.Bool, func(in *Inspector, args []types.Value) (types.Value, error) {
		return isActive(in, idOf(args[0])), nil
	}, types.Oid)
	describe(r, "row_security_active", types.Bool, func(in *Inspector, args []types.Value) (types.Value, error) {
		id, err := in.Context.Env.Names.FindObject(types.RegClass, args[0].Bytes)
		return isActive(in, id), err
	}, types.Text)
}

func (n Namer) policyByID(id types.OID) (*catalog.Relation, *catalog.Policy) {
	if table, ok := n.Catalog.OwnerOf(id).(*catalog.Relation); ok {
		return table, table.Security.PolicyByID(id)
	}
	return nil, nil
}

func policyRows(_ *Inspector, t *table) {
	for r := range subjects[*catalog.Relation](t) {
		for _, p := range r.Security.Policies {
			t.add(row{
				"oid": number(p.ID), "polname": text(p.Name), "polrelid": number(r.ID), "polcmd": number(p.Command),
				"polpermissive": flag(!p.Restrictive), "polroles": array(p.Roles, number),
				"polqual":      when(p.Using != nil, tree(usingTree, r.ID, p.ID)),
				"polwithcheck": when(p.Check != nil, tree(withCheckTree, r.ID, p.ID)),
			})
		}
	}
}

func policySummaries(in *Inspector, t *table) {
	for r := range subjects[*catalog.Relation](t) {
		shown := func(stored *catalog.StoredSQL) types.Value {
			sql, err := in.expressionList([]*catalog.StoredSQL{stored}, r, nil, false)
			return t.text(sql.Bytes, err)
		}
		for _, p := range r.Security.Policies {
			roles := each(p.Roles, func(id types.OID) string {
				return either(id == privilege.Public, "public", in.roleName(id))
			})
			slices.Sort(roles)
			t.add(row{
				"schemaname": in.schemaOf(r), "tablename": text(r.Name), "policyname": text(p.Name),
				"permissive": text(either(p.Restrictive, "RESTRICTIVE", "PERMISSIVE")),
				"roles":      array(slices.Compact(roles), text), "cmd": text(catalog.PolicyCommands[p.Command]),
				"qual": shown(p.Using), "with_check": shown(p.Check),
			})
		}
	}
}

func (d dependencies) addPolicies(r *catalog.Relation) {
	for _, p := range r.Security.Policies {
		self := address{policyCatalog, p.ID, 0}
		d.add(self, relationAddress(r.ID, 0), autoDependency)
		for _, id := range p.UsedColumns() {
			d.add(self, relationAddress(r.ID, id), normalDependency)
		}
		d.addText(self, p.Using)
		d.addText(self, p.Check)
	}
}
