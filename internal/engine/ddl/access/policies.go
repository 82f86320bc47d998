package access

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// CheckRollups fails if a table's policies would apply to the owner of a roll-up over it. A policy may read the
// settings, the clock or other tables, and no stored bucket can follow those.
func CheckRollups(scope *names.Scope, table *catalog.Relation) error {
	if table.Security.Enabled && table.HoldsFrozenBuckets() {
		return pgerr.Unsupported("row-level security on the frozen buckets of a roll-up")
	}
	for _, view := range scope.Catalog.RollupsOver(table) {
		if err := CheckRollup(scope, view, table); err != nil {
			return err
		}
	}
	return nil
}

// CheckRollup is CheckRollups for one of them.
func CheckRollup(scope *names.Scope, view, source *catalog.Relation) error {
	owner := scope.RightsOf(scope.Catalog.AccessTo(view).Owner)
	if !owner.IsUnderPolicies(source) {
		return nil
	}
	return pgerr.New(pgerr.FeatureNotSupported,
		`row-level security of table "%s" would apply to the owner of roll-up "%s"`, source.Name, view.Name).
		WithDetail("A roll-up sums up all the rows of its table.").
		WithHint("Give the roll-up to a role that has BYPASSRLS, or use a view.")
}

// checkNewOwner fails if an object's change of owner has put a roll-up under row security.
func (c *Context) checkNewOwner(object catalog.Object) error {
	switch relation, _ := object.(*catalog.Relation); {
	case relation == nil:
		return nil
	case relation.Rollup != nil:
		return CheckRollup(c.Names, relation, c.Names.Catalog.RelationByID(relation.Rollup.Source))
	default:
		return CheckRollups(c.Names, relation)
	}
}

// leavePolicies takes some roles out of a table's policies, and returns those that would be left with none.
func (c *Context) leavePolicies(table *catalog.Relation, roles []types.OID) (emptied []depend.Part, _ error) {
	security := table.Security
	for _, p := range table.Security.Policies {
		kept := *p
		kept.Roles = lists.Without(p.Roles, func(id types.OID) bool { return slices.Contains(roles, id) })
		if len(kept.Roles) == 0 {
			emptied = append(emptied, depend.Part{Object: table.ID, Constraint: p.ID})
		} else if len(kept.Roles) < len(p.Roles) {
			security = security.With(&kept)
		}
	}
	if security.Same(table.Security) {
		return emptied, nil
	}
	table = table.Clone()
	table.Security = security
	return emptied, c.Editor.Write(table)
}
