package window

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// summary stands, for one call, for the rows that a partition begins with.
type summary struct {
	call call
	// states has the one state of an aggregate.
	states function.Accumulator
	// value is the first or the last that counts, if one was found.
	value types.Value
	found bool

	skipped []bool
	kept    []int32
	picker  vector.Picker
}

// summarize adds rows to the summary of each call whose reach is chosen.
func (p *Partitions) summarize(rows *vector.Batch, chosen func(reach) bool) error {
	for i, c := range p.calls {
		if !chosen(c.reach) {
			continue
		}
		if p.summaries[i] == nil {
			p.summaries[i] = (&summary{call: c})
			if c.Function.Kind != function.Window {
				p.summaries[i].states = p.newStates(c, 1)
			}
		}
		if err := p.summaries[i].add(rows); err != nil {
			return err
		}
	}
	return nil
}

func (s *summary) add(rows *vector.Batch) error {
	args := &vector.Batch{Columns: lists.Gather(rows.Columns, s.call.args), Rows: rows.Rows}
	if s.states == nil {
		s.choose(args.Columns[0].Flatten())
		return nil
	}
	kept := vector.SelectFlagged(s.call.skips(rows, &s.skipped), false,
		vector.AllRows(rows.Rows), vector.Sized(&s.kept, rows.Rows))
	for some := range slices.Chunk(kept, vector.BatchRows) {
		if err := s.states.Update(nil, s.picker.Select(args, some).Flatten().Columns, len(some)); err != nil {
			return err
		}
	}
	return nil
}

func (s *summary) choose(values *vector.Vector) {
	row, step := 0, 1
	if s.call.Function.Intrinsic == function.LastValue {
		row, step = values.Len()-1, -1
	} else if s.found {
		return
	}
	for ; row >= 0 && row < values.Len(); row += step {
		if !s.call.IgnoreNulls || !values.IsNull(row) {
			s.value, s.found = values.Value(row), true
			s.value.Bytes = strings.Clone(s.value.Bytes)
			return
		}
	}
}

// repeat gives every row the result of a call whose frame is the summarized rows.
func (s *summary) repeat(out *vector.Vector) error {
	if s.states != nil && !s.found {
		result := vector.New(out.Type)
		result.Reset(1)
		if err := s.states.Result(0, result); err != nil {
			return err
		}
		s.value, s.found = result.Value(0), true
	}
	if !s.found {
		s.value = types.Null()
	}
	out.SetConstant(s.value, out.Len())
	return nil
}

// awaitsSurvey reports whether some call needs to know of rows that have not been read.
func (p *Partitions) awaitsSurvey() bool { return (p.reach.length || p.reach.whole) && p.length == 0 }

// needsSurvey reports whether the part, which ends inside its one partition, is too long to go on holding.
func (p *Partitions) needsSurvey() bool {
	const longBatches = 8
	rows := p.part.rows
	return p.slides && p.awaitsSurvey() &&
		(rows.Rows >= longBatches*p.BatchRows || rows.WidthBound() >= longBatches*vector.BatchBytes)
}

// survey reads the part's partition to its end, and keeps it in a list that may
// spill. It then readies a second reading, which knows what the first has found.
func (p *Partitions) survey() error {
	again := p.Partitions(p.Rows.Shift, p.Room)
	for rows := p.part.rows; rows.Rows > 0; {
		again.length += int64(rows.Rows)
		if err := again.summarize(rows, func(r reach) bool { return r.whole }); err != nil {
			return err
		}
		if err := p.Rows.Add(rows); err != nil {
			return err
		}
		if p.pending == nil {
			if err := p.read(); err != nil {
				return err
			}
		}
		if p.ended {
			break
		}
		end := slices.Index(p.startsPartition, true)
		if end < 0 {
			end = len(p.startsPartition)
		}
		rows = p.pass(end)
	}
	p.again = again
	return nil
}
