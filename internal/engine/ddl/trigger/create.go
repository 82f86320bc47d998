package trigger

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/function/triggers"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func create(c *edit.Context, create *pg.CreateTrigStmt) (err error) {
	table, err := c.Usable(create.Relation, privilege.Trigger)
	if err != nil {
		return err
	}
	t := &catalog.Trigger{
		Name: create.Trigname, Arguments: names.Strings(create.Args), Mode: catalog.FiresAtOrigin,
		Timing: catalog.TriggerTiming(create.Timing), Events: catalog.TriggerEvent(create.Events),
		ForEachRow: create.Row,
	}
	err = cmp.Or(checkRelation(c, table, create, t), readConstraint(c, create, t), checkLevel(create, t))
	if err != nil {
		return err
	}
	for _, node := range create.TransitionRels {
		if err := readTransition(table, create, node.GetTriggerTransition(), t); err != nil {
			return err
		}
	}
	if create.WhenClause != nil {
		if t.Condition, err = c.Session.Binder().Definer().StoreTriggerCondition(create.WhenClause, table); err != nil {
			return err
		}
		if err := checkCondition(c, table, t); err != nil {
			return err
		}
	}
	if t.Function, err = findFunction(c, names.Strings(create.Funcname)); err != nil {
		return err
	}
	if t.Columns, err = readColumns(table, names.Strings(create.Columns)); err != nil {
		return err
	}
	return add(c, table.Clone(), t, create.Replace)
}

// add gives a clone of a table a trigger that has no ID yet, and then each partition its own.
func add(c *edit.Context, table *catalog.Relation, t *catalog.Trigger, replaces bool) error {
	switch old := table.Trigger(t.Name); {
	case old == nil:
		t.ID, table.Triggers = c.Store.NewOID(), append(table.Triggers, t)
	case !replaces:
		return duplicate(table, t.Name, "already exists")
	case old.Parent != 0 && t.Parent == 0:
		return duplicate(table, t.Name, "is an internal or a child trigger")
	case old.Constraint.ID != 0:
		return duplicate(table, t.Name, "is a constraint trigger")
	default:
		if old.ForEachRow && !t.ForEachRow {
			if err := dropClones(c, table, old); err != nil {
				return err
			}
		}
		t.ID = old.ID
		*old = *t
	}
	if name := t.Constraint.Name; name != "" {
		if table.HasConstraint(name) {
			return pgerr.New(pgerr.DuplicateObject, `constraint "%s" for relation "%s" already exists`, name,
				table.Name)
		}
		t.Constraint.ID = c.Store.NewOID()
	}
	if err := save(c, table); err != nil || !t.ForEachRow {
		return err
	}
	return eachPartition(c, table, func(child *catalog.Relation) error {
		if err := c.Names.Rights().Require(child, privilege.Trigger); err != nil && t.Parent == 0 {
			return err
		}
		return add(c, child, cloneFor(child, table, t), replaces)
	})
}

func requireTableOrView(table *catalog.Relation) error {
	switch {
	case table.Kind == catalog.IndexRelation || table.Kind == catalog.CompositeType:
		return table.CannotOpen()
	case table.Kind != catalog.Table && table.Kind != catalog.PartitionedTable && table.Kind != catalog.View:
		return pgerr.New(pgerr.WrongObjectType, `relation "%s" cannot have triggers`, table.Name).
			WithDetail("%s", table.Kind.Refusal())
	case system.Holds(table.ID):
		return system.Protected(table)
	}
	return nil
}

// checkRelation refuses a trigger that relations of some kind cannot have.
func checkRelation(c *edit.Context, table *catalog.Relation, create *pg.CreateTrigStmt, t *catalog.Trigger) error {
	isView := table.Kind == catalog.View
	refuse := func(detail string) error {
		return pgerr.New(pgerr.WrongObjectType, `"%s" is a %s`, table.Name, table.Kind).WithDetail("%s", detail)
	}
	switch err := requireTableOrView(table); {
	case err != nil:
		return err
	case c.Names.Catalog.IsTemporary(table) && table.Schema != c.Names.OwnSchema():
		return pgerr.New(pgerr.FeatureNotSupported, "cannot alter temporary tables of other sessions")
	case !isView && t.Timing == catalog.InsteadOf:
		return refuse("Tables cannot have INSTEAD OF triggers.")
	case table.ShowsPartitions() && t.ForEachRow && len(create.TransitionRels) > 0:
		return pgerr.New(pgerr.FeatureNotSupported, `"%s" is a partitioned table`, table.Name).
			WithDetail("ROW triggers with transition tables are not supported on partitioned tables.")
	case isView && t.Timing != catalog.InsteadOf && t.ForEachRow:
		return refuse("Views cannot have row-level BEFORE or AFTER triggers.")
	case isView && t.Events&catalog.OnTruncate != 0:
		return refuse("Views cannot have TRUNCATE triggers.")
	}
	return nil
}

func readConstraint(c *edit.Context, create *pg.CreateTrigStmt, t *catalog.Trigger) error {
	if !create.Isconstraint {
		return nil
	}
	t.Constraint = catalog.TriggerConstraint{
		Name: t.Name, Deferral: catalog.Deferral{Deferrable: create.Deferrable, InitiallyDeferred: create.Initdeferred},
	}
	if create.Constrrel == nil {
		return nil
	}
	from, err := c.Usable(create.Constrrel, privilege.Trigger)
	if err == nil {
		t.Constraint.From = from.ID
	}
	return err
}

func unsupported(message string) *pgerr.Error {
	return pgerr.New(pgerr.FeatureNotSupported, "%s", message)
}

func invalid(message string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidObjectDefinition, "%s", message)
}

func checkLevel(create *pg.CreateTrigStmt, t *catalog.Trigger) error {
	switch {
	case t.ForEachRow && t.Events&catalog.OnTruncate != 0:
		return unsupported("TRUNCATE FOR EACH ROW triggers are not supported")
	case t.Timing != catalog.InsteadOf:
	case !t.ForEachRow:
		return unsupported("INSTEAD OF triggers must be FOR EACH ROW")
	case create.WhenClause != nil:
		return unsupported("INSTEAD OF triggers cannot have WHEN conditions")
	case len(create.Columns) > 0:
		return unsupported("INSTEAD OF triggers cannot have column lists")
	}
	return nil
}

func readTransition(
	table *catalog.Relation, create *pg.CreateTrigStmt, transition *pg.TriggerTransition, t *catalog.Trigger,
) error {
	name, clause, barred, allowed := &t.OldTable, "OLD TABLE", catalog.OnInsert, "a DELETE or UPDATE"
	if transition.IsNew {
		name, clause, barred, allowed = &t.NewTable, "NEW TABLE", catalog.OnDelete, "an INSERT or UPDATE"
	}
	switch {
	case !transition.IsTable:
		return unsupported("ROW variable naming in the REFERENCING clause is not supported").
			WithHint("Use OLD TABLE or NEW TABLE for naming transition tables.")
	case table.Kind == catalog.View:
		return pgerr.New(pgerr.WrongObjectType, `"%s" is a view`, table.Name).
			WithDetail("Triggers on views cannot have transition tables.")
	case t.ForEachRow && table.Bound != nil:
		return unsupported("ROW triggers with transition tables are not supported on partitions")
	case t.Timing != catalog.After:
		return invalid("transition table name can only be specified for an AFTER trigger")
	case t.Events&catalog.OnTruncate != 0:
		return unsupported("TRUNCATE triggers with transition tables are not supported")
	case len(t.Events.Each()) > 1:
		return unsupported("transition tables cannot be specified for triggers with more than one event")
	case len(create.Columns) > 0:
		return unsupported("transition tables cannot be specified for triggers with column lists")
	case t.Events == barred:
		return invalid(clause + " can only be specified for " + allowed + " trigger")
	case *name != "":
		return invalid(clause + " cannot be specified multiple times")
	}
	if *name = transition.Name; t.OldTable == t.NewTable {
		return invalid("OLD TABLE name and NEW TABLE name cannot be the same")
	}
	return nil
}

// checkCondition refuses a WHEN that reads what the trigger does not have. It has been bound, so each name in it is of
// OLD or NEW.
func checkCondition(c *edit.Context, table *catalog.Relation, t *catalog.Trigger) (err error) {
	c.Parsed.Walk(func(message proto.Message) {
		ref, isRef := message.(*pg.ColumnRef)
		if !isRef || err != nil {
			return
		}
		if refusal := checkReference(table, t, ref.Fields); refusal != nil {
			err = refusal.At(ref.Location)
		}
	})
	return err
}

func checkReference(table *catalog.Relation, t *catalog.Trigger, fields []*pg.Node) *pgerr.Error {
	const readsGenerated = "BEFORE trigger's WHEN condition cannot reference NEW generated columns"
	isOld := fields[0].GetString_().GetSval() == "old"
	name := fields[len(fields)-1].GetString_().GetSval()
	column := table.Column(name)
	isGenerated := func(c *catalog.Column) bool { return c.Generated != nil }
	switch {
	case !t.ForEachRow:
		return invalid("statement trigger's WHEN condition cannot reference column values")
	case isOld && t.Events&catalog.OnInsert != 0:
		return invalid("INSERT trigger's WHEN condition cannot reference OLD values")
	case !isOld && t.Events&catalog.OnDelete != 0:
		return invalid("DELETE trigger's WHEN condition cannot reference NEW values")
	case isOld || t.Timing != catalog.Before:
	case name == catalog.TableOID.Name:
		return unsupported("BEFORE trigger's WHEN condition cannot reference NEW system columns")
	case column != nil && column.Generated != nil:
		return invalid(readsGenerated).WithDetail(`Column "%s" is a generated column.`, column.Name)
	case column == nil && slices.ContainsFunc(table.Columns, isGenerated):
		return invalid(readsGenerated).
			WithDetail("A whole-row reference is used and the table contains generated columns.")
	}
	return nil
}

func findFunction(c *edit.Context, parts []string) (types.OID, error) {
	written, name, schema := strings.Join(parts, "."), parts[len(parts)-1], ""
	if len(parts) > 1 {
		schema = parts[len(parts)-2]
		if err := c.Names.CheckSchema(schema); err != nil {
			return 0, err
		}
	}
	searchesSystem := schema == "" || schema == system.Schema.Name
	if builtin := triggers.Named(name); builtin != nil && searchesSystem {
		return builtin.ID, nil
	}
	wrongType := pgerr.New(pgerr.InvalidObjectDefinition, "function %s must return type trigger", written)
	for _, f := range c.Names.FunctionsNamed(schema, name) {
		switch {
		case len(f.Inputs) > 0 || f.IsProcedure:
		case !f.IsTrigger():
			return 0, wrongType
		default:
			return f.ID, c.Names.Rights().Require(f, privilege.Execute)
		}
	}
	for _, f := range system.Functions().Functions(name) {
		if searchesSystem && len(f.Args) == 0 {
			return 0, wrongType
		}
	}
	return 0, pgerr.New(pgerr.UndefinedFunction, "function %s() does not exist", written)
}

func readColumns(table *catalog.Relation, listed []string) (ids []catalog.ColumnID, _ error) {
	for _, name := range listed {
		column, err := table.ExistingColumn(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(ids, column.ID) {
			return nil, pgerr.New(pgerr.DuplicateColumn, `column "%s" specified more than once`, name)
		}
		ids = append(ids, column.ID)
	}
	return ids, nil
}
