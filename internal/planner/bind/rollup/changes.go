package rollup

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// Changes is what storage knows of a roll-up in one snapshot: see storage.RollupChanges.
type Changes struct{ Times, Buckets, Frozen span.Set }

// Division says where each bucket of a roll-up is read from, in one snapshot.
type Division struct {
	// Changed are the buckets whose stored rows may be wrong, frozen or not.
	Changed span.Set
	// Stored are those whose stored rows count, and Computed those that the query gives, from the source's Times.
	Stored, Computed, Times span.Set
}

// Tracker is the function.Session of a statement that can read roll-ups. Workers call it concurrently.
type Tracker interface {
	// Divide calls divide once for each roll-up, and returns the same to all who ask in the statement.
	Divide(view *catalog.Relation, divide func(Changes) (*Division, error)) (*Division, error)
}

// scales returns the bucketings from the table's times up to the roll-up's buckets. They hold nothing of a binder.
func (d *Definition) scales() []bucketing {
	if d.beneath == nil {
		return []bucketing{d.bucketing}
	}
	return append(d.beneath.scales(), d.bucketing)
}

// Ladder is the scales of a roll-up and of those beneath it, from the table up.
type Ladder []*Scale

// Ladder returns the roll-up's.
func (d *Definition) Ladder(context *function.Context) Ladder { return ladderOf(d.scales(), context) }

func ladderOf(bucketings []bucketing, context *function.Context) (ladder Ladder) {
	for _, b := range bucketings {
		ladder = append(ladder, b.scale(context))
	}
	return ladder
}

// Buckets returns a set that has the bucket in which each of some times of the table ends up.
func (l Ladder) Buckets(times span.Set) (_ span.Set, err error) {
	for _, scale := range l {
		if times, err = scale.Buckets(times); err != nil {
			break
		}
	}
	return times, err
}

// Times returns a set that has the times of the table which end up in some buckets.
func (l Ladder) Times(buckets span.Set) (_ span.Set, err error) {
	for i := len(l) - 1; i >= 0 && err == nil; i-- {
		buckets, err = l[i].Times(buckets)
	}
	return buckets, err
}

// Divide works out what some changes mean for the roll-up.
func (l Ladder) Divide(changes Changes) (*Division, error) {
	changed, err := l.Buckets(changes.Times)
	if err != nil {
		return nil, err
	}
	d := &Division{Changed: changed.Union(changes.Buckets)}
	d.Stored, d.Computed = d.Changed.Union(changes.Frozen).Complement(), d.Changed.Without(changes.Frozen)
	d.Times, err = l[len(l)-1].Times(d.Computed)
	return d, err
}

// spans gives a set that is the same throughout a statement.
type spans = func(*function.Context) (span.Set, error)

// asRead gives one set of the roll-up's Division in the statement that is running.
func (d *Definition) asRead(part func(*Division) span.Set) spans {
	view, scales := d.view, d.scales()
	return func(context *function.Context) (span.Set, error) {
		division, err := context.Session.(Tracker).Divide(view, func(changes Changes) (*Division, error) {
			if changes.Times.IsEmpty() && changes.Buckets.IsEmpty() {
				return &Division{Stored: changes.Frozen.Complement()}, nil
			}
			return ladderOf(scales, context).Divide(changes)
		})
		if err != nil {
			return span.Set{}, err
		}
		return part(division), nil
	}
}

func constant(set span.Set) spans {
	return func(*function.Context) (span.Set, error) { return set, nil }
}

// isWithin returns the test of whether an integer, date or time is in a set. EXPLAIN shows it under a name.
func isWithin(name string, value plan.Expr, set spans) *plan.Call {
	test := &function.Function{
		Name: name, Volatility: function.Stable, SeesNulls: true,
		Traits: function.Traits{Safety: function.Leakproof, Spans: set},
		NewKernel: func(call *function.Call) function.Kernel {
			return func(args []*vector.Vector, out *vector.Vector) error {
				given, err := set(call.Context)
				if err == nil {
					markWithin(given, args[0], out)
				}
				return err
			}
		},
	}
	return &plan.Call{Function: test, Args: []plan.Expr{value}, DataType: types.Bool}
}

func markWithin(set span.Set, values, out *vector.Vector) {
	around, isIn := set.Around(0)
	for row, word := range values.Words[:out.Len()] {
		if !around.Has(word) {
			around, isIn = set.Around(word)
		}
		out.Words[row] = int64(vector.Bit(isIn))
	}
	for row, isNull := range values.Nulls {
		if isNull {
			out.Words[row] = int64(vector.Bit(set.Null))
		}
	}
}
