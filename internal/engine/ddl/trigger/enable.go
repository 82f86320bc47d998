package trigger

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
)

// Switch is one of the ENABLE and DISABLE actions of ALTER TABLE.
type Switch struct {
	// Words are those that messages call it by.
	Words string
	mode  catalog.TriggerMode
	// withConstraints is set for ALL, which also switches the triggers by which PostgreSQL enforces constraints.
	withConstraints bool
}

// Switches has each of them.
var Switches = map[pg.AlterTableType]Switch{
	pg.AlterTableType_AT_EnableTrig:        {"ENABLE TRIGGER", catalog.FiresAtOrigin, false},
	pg.AlterTableType_AT_EnableAlwaysTrig:  {"ENABLE ALWAYS TRIGGER", catalog.FiresAlways, false},
	pg.AlterTableType_AT_EnableReplicaTrig: {"ENABLE REPLICA TRIGGER", catalog.FiresAtReplica, false},
	pg.AlterTableType_AT_DisableTrig:       {"DISABLE TRIGGER", catalog.FiresNever, false},
	pg.AlterTableType_AT_EnableTrigUser:    {"ENABLE TRIGGER USER", catalog.FiresAtOrigin, false},
	pg.AlterTableType_AT_DisableTrigUser:   {"DISABLE TRIGGER USER", catalog.FiresNever, false},
	pg.AlterTableType_AT_EnableTrigAll:     {"ENABLE TRIGGER ALL", catalog.FiresAtOrigin, true},
	pg.AlterTableType_AT_DisableTrigAll:    {"DISABLE TRIGGER ALL", catalog.FiresNever, true},
}

// Run switches the trigger with a name or, given none, all those of a clone of a table. recurses is false under ONLY.
func (s Switch) Run(c *edit.Context, table *catalog.Relation, name string, recurses bool) error {
	chosen := table.Triggers
	if name != "" {
		if chosen = []*catalog.Trigger{table.Trigger(name)}; chosen[0] == nil {
			return missing(table, name)
		}
	}
	return s.apply(c, table, chosen, recurses)
}

func (s Switch) apply(c *edit.Context, table *catalog.Relation, chosen []*catalog.Trigger, recurses bool) error {
	for _, t := range chosen {
		t.Mode = s.mode
	}
	if s.withConstraints {
		if err := s.applyToConstraints(c, table); err != nil {
			return err
		}
	}
	if err := save(c, table); err != nil || !recurses {
		return err
	}
	for _, child := range c.Names.Catalog.Partitions(table.ID) {
		child = child.Clone()
		clones := slices.DeleteFunc(slices.Clone(child.Triggers), func(own *catalog.Trigger) bool {
			return !slices.ContainsFunc(chosen, func(t *catalog.Trigger) bool { return t.ID == own.Parent })
		})
		if err := s.apply(c, child, clones, true); err != nil {
			return err
		}
	}
	return nil
}

func (s Switch) applyToConstraints(c *edit.Context, table *catalog.Relation) error {
	if name := systemTrigger(c.Names.Catalog, table); name != "" && !c.Names.Rights().Superuser {
		return pgerr.New(pgerr.InsufficientPrivilege, `permission denied: "%s" is a system trigger`, name)
	}
	if table.DisabledBelow = 0; s.mode == catalog.FiresNever {
		table.DisabledBelow = c.Store.NewOID()
	}
	return nil
}

// systemTrigger returns the beginning of the name of a trigger that PostgreSQL would have on a table, or "".
func systemTrigger(objects *catalog.Catalog, table *catalog.Relation) string {
	for range objects.Referrers(table.ID) {
		return "RI_ConstraintTrigger_a"
	}
	switch {
	case len(table.ForeignKeys) > 0:
		return "RI_ConstraintTrigger_c"
	case slices.ContainsFunc(table.Keys, func(key *catalog.Key) bool { return key.Deferrable }):
		return "Unique_ConstraintTrigger"
	}
	return ""
}
