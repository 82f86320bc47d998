package fill

import (
	"math"

	"qserver/internal/function"
	"qserver/internal/function/axis"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types/datetime"
)

// maxBuckets is the most buckets that one series may be given in a row.
const maxBuckets = 100_000_000

// unstarted is before every bucket, and never is after them all.
const unstarted, never int64 = math.MinInt64, math.MaxInt64

// Range is the buckets that each series gets.
type Range struct {
	buckets function.Buckets
	node    *plan.GapFill
	// first is the start of the first bucket, and last a time in the last. Without any, first is never.
	first, last int64
}

// NewRange returns the buckets of a node, from the one that holds the time from to the one that holds to.
func NewRange(n *plan.GapFill, buckets function.Buckets, from, to int64) (_ *Range, err error) {
	r := &Range{buckets: buckets, node: n, first: never, last: to}
	if from > to {
		return r, nil
	}
	if err := r.checkLength(from, to); err != nil {
		return nil, err
	}
	r.first, err = buckets.Bin(from)
	return r, err
}

func (r *Range) isFinite(time int64) bool {
	if t := r.node.Bucket.Type(); !axis.IsTimestamp(t) {
		return time != never && axis.IsFinite(t, time)
	}
	return datetime.InRange(time)
}

func (r *Range) checkLength(from, to int64) error {
	if r.isFinite(from) && r.isFinite(to) && r.buckets.Count(from, to) <= maxBuckets {
		return nil
	}
	return pgerr.New(pgerr.ProgramLimitExceeded,
		"%s would make more than %d buckets a group", r.node.Function.Name, maxBuckets).
		WithHint("Use wider buckets or a shorter time range.")
}

// series is how far one series has come through a Range.
type series struct {
	*Range
	// next is the bucket after the last that was put out.
	next int64
	// trailed says that the last was added, and is past the range.
	trailed bool
}

func (s *series) restart() { s.next, s.trailed = unstarted, false }

// pass notes that a bucket has been put out.
func (s *series) pass(bucket int64, wasPresent bool) (err error) {
	s.trailed = !wasPresent && bucket > s.last
	if s.isFinite(bucket) {
		s.next, err = s.buckets.Next(bucket)
	} else if bucket > 0 {
		s.next = never
	}
	return err
}

// missingBefore returns the next bucket to add before the one that is present, or never if there is none.
func (s *series) missingBefore(present int64) (int64, error) {
	bucket, outside := s.next, s.node.Outside
	switch {
	case s.first == never, bucket >= present, bucket > s.last && outside == plan.NoBuckets:
		return never, nil
	case bucket >= s.first && bucket <= s.last:
	case outside == plan.NoBuckets:
		bucket = s.first
	case outside == plan.AllBuckets && bucket != unstarted && s.isFinite(present):
		return bucket, s.checkLength(bucket, present)
	case bucket < s.first:
		bucket = max(bucket, s.bucketBefore(min(present, s.first)))
	case s.trailed:
		return never, nil
	}
	if bucket >= present {
		return never, nil
	}
	return bucket, nil
}

// bucketBefore returns the bucket that ends where another starts, or that other if the type has none before it.
func (r *Range) bucketBefore(start int64) int64 {
	if time := axis.Step(r.node.Bucket.Type(), start, -1); r.isFinite(time) {
		if before, err := r.buckets.Bin(time); err == nil {
			return before
		}
	}
	return start
}
