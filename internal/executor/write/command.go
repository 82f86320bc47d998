package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/spill"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// command is one kind of write to a table that has triggers. Its statement triggers fire once, however many parts of
// the statement and actions of foreign keys contribute to it, and all their rows go in its transition tables.
// Once a trigger has read those, any further write begins a new command.
type command struct {
	table *table
	event catalog.TriggerEvent
	// oldRows and newRows are nil unless some trigger names them.
	oldRows, newRows *spill.List
	// firstLive is the position of the first of its AFTER STATEMENT events that a later one has not replaced.
	firstLive int64
	isClosed  bool
}

type commandKey struct {
	table types.OID
	event catalog.TriggerEvent
}

// begin fires the BEFORE STATEMENT triggers of a command, unless it is under way. It returns nil if there is no
// trigger.
func (t *table) begin(event catalog.TriggerEvent, listed []int) (*command, error) {
	if len(t.triggers) == 0 {
		return nil, nil
	}
	key := commandKey{t.relation.ID, event}
	if c := t.commands[key]; c != nil && !c.isClosed {
		return c, nil
	}
	c := &command{table: t, event: event}
	if t.triggers.any(func(each *trigger) bool { return each.Events == event && each.OldTable != "" }) {
		c.oldRows = t.files.NewList(t.account)
	}
	if t.triggers.any(func(each *trigger) bool { return each.Events == event && each.NewTable != "" }) {
		c.newRows = t.files.NewList(t.account)
	}
	if t.commands == nil {
		t.commands = map[commandKey]*command{}
	}
	t.commands[key] = c
	return c, c.eachTrigger(catalog.Before, listed, func(each *trigger) error {
		_, err := t.call(each, cause{event: event}, types.Null(), types.Null())
		return err
	})
}

// end queues the AFTER STATEMENT triggers, in place of any that have been queued and have not fired. c may be nil.
func (c *command) end(listed []int) error {
	if c == nil {
		return nil
	}
	t := c.table
	c.firstLive = t.eventLog().length()
	return c.eachTrigger(catalog.After, listed, func(each *trigger) error {
		kind := eventKind{table: t.relation.ID, trigger: each.ID, cause: c.event, command: c}
		return t.pending.addEvent(t.eventLog(), kind, types.Null(), types.Null())
	})
}

// eachTrigger visits the statement triggers whose conditions hold.
func (c *command) eachTrigger(timing catalog.TriggerTiming, listed []int, visit func(*trigger) error) error {
	for _, each := range c.table.firing(timing, false, cause{event: c.event, listed: listed}) {
		flags, err := each.holds(nil, nil, 1)
		if err == nil && (flags == nil || flags[0]) {
			err = visit(each)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// capture adds rows of the command's table, or of a partition, to the transition tables. Any of the three may be nil.
func (c *command) capture(old, new *rows) error {
	if c == nil {
		return nil
	}
	if err := c.add(c.oldRows, old); err != nil {
		return err
	}
	return c.add(c.newRows, new)
}

func (c *command) add(to *spill.List, r *rows) error {
	if to == nil || r == nil {
		return nil
	}
	if _, err := r.whole(); err != nil {
		return err
	}
	relation := c.table.relation
	return to.Add(&vector.Batch{Columns: r.as(relation).columns[:len(relation.Columns)], Rows: r.count()})
}

// Truncate fires the TRUNCATE triggers of some tables around the work that empties them.
func (s *Statement) Truncate(tables []*catalog.Relation, empty func() error) error {
	var begun []*command
	for _, relation := range tables {
		if len(relation.Triggers) == 0 {
			continue
		}
		t, err := s.open(relation)
		if err != nil {
			return err
		}
		c, err := t.begin(catalog.OnTruncate, nil)
		if err != nil {
			return err
		}
		begun = append(begun, c)
	}
	if err := empty(); err != nil {
		return err
	}
	for _, c := range begun {
		if err := c.end(nil); err != nil {
			return err
		}
	}
	return s.Finish()
}

// writerEvents are the events of a node in the order in which their commands begin. They end in the opposite one.
var writerEvents = [...]catalog.TriggerEvent{catalog.OnInsert, catalog.OnUpdate, catalog.OnDelete}

// beginCommands fires the BEFORE STATEMENT triggers of the node.
func (w *Writer) beginCommands() (err error) {
	events := w.node.Events()
	for i, event := range writerEvents {
		if events&event != 0 {
			if w.commands[i], err = w.target.table.begin(event, w.target.listed); err != nil {
				return err
			}
		}
	}
	return nil
}

// End queues the AFTER STATEMENT triggers of a finished node. It is called once its rows have been read, so that they
// follow the row triggers of a write that reads those, or else by the statement's Finish. It may be called again.
func (w *Writer) End() error {
	s := w.statement
	if !slices.Contains(s.unended, w) {
		return nil
	}
	s.unended = slices.DeleteFunc(s.unended, func(other *Writer) bool { return other == w })
	for _, c := range slices.Backward(w.commands[:]) {
		if err := c.end(w.target.listed); err != nil {
			return err
		}
	}
	return nil
}

// because returns the cause of a write that the node makes to the target's table.
func (t *target) because(event catalog.TriggerEvent) cause {
	if t.isMoving {
		return t.movingFor(event)
	}
	return cause{event: event, command: t.commands[slices.Index(writerEvents[:], event)], listed: t.listed}
}

// movingFor returns the cause of the delete or the insert by which an updated row changes its partition. Their row
// triggers fire, but the row goes in the update's transition tables.
func (t *target) movingFor(event catalog.TriggerEvent) cause {
	// A hypertable passes for a plain table, in which the row is only updated.
	if t.table.isChunk {
		return cause{}
	}
	return cause{event: event, command: t.commands[slices.Index(writerEvents[:], catalog.OnUpdate)]}
}
