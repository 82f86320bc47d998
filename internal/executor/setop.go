package executor

import (
	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/plan"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// tally has a count for each distinct row.
type tally struct {
	groups *hashtable.Groups
	counts []int64
	memory *memory.Reservation
}

func (t *tally) assign(batch *vector.Batch) ([]int32, error) {
	ids := t.groups.Assign(batch)
	t.counts = append(t.counts, make([]int64, t.groups.Len()-len(t.counts))...)
	if err := checkRowCount(len(t.counts)); err != nil {
		return nil, err
	}
	return ids, t.memory.Resize(t.groups.Size() + 8*cap(t.counts))
}

// setOp counts the right rows, and streams the left ones past the counts.
func (b *builder) setOp(n *plan.SetOp) source {
	right := b.inOrder(b.arm(n.Right, n.Output))
	return b.serial(b.arm(n.Left, n.Output), func(s *stream) (readerFunc, error) {
		t := &tally{groups: hashtable.NewGroups(eval.TypesOf(n.Output)), memory: &s.memory}
		err := b.drain(right, func(_ *worker, _ int, batch *vector.Batch) error {
			ids, err := t.assign(batch)
			for _, id := range ids {
				t.counts[id]++
			}
			return err
		})
		var kept []int32
		return s.keeping(func(batch *vector.Batch) ([]int32, error) {
			ids, err := t.assign(batch)
			kept = kept[:0]
			for row, id := range ids {
				if survives(n, &t.counts[id]) {
					kept = append(kept, int32(row))
				}
			}
			return kept, err
		}), err
	})
}

// survives reports whether a left row is put out, given how many right rows are left to pair it with.
func survives(n *plan.SetOp, partners *int64) bool {
	paired := *partners > 0
	switch {
	case n.All:
		*partners--
	case n.Except:
		*partners = 1
	default:
		*partners = 0
	}
	return paired != n.Except
}
