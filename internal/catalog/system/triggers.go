package system

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/function/triggers"
	"qserver/internal/parser"
	"qserver/internal/types"
)

const (
	triggerCatalog types.OID = 2620
	triggerTree              = "WHEN"
	// rowLevel is the bit of pg_trigger.tgtype for FOR EACH ROW.
	rowLevel = 1
)

func triggerCatalogs() map[string]producer {
	return map[string]producer{
		"pg_trigger": triggerRows, "triggers": standardTriggers, "triggered_update_columns": triggeredColumns,
	}
}

func registerTriggers(r *function.Registry) {
	triggers.Register(r)
	depth := func(call *function.Call, _ []types.Value) (types.Value, error) {
		return number(call.Session.(Host).TriggerDepth()), nil
	}
	r.Func("pg_trigger_depth", types.Int4, function.PerRow(depth)).Stable()
}

func (n Namer) triggerByID(id types.OID) (*catalog.Relation, *catalog.Trigger) {
	if table, ok := n.Catalog.OwnerOf(id).(*catalog.Relation); ok {
		return table, table.TriggerByID(id)
	}
	return nil, nil
}

func triggerRows(_ *Inspector, t *table) {
	for r := range subjects[*catalog.Relation](t) {
		for _, each := range r.Triggers {
			var arguments string
			for _, argument := range each.Arguments {
				arguments += argument + "\x00"
			}
			kind := uint8(each.Timing) | uint8(each.Events) | either[uint8](each.ForEachRow, rowLevel, 0)
			t.add(row{
				"oid": number(each.ID), "tgrelid": number(r.ID), "tgparentid": number(each.Parent),
				"tgname": text(each.Name), "tgfoid": number(each.Function), "tgenabled": number(each.Mode),
				"tgtype": number(kind), "tgattr": intVector(each.Columns),
				"tgconstrrelid": number(each.Constraint.From), "tgconstraint": number(each.Constraint.ID),
				"tgdeferrable":   flag(each.Constraint.Deferrable),
				"tginitdeferred": flag(each.Constraint.InitiallyDeferred),
				"tgnargs":        number(len(each.Arguments)), "tgargs": text(arguments),
				"tgqual":     when(each.Condition != nil, tree(triggerTree, r.ID, each.ID)),
				"tgoldtable": optional(each.OldTable), "tgnewtable": optional(each.NewTable),
			})
		}
	}
}

func triggerDefinition(in *Inspector, id types.OID, pretty bool) (string, error) {
	table, t := in.triggerByID(id)
	if t == nil {
		return "", nil
	}
	events := each(t.Events.Each(), func(event catalog.TriggerEvent) string {
		if event == catalog.OnUpdate && len(t.Columns) > 0 {
			return "UPDATE OF " + columnList(table, t.Columns)
		}
		return event.String()
	})
	sql := "CREATE " + either(t.Constraint.ID != 0, "CONSTRAINT ", "") + "TRIGGER " + parser.QuoteIdentifier(t.Name) +
		" " + t.Timing.String() + " " + strings.Join(events, " OR ") +
		" ON " + either(pretty, in.Spell(table), in.Qualified(table))
	if t.Constraint.From != 0 {
		sql += " FROM " + in.Spell(in.relation(t.Constraint.From))
	}
	if t.Constraint.ID != 0 {
		sql += either(t.Constraint.Deferrable, "", " NOT") + " DEFERRABLE INITIALLY " +
			either(t.Constraint.InitiallyDeferred, "DEFERRED", "IMMEDIATE")
	}
	sql += either(t.HasTransitions(), " REFERENCING", "") +
		either(t.OldTable != "", " OLD TABLE AS "+parser.QuoteIdentifier(t.OldTable), "") +
		either(t.NewTable != "", " NEW TABLE AS "+parser.QuoteIdentifier(t.NewTable), "") +
		" FOR EACH " + orientation(t)
	condition, err := in.triggerCondition(table, t, pretty)
	return sql + either(condition != "", " WHEN ("+condition+")", "") + " " + in.triggerAction(t), err
}

func orientation(t *catalog.Trigger) string { return either(t.ForEachRow, "ROW", "STATEMENT") }

func (in *Inspector) triggerCondition(
	table *catalog.Relation, t *catalog.Trigger, pretty bool,
) (sql string, err error) {
	if t.Condition != nil {
		sql, _, err = in.Server.Expression(t.Condition, table, nil, pretty)
	}
	return sql, err
}

func (n Namer) triggerAction(t *catalog.Trigger) string {
	name := n.SpellFunction(t.Function)
	if builtin := triggers.ByID(t.Function); builtin != nil {
		name = builtin.Name
	}
	// A dump sets standard_conforming_strings, and PostgreSQL relies on that here too.
	quoted := each(t.Arguments, func(argument string) string {
		return "'" + strings.ReplaceAll(argument, "'", "''") + "'"
	})
	return "EXECUTE FUNCTION " + name + "(" + strings.Join(quoted, ", ") + ")"
}

// eachShownTrigger visits the triggers of the relations that the role owns, or may do more to than read.
func (t *table) eachShownTrigger(visit func(names row, r *catalog.Relation, each *catalog.Trigger)) {
	rights := t.in.RightsOf(t.in.Role)
	for r := range subjects[*catalog.Relation](t) {
		if len(r.Triggers) == 0 || !t.in.isShown(r) || (!rights.Owns(r) && rights.Held(r)&^privilege.Select == 0) {
			continue
		}
		for _, each := range r.Triggers {
			visit(t.in.named("trigger", r.Schema, each.Name).with(row{
				"event_object_catalog": t.in.databaseName(), "event_object_schema": text(t.in.SchemaName(r.Schema)),
				"event_object_table": text(r.Name),
			}), r, each)
		}
	}
}

func standardTriggers(in *Inspector, t *table) {
	t.eachShownTrigger(func(names row, r *catalog.Relation, own *catalog.Trigger) {
		for _, event := range (own.Events &^ catalog.OnTruncate).Each() {
			order := 1
			for _, earlier := range r.Triggers[:slices.Index(r.Triggers, own)] {
				if earlier.Events&event != 0 && earlier.Timing == own.Timing && earlier.ForEachRow == own.ForEachRow {
					order++
				}
			}
			t.add(names.with(row{
				"event_manipulation": text(event.String()), "action_order": number(order),
				"action_condition": when(in.RightsOf(in.Role).Owns(r), t.text(in.triggerCondition(r, own, false))),
				"action_statement": text(in.triggerAction(own)), "action_orientation": text(orientation(own)),
				"action_timing":              text(own.Timing.String()),
				"action_reference_old_table": optional(own.OldTable),
				"action_reference_new_table": optional(own.NewTable),
			}))
		}
	})
}

func triggeredColumns(_ *Inspector, t *table) {
	t.eachShownTrigger(func(names row, r *catalog.Relation, own *catalog.Trigger) {
		for _, id := range own.Columns {
			t.add(names.with(row{"event_object_column": text(r.ColumnByID(id).Name)}))
		}
	})
}

func (d dependencies) addTriggers(r *catalog.Relation) {
	for _, t := range r.Triggers {
		self := address{triggerCatalog, t.ID, 0}
		d.add(self, address{functionCatalog, t.Function, 0}, normalDependency)
		d.add(self, relationAddress(r.ID, 0), autoDependency)
		d.add(self, relationAddress(t.Constraint.From, 0), autoDependency)
		d.add(self, address{triggerCatalog, t.Parent, 0}, partitionDependency)
		if t.Constraint.ID != 0 {
			d.add(address{constraintCatalog, t.Constraint.ID, 0}, self, internalDependency)
		}
		for _, id := range t.UsedColumns() {
			d.add(self, relationAddress(r.ID, id), normalDependency)
		}
		d.addText(self, t.Condition)
	}
}
