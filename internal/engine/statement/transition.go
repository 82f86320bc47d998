package statement

import (
	"context"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/executor/spill"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// transitionRows returns those of the transition table with a name, or nil.
func (f *Firing) transitionRows(name string) *spill.List {
	switch {
	case f == nil || f.written == nil:
	case name == f.written.Trigger.OldTable:
		return f.written.OldTable
	case name == f.written.Trigger.NewTable:
		return f.written.NewTable
	}
	return nil
}

// transitions returns what finds the transition tables that the snapshot's statements see, or nil if there are none.
func (snap *Snapshot) transitions() func(name string) *bind.Transition {
	if snap.Firing() == nil {
		return nil
	}
	return snap.transition
}

func (snap *Snapshot) transition(name string) *bind.Transition {
	rows := snap.Firing().transitionRows(name)
	if rows == nil {
		return nil
	}
	// The plan serves later firings too, which may have many more rows.
	const fewest = 100
	table := snap.Firing().Table
	return &bind.Transition{Of: table, Rows: transitionTable{name, table.Fields(), int64(max(rows.Rows(), fewest))}}
}

// transitionTable implements rowsource.Table. It finds its rows in each run, since a plan outlives a firing.
type transitionTable struct {
	name    string
	columns []types.Field
	rows    int64
}

func (t transitionTable) Columns() []types.Field { return t.columns }

func (t transitionTable) Rows() int64 { return t.rows }

func (t transitionTable) Scan(_ context.Context, options rowsource.ScanOptions) rowsource.Scan {
	return &transitionScan{options: options, name: t.name, firing: options.Session.(connection).Firing()}
}

// transitionScan has one wave, with a morsel for each chunk.
type transitionScan struct {
	options rowsource.ScanOptions
	name    string
	firing  *Firing
	chunks  []spill.Chunk
}

func (s *transitionScan) Advance() (int, error) {
	if s.firing == nil || s.firing.hasEnded {
		return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`transition table "%s" cannot be read after its trigger has ended`, s.name)
	}
	if s.chunks != nil {
		return 0, nil
	}
	s.chunks = s.firing.transitionRows(s.name).Chunks()
	return len(s.chunks), nil
}

func (s *transitionScan) NewReader() rowsource.Reader { return &transitionReader{transitionScan: s} }

func (s *transitionScan) Close() {}

type transitionReader struct {
	*transitionScan
	chunk spill.Chunk
	// rows are the wanted columns of the chunk once it has been read, and next is the first not yet given.
	rows   *vector.Batch
	next   int
	reader spill.Reader
	picker vector.Picker
}

func (r *transitionReader) Start(morsel int) { r.chunk, r.rows, r.next = r.chunks[morsel], nil, 0 }

func (r *transitionReader) Next() (*vector.Batch, error) {
	if r.rows == nil {
		all, err := r.chunk.Read(&r.reader)
		if err != nil {
			return nil, err
		}
		r.rows = &vector.Batch{Columns: lists.Gather(all.Columns, r.options.Columns), Rows: all.Rows}
	}
	start := r.next
	if r.next = min(start+r.options.BatchRows, r.rows.Rows); start == r.next {
		return nil, nil
	}
	return r.picker.Slice(r.rows, start, r.next), nil
}
