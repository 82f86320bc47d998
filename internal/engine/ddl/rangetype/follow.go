package rangetype

import (
	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Follow gives the new definition of a type to what holds a copy of it: its partner, and the ranges over it.
// Putting those passes the change on, and it ends at one that had it already.
func Follow(c *edit.Context, before, after *types.Type) error {
	if changed, ok := c.Names.Catalog.Object(after.DeclaredOID()).(*catalog.Range); ok {
		partner := *c.Names.Catalog.Object(changed.Partner.OID).(*catalog.Range)
		partner.Partner, partner.Bound = changed.Naming, changed.Bound
		if err := c.Put(&partner); err != nil {
			return err
		}
	}
	for _, dependent := range c.Names.Catalog.Dependents(after.DeclaredOID()) {
		over, ok := c.Names.Catalog.Object(dependent.Identity().ID).(*catalog.Range)
		if !ok || over.IsMultirange || catalog.Definer(over.Bound.Type) != after.DeclaredOID() {
			continue
		}
		if !before.Equal(after) {
			return pgerr.New(pgerr.FeatureNotSupported,
				`cannot alter type "%s" because range type "%s" uses it`, after.Name, over.Name)
		}
		refreshed, bound := *over, *over.Bound
		bound.Type, refreshed.Bound = c.Names.Catalog.Refreshed(bound.Type), &bound
		if err := c.Put(&refreshed); err != nil {
			return err
		}
	}
	return nil
}
