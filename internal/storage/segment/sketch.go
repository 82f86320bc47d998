package segment

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/encoding"
	"qserver/internal/storage/record"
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

// minSketchedRows is the fewest rows whose sketch is stored.
// That of fewer would be large beside them, and is soon made.
const minSketchedRows = 4 * BlockRows

// addTo adds the column's values to a sketch. It runs under disk.Guard.
func (c *Column) addTo(total *Sketch) {
	if c.isUniform() {
		total.addAll(NewDecoder(typeOfRep[c.rep]).Read(c, Selection{End: 1}))
		return
	}
	stored := &c.directory().sketch
	if stored.Load() == nil {
		sketch, decoder := new(Sketch), NewDecoder(c.carrier())
		for number := range c.blockCount() {
			sketch.addAll(decoder.Read(c, c.block(number)).Flatten())
		}
		stored.Store(sketch)
	}
	for i, rank := range stored.Load() {
		total[i] = max(total[i], rank)
	}
}

// addAll adds the values of a flat vector.
func (s *Sketch) addAll(v *vector.Vector) {
	switch v.Type.Rep {
	case types.RepBytes:
		for row := range v.Words {
			if !v.IsNull(row) {
				s.add(xxh3.HashString(v.Text(row)))
			}
		}
	case types.RepInterval:
		for row, word := range v.Words {
			if !v.IsNull(row) {
				s.add(mix(uint64(word) ^ mix(uint64(v.High[row]))))
			}
		}
	default:
		nulls := v.Nulls
		for row, word := range v.Words {
			if nulls == nil || !nulls[row] {
				s.add(mix(uint64(word)))
			}
		}
	}
}

// write stores the registers as a block, since they are small numbers.
func (s *Sketch) write(w *record.Writer) {
	var ranks [len(s)]int64
	for i, rank := range s {
		ranks[i] = int64(rank)
	}
	e := encoding.NewEncoder()
	e.Integers(ranks[:])
	w.Bytes(e.Finish())
}

func readSketch(r *record.Reader) *Sketch {
	s := new(Sketch)
	var ranks [len(s)]int64
	block := encoding.Words(encoding.Padded(r.Bytes()))
	r.Require(encoding.Try(func() { block.Read(ranks[:], encoding.Rows{End: len(s)}) }))
	for i, rank := range ranks {
		s[i] = uint8(rank)
	}
	return s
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

// Add adds a column of a type.
func (s *Summary) Add(t *types.Type, c *Column) {
	// Damage only worsens the estimate. It is for the statement's scan to report, if that needs the column.
	_ = disk.Guard(func() { c.addTo(&s.Sketch) })
	s.Nulls += int64(c.nulls)
	low, high := c.Bounds()
	switch {
	case low > high:
	case c.rep == types.RepInt, c.rep == types.RepNumeric && c.hasOneScale():
		s.widen(t, types.Value{Word: low, High: c.scale}, types.Value{Word: high, High: c.scale})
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
