package rollup

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/span"
	"qserver/internal/vector"
)

// bucketing is the expression that gives a time its bucket.
//
// It never gives a later time an earlier bucket, except just after the clocks of one of its zones have gone back.
// That is all that is known of it: both directions are found by calling it, so no width, origin or calendar is worked
// out a second time, and none can be worked out differently.
type bucketing struct {
	time   *plan.Column
	bucket plan.Expr
	zones  []*datetime.Zone
}

// Scale translates between times and buckets, for one goroutine.
type Scale struct {
	bucketing
	compute *eval.Projection
	in      *vector.Batch
	// words are those of the time's type. Between them and the finite ones is no value.
	words, finite span.Span
}

func (b bucketing) scale(context *function.Context) *Scale {
	return &Scale{
		bucketing: b, words: Words(b.time.Type()), finite: finiteWords(b.time.Type()),
		in:      vector.NewBatch([]*types.Type{b.time.Type()}),
		compute: (&eval.Context{Function: context}).NewProjection([]plan.Expr{b.bucket}, []*plan.Column{b.time}),
	}
}

// Words returns the least word of an integer, date or time type, and the greatest. They may be infinities.
func Words(t *types.Type) span.Span {
	switch {
	case t.Is(types.Int2):
		return span.Span{Low: math.MinInt16, High: math.MaxInt16}
	case t.Is(types.Int4), t.Is(types.Date):
		return span.Span{Low: math.MinInt32, High: math.MaxInt32}
	}
	return span.Span{Low: math.MinInt64, High: math.MaxInt64}
}

func finiteWords(t *types.Type) span.Span {
	switch {
	case t.Is(types.Date):
		return span.Span{Low: datetime.FirstDate, High: datetime.LastDate}
	case !t.IsInteger():
		return span.Span{Low: datetime.FirstTimestamp, High: datetime.LastTimestamp}
	}
	return Words(t)
}

// evaluate returns the buckets of at most a batch of times, which are good until the next call.
// A word beyond the finite ones stands for that end of the type.
func (s *Scale) evaluate(times []int64) (*vector.Vector, error) {
	s.in.Reset(len(times))
	for row, time := range times {
		if time < s.finite.Low {
			time = s.words.Low
		} else if time > s.finite.High {
			time = s.words.High
		}
		s.in.Columns[0].Words[row] = time
	}
	out, err := s.compute.Eval(s.in)
	if err != nil {
		return nil, err
	}
	return out.Columns[0].Flatten(), nil
}

// bucketsOf returns the bucket of each time. One that is out of the type's range is given as the least word or the
// greatest, by the end at which it lies.
func (s *Scale) bucketsOf(times []int64) ([]int64, error) {
	buckets := make([]int64, 0, len(times))
	for some := range slices.Chunk(times, vector.BatchRows) {
		out, err := s.evaluate(some)
		switch {
		case err == nil:
			buckets = append(buckets, out.Words[:len(some)]...)
		case pgerr.From(err).Code[:2] != "22":
			return nil, err
		case len(some) == 1 && some[0] < 0:
			buckets = append(buckets, math.MinInt64)
		case len(some) == 1:
			buckets = append(buckets, math.MaxInt64)
		default:
			for half := range slices.Chunk(some, (len(some)+1)/2) {
				found, err := s.bucketsOf(half)
				if err != nil {
					return nil, err
				}
				buckets = append(buckets, found...)
			}
		}
	}
	return buckets, nil
}

// longestSetback is more than any zone's clocks have gone back at once.
const longestSetback = 26 * datetime.Hour

// changesNear returns the instants close to a time at which a zone's offset changes.
func (s *Scale) changesNear(time int64) (changes []int64) {
	if time < s.finite.Low+longestSetback || time > s.finite.High-longestSetback {
		return nil
	}
	for _, zone := range s.zones {
		from := time - longestSetback
		if before := zone.At(from).Offset; before != zone.At(time+longestSetback).Offset {
			seconds := sort.Search(int(2*longestSetback/datetime.Second)+1, func(i int) bool {
				return zone.At(from+int64(i)*datetime.Second).Offset != before
			})
			change := from + int64(seconds)*datetime.Second
			changes = append(changes, change-datetime.FloorMod(change, datetime.Second))
		}
	}
	return changes
}

// Buckets returns a set that has the bucket of each of some times.
func (s *Scale) Buckets(times span.Set) (span.Set, error) {
	// A span's least bucket and its greatest are at its ends, or on either side of a change of offset.
	var probes []int64
	ends := make([]int, len(times.Spans))
	for i, each := range times.Spans {
		probes = append(probes, each.Low, each.High)
		for _, change := range append(s.changesNear(each.Low), s.changesNear(each.High)...) {
			if each.Low < change && change <= each.High {
				probes = append(probes, change-1, change)
			}
		}
		ends[i] = len(probes)
	}
	found, err := s.bucketsOf(probes)
	if err != nil {
		return span.Set{}, err
	}
	spans, start := make([]span.Span, len(ends)), 0
	for i, end := range ends {
		spans[i], start = span.Span{Low: slices.Min(found[start:end]), High: slices.Max(found[start:end])}, end
	}
	return span.Of(spans, times.Null), nil
}

// firstReaching returns for each bucket the first time that is in it or a later one, or else the type's last.
// It halves all the searches at once.
func (s *Scale) firstReaching(buckets []int64) ([]int64, error) {
	lows, highs := make([]int64, len(buckets)), make([]int64, len(buckets))
	for i, bucket := range buckets {
		if lows[i], highs[i] = s.words.Low, s.words.High; bucket == math.MinInt64 {
			highs[i] = lows[i]
		}
	}
	var open []int
	var middles []int64
	for {
		open, middles = open[:0], middles[:0]
		for i, low := range lows {
			if low < highs[i] {
				open, middles = append(open, i), append(middles, low+int64(uint64(highs[i]-low)/2))
			}
		}
		found, err := s.bucketsOf(middles)
		if err != nil || len(open) == 0 {
			return lows, err
		}
		for j, i := range open {
			if found[j] >= buckets[i] {
				highs[i] = middles[j]
			} else {
				lows[i] = middles[j] + 1
			}
		}
	}
}

// timesOf returns for each span of buckets one that has all their times. It is empty if there is no such bucket.
func (s *Scale) timesOf(buckets []span.Span) ([]span.Span, error) {
	extremes, err := s.bucketsOf([]int64{s.words.Low, s.words.High})
	if err != nil {
		return nil, err
	}
	least, greatest := extremes[0], extremes[1]
	// An end that is open needs no search.
	limits := slices.Repeat([]int64{math.MinInt64}, 2*len(buckets))
	for i, each := range buckets {
		if limits[2*i] = each.Low; each.High < greatest {
			limits[2*i+1] = each.High + 1
		}
	}
	firsts, err := s.firstReaching(limits)
	if err != nil {
		return nil, err
	}
	times := make([]span.Span, len(buckets))
	for i, each := range buckets {
		low, high := firsts[2*i], int64(math.MaxInt64)
		if each.High < greatest {
			high = firsts[2*i+1] - 1
		}
		if each.Low > greatest || each.High < least {
			low, high = 1, 0
		} else {
			low, high = low-s.slackAt(low), high+s.slackAt(high)
		}
		times[i] = span.Span{Low: low, High: high}
	}
	return times, nil
}

// slackAt returns how far from a time a search may have missed another of the same bucket.
func (s *Scale) slackAt(time int64) int64 {
	if len(s.changesNear(time)) > 0 {
		return longestSetback
	}
	return 0
}

// Times returns the times that are in some buckets. Where a zone's offset changes it has a few more.
func (s *Scale) Times(buckets span.Set) (span.Set, error) {
	times, err := s.timesOf(buckets.Spans)
	return span.Of(times, buckets.Null), err
}

// Bridged returns the same buckets in as few spans as it can: it fills the gaps in which no bucket starts.
func (s *Scale) Bridged(buckets span.Set) (span.Set, error) {
	gaps := span.Between(buckets.Bounds()).Without(buckets).Spans
	times, err := s.timesOf(gaps)
	spans := slices.Clone(buckets.Spans)
	for i, each := range times {
		if each.Low > each.High {
			spans = append(spans, gaps[i])
		}
	}
	return span.Of(spans, buckets.Null), err
}

// Ended returns the buckets that end at or before a word of the bucket's own type.
func (s *Scale) Ended(by int64) (span.Set, error) {
	next, err := s.firstReaching([]int64{min(by, math.MaxInt64-1) + 1})
	if err != nil || next[0] <= s.finite.Low {
		return span.Set{}, err
	}
	open, err := s.bucketsOf([]int64{next[0] - 1})
	if err != nil || open[0] == math.MinInt64 {
		return span.Set{}, err
	}
	return span.Between(math.MinInt64, open[0]-1), nil
}

// Grain returns the catalog.Rollup's. It is also the first call of the expression, which fails if its width is bad.
func (s *Scale) Grain() (uint8, error) {
	out, err := s.evaluate([]int64{0})
	if err != nil {
		return 0, err
	}
	if out.IsNull(0) {
		return 0, refuse("its bucket is always NULL")
	}
	limits, err := s.firstReaching([]int64{out.Words[0], min(out.Words[0], math.MaxInt64-1) + 1})
	if err != nil {
		return 0, err
	}
	// Months, and days in a zone, are up to a tenth shorter than others.
	width := uint64(limits[1] - limits[0])
	return uint8(min(max(bits.Len64(width-width/10), 1)-1, 62)), nil
}

// TimeType returns the type of the column that is bucketed.
func (s *Scale) TimeType() *types.Type { return s.time.Type() }
