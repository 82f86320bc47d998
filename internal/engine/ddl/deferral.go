package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
)

func deferralOf(declared *pg.Constraint) catalog.Deferral {
	return catalog.Deferral{Deferrable: declared.Deferrable, InitiallyDeferred: declared.Initdeferred}
}

// actsLike reports whether two keys on the same columns would refuse the same rows at the same time.
func actsLike(a, b *catalog.Key) bool {
	return a.NullsNotDistinct == b.NullsNotDistinct && a.Deferral == b.Deferral &&
		slices.Equal(a.Operators, b.Operators)
}

func deferrableReferenced(kind string, parent *catalog.Relation) error {
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
		`cannot use a deferrable %s for referenced table "%s"`, kind, parent.Name)
}

func isReferenced(objects *catalog.Catalog, table *catalog.Relation, key *catalog.Key) bool {
	for _, foreign := range objects.Referrers(table.ID) {
		if foreign.Key == key.ID {
			return true
		}
	}
	return false
}

// alterConstraint changes when a foreign key is checked.
func alterConstraint(c *Context, table *catalog.Relation, command *pg.AlterTableCmd) error {
	declared := command.Def.GetConstraint()
	i := slices.IndexFunc(table.ForeignKeys, func(key *catalog.ForeignKey) bool { return key.Name == declared.Conname })
	switch {
	case !table.HasConstraint(declared.Conname):
		return missingConstraint(table, declared.Conname)
	case i < 0:
		return pgerr.New(pgerr.WrongObjectType,
			`constraint "%s" of relation "%s" is not a foreign key constraint`, declared.Conname, table.Name)
	case table.ForeignKeys[i].Parent != 0:
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`cannot alter constraint "%s" on relation "%s"`, declared.Conname, table.Name).
			WithHint("You may alter the constraint it derives from instead.")
	}
	if err := redefer(c, table, table.ForeignKeys[i], declared); err != nil {
		return err
	}
	// A new version of the referenced table makes its writers wait, and then see the change.
	return c.saveFamily(c.relation(table.ForeignKeys[i].Table))
}

func redefer(c *Context, table *catalog.Relation, key *catalog.ForeignKey, declared *pg.Constraint) error {
	key.Deferrable, key.InitiallyDeferred = declared.Deferrable, declared.Initdeferred
	if err := c.save(table); err != nil {
		return err
	}
	return c.eachPartition(table, func(child *catalog.Relation) error {
		i := slices.IndexFunc(child.ForeignKeys, func(own *catalog.ForeignKey) bool { return own.Parent == key.ID })
		if i < 0 {
			return nil
		}
		return redefer(c, child, child.ForeignKeys[i], declared)
	})
}
