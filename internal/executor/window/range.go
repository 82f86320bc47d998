package window

import (
	"cmp"
	"math"
	"sort"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// mark is a key moved by a RANGE offset.
type mark struct {
	value types.Value
	// beyond is 1 or -1 where that is past the greatest or least value of the type.
	beyond int
	// anywhere is set for an infinity moved back by an infinity, which every value but NaN is level with.
	anywhere bool
}

// mover moves a key by the offset, down if sign is -1.
type mover func(key types.Value, sign int) mark

// rangeEdge is the first row at or past the mark for a frame's start, and the first past it for its end.
func (p *Partitions) rangeEdge(offset types.Value, preceding, isEnd bool) (edge, error) {
	keys, order := p.part.rows.Columns[p.peers[0]], p.order[0]
	move, err := newMover(keys.Type, offset, p.eval.Function.Env)
	if err != nil {
		return nil, err
	}
	ascending, sign := signOf(!order.Descending), signOf(preceding == order.Descending)
	isPlain, found := vector.IsPlainInt(keys.Type), 0
	keys.Flatten()
	return func(at *place, row int32) int64 {
		if keys.IsNull(int(row)) {
			return at.peers.side(isEnd)
		}
		target := move(keys.Value(int(row)), sign)
		byWords := isPlain && !target.anywhere && target.beyond == 0
		found = searchNear(int(at.partition.start), int(at.partition.end), found, func(other int) bool {
			var past int
			switch {
			case keys.IsNull(other):
				return !order.NullsFirst
			case byWords:
				past = ascending * cmp.Compare(keys.Words[other], target.value.Word)
			default:
				past = ascending * target.compare(keys.Value(other), keys.Type)
			}
			return past > 0 || (past == 0 && !isEnd)
		})
		return int64(found)
	}, nil
}

// searchNear returns the first row from low up to high that is reached, or high. It is quick if that is at a guess or
// just after it, as one row's edge is to the last one's. An edge can move back, where months or days differ in length.
func searchNear(low, high, guess int, reached func(row int) bool) int {
	if low < guess && guess <= high && !reached(guess-1) {
		low = guess
	}
	for step := 1; low+step <= high; step *= 2 {
		if reached(low + step - 1) {
			high = low + step - 1
			break
		}
		low += step
	}
	return low + sort.Search(high-low, func(i int) bool { return reached(low + i) })
}

func signOf(positive bool) int {
	if positive {
		return 1
	}
	return -1
}

// compare orders a key against the mark.
func (m mark) compare(key types.Value, t *types.Type) int {
	switch {
	case m.anywhere && isNaN(key, t):
		return 1
	case m.anywhere:
		return 0
	case m.beyond != 0:
		return -m.beyond
	}
	return t.Compare(key, m.value)
}

func isNaN(v types.Value, t *types.Type) bool {
	return (t.Rep == types.RepFloat && math.IsNaN(v.Float())) || (t.Rep == types.RepNumeric && v.Decimal().IsNaN())
}

func newMover(t *types.Type, offset types.Value, env *types.Env) (mover, error) {
	var move mover
	var valid bool
	switch {
	case t.IsInteger(), t.Is(types.Time):
		// A time of day ignores the offset's days and months, and does not wrap round.
		move, valid = wordMover(offset.Word), offset.Word >= 0
	case t.Is(types.TimeTZ):
		move, valid = zonedTimeMover(offset.Word), offset.Word >= 0
	case t.Rep == types.RepFloat:
		move, valid = floatMover(offset.Float()), offset.Float() >= 0
	case t.Rep == types.RepNumeric:
		move, valid = numericMover(offset), !offset.Decimal().IsNaN() && offset.Decimal().Sign() >= 0
	case t.Is(types.Interval):
		move, valid = intervalMover(offset.AsInterval()), offset.AsInterval().Sign() >= 0
	case t.Is(types.Timestamp):
		move, valid = timestampMover(offset.AsInterval(), nil), offset.AsInterval().Sign() >= 0
	case t.Is(types.TimestampTZ):
		move, valid = timestampMover(offset.AsInterval(), env.TimeZone), offset.AsInterval().Sign() >= 0
	default:
		return nil, pgerr.Unsupported("RANGE with an offset on type %s", t)
	}
	if !valid {
		return nil, pgerr.New(pgerr.InvalidPrecedingOrFollowingSize,
			"invalid preceding or following size in window function")
	}
	return move, nil
}

func wordMover(offset int64) mover {
	return func(key types.Value, sign int) mark {
		moved := key.Word + int64(sign)*offset
		if offset != 0 && (moved > key.Word) != (sign > 0) {
			return mark{beyond: sign}
		}
		return mark{value: types.IntValue(moved)}
	}
}

func zonedTimeMover(offset int64) mover {
	// No two times are this far apart, whatever their zones.
	const widest = 3 * datetime.Day
	return func(key types.Value, sign int) mark {
		if offset > widest {
			return mark{beyond: sign}
		}
		clock, zone := datetime.UnpackTimeTZ(key.Word)
		return mark{value: types.IntValue(datetime.PackTimeTZ(clock+int64(sign)*offset, zone))}
	}
}

func floatMover(offset float64) mover {
	return func(key types.Value, sign int) mark {
		moved := key.Float() + float64(sign)*offset
		return mark{value: types.FloatValue(moved), anywhere: math.IsNaN(moved) && !math.IsNaN(key.Float())}
	}
}

func numericMover(offset types.Value) mover {
	return func(key types.Value, sign int) mark {
		step := offset.Decimal()
		if sign < 0 {
			step = step.Neg()
		}
		moved, err := key.Decimal().Add(step)
		if err != nil {
			return mark{beyond: sign}
		}
		return mark{value: types.NumericValue(moved), anywhere: moved.IsNaN() && !key.Decimal().IsNaN()}
	}
}

func intervalMover(offset datetime.Interval) mover {
	return func(key types.Value, sign int) mark {
		move := key.AsInterval().Add
		if sign < 0 {
			move = key.AsInterval().Subtract
		}
		moved, err := move(offset)
		return movedOrLost(types.FromInterval(moved), err, sign, key.AsInterval().IsFinite())
	}
}

func timestampMover(offset datetime.Interval, zone *datetime.Zone) mover {
	return func(key types.Value, sign int) mark {
		move := datetime.AddInterval
		if sign < 0 {
			move = datetime.SubtractInterval
		}
		moved, err := move(key.Word, offset, zone)
		return movedOrLost(types.IntValue(moved), err, sign, datetime.IsFinite(key.Word))
	}
}

// movedOrLost reads the outcome of time arithmetic, which fails on overflow and on opposite infinities.
func movedOrLost(moved types.Value, err error, sign int, keyIsFinite bool) mark {
	if err == nil {
		return mark{value: moved}
	}
	return mark{beyond: sign, anywhere: !keyIsFinite}
}
