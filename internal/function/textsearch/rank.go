package textsearch

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

// A rank is a real, and each step here rounds where PostgreSQL's does, so that ranks agree in their last digit.

// The bits of the normalization, each of which divides a rank by something.
const (
	byLogLength = 1 << iota
	byLength
	byCoverDistance
	byLexemes
	byLogLexemes
	byItselfPlusOne
)

// ranking is the arguments of one call. The vector and the query are not empty.
type ranking struct {
	vector        lexeme.Vector
	query         *lexeme.Query
	weights       [4]float32
	normalization int64
	watch         *function.Watch
}

func registerRanks(r *function.Registry) {
	for name, rank := range map[string]func(*ranking) float32{
		"ts_rank": (*ranking).byFrequency, "ts_rank_cd": (*ranking).byDensity,
	} {
		all := []*types.Type{types.ArrayOf(types.Float4), tsVector, tsQuery, types.Int4}
		for _, args := range [][]*types.Type{all, all[:3], all[1:], all[1:3]} {
			r.Func(name, types.Float4, ranked(rank), args...)
		}
	}
}

func ranked(rank func(*ranking) float32) function.Implementation {
	return func(call *function.Call) function.Kernel {
		var last lastQuery
		watch := call.NewWatch()
		return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
			r := ranking{weights: [...]float32{0.1, 0.2, 0.4, 1}, watch: watch}
			if call.Args[0].IsArray() {
				if err := r.setWeights(args[0]); err != nil {
					return types.Value{}, err
				}
				args = args[1:]
			}
			if r.vector, r.query = vectorIn(args[0]), last.load(args[1].Bytes); r.vector == "" || r.query == nil {
				return types.FloatValue(0), nil
			}
			if len(args) > 2 {
				r.normalization = args[2].Word
			}
			return types.FloatValue(float64(rank(&r))), watch.EndRow()
		})(call)
	}
}

// setWeights leaves the default for one that is negative.
func (r *ranking) setWeights(given types.Value) error {
	var array types.Array
	switch array.Decode(given); {
	case len(array.Dims) != 1:
		return pgerr.New(pgerr.ArraySubscriptError, "array of weight must be one-dimensional")
	case len(array.Elems) < len(r.weights):
		return pgerr.New(pgerr.ArraySubscriptError, "array of weight is too short")
	case slices.ContainsFunc(array.Elems, func(v types.Value) bool { return v.Null }):
		return pgerr.New(pgerr.NullValueNotAllowed, "array of weight must not contain nulls")
	}
	for i := range r.weights {
		if weight := array.Elems[i].Float(); weight > 1 {
			return pgerr.New(pgerr.InvalidParameterValue, "weight out of range")
		} else if weight >= 0 {
			r.weights[i] = float32(weight)
		}
	}
	return nil
}

// length counts the positions of the vector, and 1 for a lexeme that has none.
func (r *ranking) length() (words float64) {
	for e := range r.vector.All() {
		words += float64(max(len(e.Positions), 1))
	}
	return words
}

func log2(x float64) float64 { return math.Log(x) / math.Log(2) }

// byFrequency is ts_rank. A query whose top is AND or a phrase ranks by how near its lexemes are to each other.
func (r *ranking) byFrequency() float32 {
	operands := r.query.Operands()
	slices.SortStableFunc(operands, func(a, b *lexeme.Query) int { return strings.Compare(a.Text, b.Text) })
	operands = slices.CompactFunc(operands, func(a, b *lexeme.Query) bool { return a.Text == b.Text })
	var rank float32
	if len(operands) > 1 && (r.query.Op == lexeme.And || r.query.Op == lexeme.Phrase) {
		rank = r.nearness(operands)
	} else {
		rank = r.frequency(operands)
	}
	divide := func(bit int64, divisor func() float64) {
		if r.normalization&bit != 0 {
			rank = float32(float64(rank) / divisor())
		}
	}
	divide(byLogLength, func() float64 { return log2(r.length() + 1) })
	divide(byLength, r.length)
	divide(byLexemes, func() float64 { return float64(r.vector.Len()) })
	divide(byLogLexemes, func() float64 { return log2(float64(r.vector.Len() + 1)) })
	divide(byItselfPlusOne, func() float64 { return float64(rank + 1) })
	return rank
}

// frequency counts the nth occurrence of a lexeme 1/n² times, but its heaviest in full.
func (r *ranking) frequency(operands []*lexeme.Query) (rank float32) {
	const sumOfInverseSquares = 1.64493406685
	var positions []lexeme.Position
	for _, operand := range operands {
		for i, end := r.vector.Find(operand.Text, operand.IsPrefix); i < end && !r.watch.Stops(len(positions)); i++ {
			if positions = r.vector.AppendPositions(positions[:0], i); len(positions) == 0 {
				positions = append(positions, 0)
			}
			var sum, heaviest, itsShare float32 = 0, -1, 0
			for n, p := range positions {
				weight := r.weights[p.Weight()]
				share := weight / float32((n+1)*(n+1))
				if sum += share; weight > heaviest {
					heaviest, itsShare = weight, share
				}
			}
			rank = float32(float64(rank) + float64(heaviest+sum-itsShare)/sumOfInverseSquares)
		}
	}
	return rank / float32(len(operands))
}

// nearness takes each pair of occurrences of two operands as a chance, and returns the chance of any of them.
func (r *ranking) nearness(operands []*lexeme.Query) float32 {
	type occurring struct {
		positions []lexeme.Position
		isPlaced  bool
	}
	// earlier has the last entry that matched each operand.
	var earlier []occurring
	var rank float32 = -1
	for _, operand := range operands {
		var own occurring
		for i, end := r.vector.Find(operand.Text, operand.IsPrefix); i < end; i++ {
			own.positions = r.vector.AppendPositions(own.positions[:0], i)
			if own.isPlaced = len(own.positions) > 0; !own.isPlaced {
				own.positions = append(own.positions, lexeme.At(lexeme.MaxPlace, 0))
			}
			for _, other := range earlier {
				if r.watch.Stops(len(own.positions) * len(other.positions)) {
					return 0
				}
				rank = r.addPairs(rank, own.positions, other.positions, own.isPlaced && other.isPlaced)
			}
		}
		if own.positions != nil {
			earlier = append(earlier, own)
		}
	}
	if rank < 0 {
		return 1e-20
	}
	return rank
}

func (r *ranking) addPairs(rank float32, own, other []lexeme.Position, arePlaced bool) float32 {
	const farthest = 100
	for _, p := range own {
		for _, q := range other {
			var closeness float32 = 1e-30
			switch distance := max(p.Place()-q.Place(), q.Place()-p.Place()); {
			case distance == 0 && arePlaced:
				continue
			case distance > 0 && distance <= farthest:
				closeness = float32(1 / (1.005 + float64(0.05*math.Exp(float64(distance)/1.5-2))))
			}
			chance := float32(math.Sqrt(float64(r.weights[p.Weight()] * r.weights[q.Weight()] * closeness)))
			if rank >= 0 {
				chance = float32(1 - float64((1-float64(rank))*(1-float64(chance))))
			}
			rank = chance
		}
	}
	return rank
}

// hit is a position of the vector, with the operands that match it.
type hit struct {
	position lexeme.Position
	entry    int
	operands []*lexeme.Query
}

// hits returns those of the query in the order of the document.
func (r *ranking) hits() (hits []hit) {
	numbers := map[[2]int]int{}
	var positions []lexeme.Position
	for _, operand := range r.query.Operands() {
		for i, end := r.vector.Find(operand.Text, operand.IsPrefix); i < end && !r.watch.Stops(len(positions)); i++ {
			positions = r.vector.AppendPositions(positions[:0], i)
			for _, p := range positions {
				if !operand.Accepts(p) {
					continue
				}
				number, isKnown := numbers[[2]int{i, int(p)}]
				if !isKnown {
					number, hits = len(hits), append(hits, hit{position: p, entry: i})
					numbers[[2]int{i, int(p)}] = number
				}
				hits[number].operands = append(hits[number].operands, operand)
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(a.position.Place()-b.position.Place(), cmp.Compare(a.position, b.position), a.entry-b.entry)
	})
	return hits
}

// stretch is the subject that has some places of each operand.
type stretch map[*lexeme.Query][]int

func (s stretch) has(operand *lexeme.Query) bool { return len(s[operand]) > 0 }

func (s stretch) places(operand *lexeme.Query) ([]int, verdict) {
	return s[operand], verdictOf(s.has(operand))
}

func (s stretch) add(place int, operands []*lexeme.Query) {
	for _, operand := range operands {
		if at, found := slices.BinarySearch(s[operand], place); !found {
			s[operand] = slices.Insert(s[operand], at, place)
		}
	}
}

// nextCover returns the first and the last of the next hits that match the query, and that would not with one fewer.
func (r *ranking) nextCover(hits []hit, from int) (first, last int, found bool) {
	// grow takes in hits, by a step, until they match.
	grow := func(at, step int) (int, bool) {
		for s := (stretch{}); at >= from && at < len(hits) && !r.watch.Stops(len(hits)); at += step {
			if s.add(hits[at].position.Place(), hits[at].operands); matches(s, r.query) {
				return at, true
			}
		}
		return 0, false
	}
	for ; !found; from++ {
		if last, found = grow(from, 1); !found {
			return 0, 0, false
		}
		first, found = grow(last, -1)
	}
	return first, last, true
}

// byDensity is ts_rank_cd. Each cover adds the harmonic mean of its weights, over the words in it that are no hits.
func (r *ranking) byDensity() float32 {
	var rank, covers, lastMiddle, crowding float64
	hits := r.hits()
	for first, last, found := r.nextCover(hits, 0); found; first, last, found = r.nextCover(hits, first+1) {
		inverses := 0.0
		for _, h := range hits[first : last+1] {
			inverses += 1 / float64(r.weights[h.position.Weight()])
		}
		start, end := hits[first].position.Place(), hits[last].position.Place()
		others := (end - start) - (last - first)
		if others < 0 {
			others = (last - first) / 2 // Several lexemes share a place.
		}
		rank += float64(last-first+1) / inverses / float64(1+others)
		middle := float64(start+end) / 2
		if covers > 0 && middle > lastMiddle {
			crowding += 1 / (middle - lastMiddle)
		}
		covers, lastMiddle = covers+1, middle
	}
	divide := func(bit int64, divisor func() float64) {
		if r.normalization&bit != 0 {
			rank /= divisor()
		}
	}
	divide(byLogLength, func() float64 { return math.Log(r.length() + 1) })
	divide(byLength, r.length)
	if crowding > 0 {
		divide(byCoverDistance, func() float64 { return covers / crowding })
	}
	divide(byLexemes, func() float64 { return float64(r.vector.Len()) })
	divide(byLogLexemes, func() float64 { return log2(float64(r.vector.Len() + 1)) })
	divide(byItselfPlusOne, func() float64 { return rank + 1 })
	return float32(rank)
}
