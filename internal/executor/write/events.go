package write

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// event is something that a written row, or a command, has left to be done: an AFTER trigger to fire, or a check.
type event struct {
	kind int64
	// old and new are records, or NULL. The kind says of what.
	old, new types.Value
}

// eventKind is what many events have in common. One of trigger, key and reference is set.
type eventKind struct {
	table types.OID
	// A trigger's events have the rows of its table. command is set if it is for the statement, or has transition
	// tables.
	trigger types.OID
	cause   catalog.TriggerEvent
	command *command
	// Those of a deferrable key have, in new, the ID of a row in doubt and the number of its announcement.
	key types.OID
	// Those of a foreign key have one row of a pendingCheck: its key in old, and its successor in new.
	reference               *plan.Reference
	orphaned, hasSuccessors bool
}

// eventLog is a list of events that only grows, and spills to disk. Queues name stretches of it.
type eventLog struct {
	kinds   []eventKind
	numbers map[eventKind]int64
	// sealed has the earlier events, a chunk for each of starts, and open the rest.
	sealed    *spill.List
	starts    []int64
	open      []event
	openBytes int
	reader    spill.Reader
}

// newEventLog returns an empty log, which lasts as long as the account and the files.
func newEventLog(account *memory.Account, files *spill.Space) *eventLog {
	return &eventLog{numbers: map[eventKind]int64{}, sealed: files.NewList(account)}
}

func (l *eventLog) length() int64 { return int64(l.sealed.Rows() + len(l.open)) }

func (l *eventLog) add(kind eventKind, old, new types.Value) error {
	number, isKnown := l.numbers[kind]
	if !isKnown {
		number = int64(len(l.kinds))
		l.numbers[kind], l.kinds = number, append(l.kinds, kind)
	}
	l.open = append(l.open, event{number, old, new})
	l.openBytes += len(old.Bytes) + len(new.Bytes)
	if len(l.open) < vector.BatchRows && l.openBytes < vector.BatchBytes {
		return nil
	}
	chunk := vector.NewBatch([]*types.Type{types.Int8, types.Bytea, types.Bytea})
	chunk.Reset(len(l.open))
	for row, e := range l.open {
		chunk.Columns[0].Words[row] = e.kind
		chunk.Columns[1].Set(row, e.old)
		chunk.Columns[2].Set(row, e.new)
	}
	l.starts, l.open, l.openBytes = append(l.starts, int64(l.sealed.Rows())), nil, 0
	return l.sealed.AddChunk(chunk)
}

// read returns the first events of a stretch, at least one. They stay good whatever is added or read later.
func (l *eventLog) read(s stretch) ([]event, error) {
	if sealed := int64(l.sealed.Rows()); s.from >= sealed {
		return l.open[s.from-sealed : s.to-sealed], nil
	}
	number, isStart := slices.BinarySearch(l.starts, s.from)
	if !isStart {
		number--
	}
	chunk, err := l.sealed.Chunks()[number].Read(&l.reader)
	if err != nil {
		return nil, err
	}
	first, last := int(s.from-l.starts[number]), min(int(s.to-l.starts[number]), chunk.Rows)
	events := make([]event, 0, last-first)
	for row := first; row < last; row++ {
		e := event{chunk.Columns[0].Words[row], chunk.Columns[1].Value(row), chunk.Columns[2].Value(row)}
		e.old.Bytes, e.new.Bytes = strings.Clone(e.old.Bytes), strings.Clone(e.new.Bytes)
		events = append(events, e)
	}
	return events, nil
}

// stretch is the events of a log from one position up to another.
type stretch struct{ from, to int64 }

// queue is the work that writes have left to be done, in order. What follows only appends to a copy, so one can
// serve a savepoint.
type queue struct {
	entries []entry
	// tail follows the entries. It is kept out of them while it grows.
	tail stretch
}

// entry is the checks of foreign keys for one written batch, or else some events.
type entry struct {
	checks []pendingCheck
	events stretch
}

func (q *queue) isEmpty() bool { return len(q.entries) == 0 && q.tail.from == q.tail.to }

func (q *queue) closeTail() {
	if q.tail.from < q.tail.to {
		q.entries, q.tail = append(q.entries, entry{events: q.tail}), stretch{}
	}
}

func (q *queue) addChecks(checks ...pendingCheck) {
	q.closeTail()
	q.entries = append(q.entries, entry{checks: checks})
}

// addEvent puts an event in the queue's log.
func (q *queue) addEvent(log *eventLog, kind eventKind, old, new types.Value) error {
	q.addLogged(log.length())
	return log.add(kind, old, new)
}

// addLogged adds the event at a position of the queue's log.
func (q *queue) addLogged(at int64) {
	if q.tail.from == q.tail.to || q.tail.to != at {
		q.closeTail()
		q.tail.from = at
	}
	q.tail.to = at + 1
}

// take empties the queue, and returns what it held.
func (q *queue) take() []entry {
	q.closeTail()
	entries := q.entries
	q.entries = nil
	return entries
}

// eachRun visits the events of a stretch, those of one kind that follow each other together, with the first's position.
func (l *eventLog) eachRun(s stretch, visit func(kind eventKind, run []event, at int64) error) error {
	for s.from < s.to {
		events, err := l.read(s)
		if err != nil {
			return err
		}
		for len(events) > 0 {
			length := 1
			for length < len(events) && events[length].kind == events[0].kind {
				length++
			}
			if err := visit(l.kinds[events[0].kind], events[:length], s.from); err != nil {
				return err
			}
			events, s.from = events[length:], s.from+int64(length)
		}
	}
	return nil
}

// recordOf packs a row of some columns. It returns NULL for no batch.
func recordOf(columns *vector.Batch, row int) types.Value {
	if columns == nil {
		return types.Null()
	}
	return types.RecordValue(columns.Row(row, nil))
}

// batchOf unpacks a record from each event.
func batchOf(columns []*types.Type, run []event, record func(event) types.Value) *vector.Batch {
	batch := vector.NewBatch(columns)
	batch.Reset(len(run))
	var values []types.Value
	for row, e := range run {
		values = types.DecodeRecord(values[:0], record(e))
		for i, value := range values {
			batch.Columns[i].Set(row, value)
		}
	}
	return batch
}
