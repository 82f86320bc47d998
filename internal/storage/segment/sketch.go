package segment

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"qserver/internal/types"
	"qserver/internal/vector"
)

const sketchBits = 9

// Sketch is a HyperLogLog count of distinct values, within about 5%. Those of segments merge without loss.
type Sketch [1 << sketchBits]uint8

func (s *Sketch) add(hash uint64) {
	register := &s[hash>>(64-sketchBits)]
	*register = max(*register, uint8(bits.TrailingZeros64(hash|1<<(64-sketchBits)))+1)
}

// Distinct returns the estimate.
func (s *Sketch) Distinct() int64 {
	const registers = float64(len(s))
	var sum, empty float64
	for _, rank := range s {
		sum += 1 / float64(uint64(1)<<(rank&63))
		empty += float64(count(rank == 0))
	}
	estimate := 0.7213 / (1 + 1.079/registers) * registers * registers / sum
	if estimate <= 2.5*registers && empty > 0 {
		estimate = registers * math.Log(registers/empty)
	}
	return int64(math.Round(estimate))
}

// mix scrambles a word, one to one. It is SplitMix64's output function.
func mix(word uint64) uint64 {
	word += 0x9e3779b97f4a7c15
	word = (word ^ word>>30) * 0xbf58476d1ce4e5b9
	word = (word ^ word>>27) * 0x94d049bb133111eb
	return word ^ word>>31
}

// distinctValues returns the column's sketch. A column in memory makes it when first asked.
func (c *Column) distinctValues() *Sketch {
	c.sketchOnce.Do(func() {
		if c.sketch != nil {
			return
		}
		c.sketch = new(Sketch)
		if c.entries > 0 {
			for code := range c.entries {
				c.sketch.add(xxh3.Hash(c.heap.data[c.offsets.at(code):c.offsets.at(code+1)]))
			}
			return
		}
		decoder := NewDecoder(typeOfRep[c.rep])
		for start := 0; start < c.rows; start += BlockRows {
			c.sketch.addAll(decoder.Read(c, Selection{Start: start, End: min(start+BlockRows, c.rows)}))
		}
	})
	return c.sketch
}

func (s *Sketch) addAll(v *vector.Vector) {
	for row, word := range v.Words {
		switch {
		case v.IsNull(row):
		case v.Type.Rep == types.RepBytes:
			s.add(xxh3.HashString(v.Text(row)))
		case v.Type.Rep == types.RepInterval:
			s.add(mix(uint64(word) ^ mix(uint64(v.High[row]))))
		default:
			s.add(mix(uint64(word)))
		}
	}
}

// Summary gathers what the planner is told about a column, from its parts in several segments.
type Summary struct {
	Sketch Sketch
	Nulls  int64
	// Min and Max are NULL while no value has been added, and for good once Unbounded.
	Min, Max  types.Value
	Unbounded bool
}

// NewSummary returns the summary of no rows.
func NewSummary() *Summary { return &Summary{Min: types.Null(), Max: types.Null()} }

// Add adds a column of a type. It reads no file.
func (s *Summary) Add(t *types.Type, c *Column) {
	for i, rank := range c.distinctValues() {
		s.Sketch[i] = max(s.Sketch[i], rank)
	}
	for _, b := range c.blocks {
		s.Nulls += int64(b.nulls)
	}
	low, high := c.bounds()
	switch {
	case low > high:
	case c.rep == types.RepInt, c.rep == types.RepNumeric && c.hasOneScale():
		s.widen(t, types.Value{Word: low, High: c.high.base}, types.Value{Word: high, High: c.high.base})
	case c.rep == types.RepFloat:
		s.widen(t, floatOfKey(low), floatOfKey(high))
	default:
		s.Min, s.Max, s.Unbounded = types.Null(), types.Null(), true
	}
}

// AddConstant adds rows that all have one value.
func (s *Summary) AddConstant(t *types.Type, value types.Value, rows int) {
	if value.Null {
		s.Nulls += int64(rows)
	} else {
		s.Add(t, encodeColumn(0, vector.Of(t, value)))
	}
}

func (s *Summary) widen(t *types.Type, low, high types.Value) {
	if s.Unbounded {
		return
	}
	if s.Min.Null || t.Compare(low, s.Min) < 0 {
		s.Min = low
	}
	if s.Max.Null || t.Compare(high, s.Max) > 0 {
		s.Max = high
	}
}

func floatOfKey(key int64) types.Value {
	if key < 0 {
		return types.Value{Word: -key | math.MinInt64}
	}
	return types.Value{Word: key}
}
