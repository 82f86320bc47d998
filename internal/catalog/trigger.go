package catalog

import (
	"slices"
	"strings"

	"qserver/internal/types"
)

// Trigger calls a function when its table or view is written to. It is part of the Relation, so a writer that has
// locked the relation knows all its triggers, and one that has none looks nothing up.
type Trigger struct {
	ID         types.OID     `json:"id"`
	Name       string        `json:"name"`
	Timing     TriggerTiming `json:"timing"`
	Events     TriggerEvent  `json:"events"`
	ForEachRow bool          `json:"forEachRow,omitempty"`
	// Columns, if there are any, are those of UPDATE OF.
	Columns []ColumnID `json:"columns,omitempty"`
	// Condition is that of WHEN, or nil. Its OwnerName is OldAndNew.
	Condition *StoredSQL `json:"condition,omitempty"`
	// Function is a user's, or else one of package function/triggers.
	Function  types.OID `json:"function"`
	Arguments []string  `json:"arguments,omitempty"`
	// OldTable and NewTable are the names that REFERENCING gives the transition tables.
	OldTable string      `json:"oldTable,omitempty"`
	NewTable string      `json:"newTable,omitempty"`
	Mode     TriggerMode `json:"mode"`
	// Parent is the trigger of the table above a partition that this one was made for, or 0.
	Parent types.OID `json:"parent,omitempty"`
	// Constraint has an ID only for a constraint trigger.
	Constraint TriggerConstraint `json:"constraint,omitzero"`
}

// TriggerConstraint is the constraint that a constraint trigger stands for.
type TriggerConstraint struct {
	ID   types.OID `json:"id"`
	Name string    `json:"name"`
	// From is the table that FROM names, or 0. The trigger is dropped with it.
	From types.OID `json:"from,omitempty"`
	Deferral
}

// Deferral says when a constraint is checked.
type Deferral struct {
	// Deferrable lets it wait for the commit, as it does from the start if InitiallyDeferred.
	Deferrable        bool `json:"deferrable,omitempty"`
	InitiallyDeferred bool `json:"initiallyDeferred,omitempty"`
}

// OldAndNew is the OwnerName of a trigger's condition, which knows two rows of its table. No table has this name.
const OldAndNew = "\x00old and new"

// TriggerTiming says when a trigger fires, with the bits of pg_trigger.tgtype.
type TriggerTiming uint8

// The timings.
const (
	After     TriggerTiming = 0
	Before    TriggerTiming = 1 << 1
	InsteadOf TriggerTiming = 1 << 6
)

func (t TriggerTiming) String() string {
	switch t {
	case Before:
		return "BEFORE"
	case InsteadOf:
		return "INSTEAD OF"
	}
	return "AFTER"
}

// TriggerEvent is a kind of write, or a set of them, with the bits of pg_trigger.tgtype.
type TriggerEvent uint8

// The events, in the order in which a definition lists them.
const (
	OnInsert TriggerEvent = 1 << (iota + 2)
	OnDelete
	OnUpdate
	OnTruncate
)

// Each returns the events of a set.
func (e TriggerEvent) Each() []TriggerEvent {
	return slices.DeleteFunc([]TriggerEvent{OnInsert, OnDelete, OnUpdate, OnTruncate}, func(one TriggerEvent) bool {
		return e&one == 0
	})
}

// String returns the keyword of one event.
func (e TriggerEvent) String() string {
	switch e {
	case OnInsert:
		return "INSERT"
	case OnDelete:
		return "DELETE"
	case OnUpdate:
		return "UPDATE"
	}
	return "TRUNCATE"
}

// TriggerMode says under which session_replication_role a trigger fires, with the letters of pg_trigger.tgenabled.
type TriggerMode byte

// The modes.
const (
	FiresAtOrigin  TriggerMode = 'O'
	FiresAtReplica TriggerMode = 'R'
	FiresAlways    TriggerMode = 'A'
	FiresNever     TriggerMode = 'D'
)

// Fires reports whether the trigger is enabled for a session.
func (t *Trigger) Fires(isReplica bool) bool {
	if isReplica {
		return t.Mode == FiresAlways || t.Mode == FiresAtReplica
	}
	return t.Mode == FiresAlways || t.Mode == FiresAtOrigin
}

// HasTransitions reports whether the trigger has a REFERENCING clause.
func (t *Trigger) HasTransitions() bool { return t.OldTable != "" || t.NewTable != "" }

// UsedColumns returns the columns that the trigger names. It may repeat some.
func (t *Trigger) UsedColumns() []ColumnID {
	return slices.Concat(t.Columns, t.Condition.OwnerColumns())
}

func (t *Trigger) appendDependencies(ids []types.OID) []types.OID {
	for _, id := range [...]types.OID{t.Function, t.Constraint.From} {
		if id >= FirstUserOID {
			ids = append(ids, id)
		}
	}
	return t.Condition.AppendDependencies(ids)
}

func (r *Relation) findTrigger(matches func(*Trigger) bool) *Trigger {
	if i := slices.IndexFunc(r.Triggers, matches); i >= 0 {
		return r.Triggers[i]
	}
	return nil
}

// Trigger returns the trigger with a name, or nil.
func (r *Relation) Trigger(name string) *Trigger {
	return r.findTrigger(func(t *Trigger) bool { return t.Name == name })
}

// TriggerByID returns the trigger with an ID, or nil.
func (r *Relation) TriggerByID(id types.OID) *Trigger {
	return r.findTrigger(func(t *Trigger) bool { return t.ID == id })
}

// ConstraintTrigger returns the trigger whose constraint has a name, or nil.
func (r *Relation) ConstraintTrigger(name string) *Trigger {
	return r.findTrigger(func(t *Trigger) bool { return t.Constraint.ID != 0 && t.Constraint.Name == name })
}

// CloneOf returns the trigger that a partition has on account of one of its parent's, or nil.
func (r *Relation) CloneOf(parent *Trigger) *Trigger {
	return r.findTrigger(func(t *Trigger) bool { return t.Parent == parent.ID })
}

// HasInsteadOf reports whether a view has a trigger that carries out some kind of write.
func (r *Relation) HasInsteadOf(event TriggerEvent) bool {
	return r.findTrigger(func(t *Trigger) bool { return t.Timing == InsteadOf && t.Events&event != 0 }) != nil
}

// SortTriggers puts the triggers of a clone in the order of their names, in which they fire.
func (r *Relation) SortTriggers() {
	slices.SortFunc(r.Triggers, func(a, b *Trigger) int { return strings.Compare(a.Name, b.Name) })
}

// Enforces reports whether writes to the table heed a foreign key or a deferrable key with an ID. PostgreSQL enforces
// those through triggers of its own, so DISABLE TRIGGER ALL switches off the ones that exist at the time.
func (r *Relation) Enforces(constraint types.OID) bool { return constraint >= r.DisabledBelow }

func (r *Relation) firesForRows(events TriggerEvent, isReplica bool) bool {
	return r.findTrigger(func(t *Trigger) bool {
		return t.ForEachRow && t.Events&events != 0 && t.Fires(isReplica)
	}) != nil
}

// FiresForRows reports whether a table, or any partition beneath it, has a row trigger for one of some events that is
// enabled for a session.
func (c *Catalog) FiresForRows(table *Relation, events TriggerEvent, isReplica bool) bool {
	if fires := table.firesForRows(events, isReplica); fires || table.Partitioning == nil {
		return fires
	}
	return slices.ContainsFunc(events.Each(), func(event TriggerEvent) bool {
		return c.isLinked(toTriggered, table.ID, triggeredName(event, isReplica))
	}) || slices.ContainsFunc(c.Subpartitioned(table.ID), func(child *Relation) bool {
		return c.FiresForRows(child, events, isReplica)
	})
}

func triggeredName(event TriggerEvent, isReplica bool) string {
	if isReplica {
		return event.String() + " at a replica"
	}
	return event.String()
}

func (l *linkList) addTriggers(r *Relation) {
	for _, t := range r.Triggers {
		l.add(toOwner, t.ID, "")
		if t.Constraint.ID != 0 {
			l.add(toOwner, t.Constraint.ID, "")
			l.add(toConstrained, r.Schema, t.Constraint.Name)
		}
	}
	for _, event := range [...]TriggerEvent{OnInsert, OnDelete, OnUpdate} {
		for _, isReplica := range [...]bool{false, true} {
			if r.Bound != nil && r.firesForRows(event, isReplica) {
				l.add(toTriggered, r.Bound.Parent, triggeredName(event, isReplica))
			}
		}
	}
}
