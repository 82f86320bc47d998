package segment

import (
	"cmp"

	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Statistics is what is known of a block, or of a whole column, without reading its values.
type Statistics struct {
	Rows, Nulls int
	// keys has the least and the greatest order key, and scale is that of numerics, or mixedScales.
	keys  interval
	scale int64
}

// Statistics describes all the rows, or those of one block.
func (c *Column) Statistics(rows Selection) Statistics {
	s := Statistics{Rows: rows.Len(), scale: mixedScales}
	if c.hasOneScale() {
		s.scale = c.scale
	}
	if rows.Len() == c.rows {
		s.keys.low, s.keys.high = c.Bounds()
		s.Nulls = c.Nulls()
	} else {
		s.keys.low, s.keys.high, s.Nulls = c.BlockBounds(rows.Start / BlockRows)
	}
	return s
}

// StatisticsOf describes one value.
func StatisticsOf(t *types.Type, value types.Value) Statistics {
	return encodeColumn(0, vector.Of(t, value)).Statistics(Selection{End: 1})
}

// Repeated returns the statistics of so many copies of one value.
func (s Statistics) Repeated(rows int) Statistics {
	s.Rows, s.Nulls = rows, s.Nulls*rows
	return s
}

// Verdict says how many of some rows pass a test. That of several tests together is the least of theirs.
type Verdict uint8

// The verdicts.
const (
	NonePass Verdict = iota
	// SomeMayPass says nothing.
	SomeMayPass
	AllPass
)

// Judge says how many of the rows, which have a type, pass a predicate.
func (s Statistics) Judge(t *types.Type, p *filter.Predicate) Verdict {
	// A longer list is left to the scan, which sorts it.
	const longestList = 16
	verdict := SomeMayPass
	switch {
	case p.Kind == filter.IsNull && s.Nulls == s.Rows:
		return AllPass
	case p.Kind == filter.IsNull && s.Nulls == 0, s.Nulls == s.Rows:
		return NonePass
	case p.Kind == filter.IsNotNull:
		verdict = AllPass
	case p.Kind == filter.Compare:
		verdict = s.judgeValues(t, p.Op, p.Value)
	case p.Kind == filter.In && len(p.Values) <= longestList:
		verdict = NonePass
		for _, value := range p.Values {
			verdict = max(verdict, s.judgeValues(t, types.Equal, value))
		}
	}
	if s.Nulls > 0 {
		return min(verdict, SomeMayPass)
	}
	return verdict
}

// judgeValues judges a comparison of the rows that are not NULL.
func (s Statistics) judgeValues(t *types.Type, op types.CompareOp, value types.Value) Verdict {
	if op == types.NotEqual && !value.Null {
		return AllPass - s.judgeValues(t, types.Equal, value)
	}
	may, exact := intervalOf(t, s.scale, op, value)
	sure := may
	if !exact {
		sure = nothing
	}
	if !value.Null && t.Rep == types.RepBytes && !t.HasKey() {
		key := textKey(value.Bytes)
		switch {
		case isWholeText(t, key):
			sure = intervalAround(op, key, false)
			may = sure
		case op.Holds(-1):
			sure = intervalAround(types.Less, key, false)
		case op.Holds(1):
			sure = intervalAround(types.Greater, key, false)
		}
	}
	switch {
	case may.intersect(s.keys).isEmpty():
		return NonePass
	case sure.intersect(s.keys) == s.keys:
		return AllPass
	}
	return SomeMayPass
}

// isWholeText reports whether only one string has an order key. Text has no zero byte, so one in its key is padding.
func isWholeText(t *types.Type, key int64) bool {
	return t.Category == types.CategoryString && byte(key) == 0
}

// Rank places a value among those of its type.
type Rank struct {
	// key is a numeric, or else has an order key in its word.
	key types.Value
	// IsExact says that the values of this rank are equal. Otherwise they only begin alike.
	IsExact bool
}

// Extreme returns the rank of the least or the greatest value, if the statistics show it. Some row is not NULL.
func (s Statistics) Extreme(t *types.Type, greatest bool) (_ Rank, ok bool) {
	rank := Rank{key: types.IntValue(s.keys.low), IsExact: true}
	if greatest {
		rank.key.Word = s.keys.high
	}
	switch t.Rep {
	case types.RepNumeric:
		rank.key.High = s.scale
		return rank, s.scale != mixedScales
	case types.RepBytes:
		rank.IsExact = isWholeText(t, rank.key.Word)
	}
	return rank, t.Rep == types.RepFloat || !t.HasKey()
}

// Compare orders two ranks of a type.
func (r Rank) Compare(t *types.Type, other Rank) int {
	if t.Rep == types.RepNumeric && r.key.High != other.key.High {
		return t.Compare(r.key, other.key)
	}
	return cmp.Compare(r.key.Word, other.key.Word)
}
