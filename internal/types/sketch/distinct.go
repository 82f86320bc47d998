package sketch

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Distinct is a HyperLogLog of 64-bit hashes. The first bits of a hash choose a register, which keeps the greatest
// rank that it has been given: the place of the first 1 among the other bits. While few registers are in use it lists
// those of a far larger sketch, so that a small count is nearly always exact. The zero Distinct is empty.
//
// Its encoding has the precision, and then either 0 and the differences between the entries of the list as varints,
// or 1 and a byte for each register.
type Distinct struct {
	// precision is the number of bits that choose a register.
	precision uint8
	// list has, in order, a register's number at listPrecision and then its rank, until there are registers.
	list      []uint32
	registers []uint8
}

// The limits of a precision.
const (
	LeastPrecision = 4
	MostPrecision  = 18
)

const (
	distinctKind  = 'H'
	listPrecision = 26
	rankBits      = 6
	rankMask      = 1<<rankBits - 1
	// longestList bounds the cost of an insertion.
	longestList = 4096
)

// split returns the register and the rank of a hash.
func split(hash uint64, precision uint8) (register uint32, rank uint8) {
	return uint32(hash >> (64 - precision)), uint8(bits.LeadingZeros64(hash<<precision|1<<(precision-1))) + 1
}

// join returns a hash that splits into a register and a rank. At a lower precision it splits as they all would.
func join(register uint32, rank, precision uint8) uint64 {
	return uint64(register)<<(64-precision) | 1<<(64-precision)>>rank
}

func (d *Distinct) listLimit() int { return min(1<<d.precision/4, longestList) }

// IsEmpty reports whether there is no value. An empty sketch has no encoding.
func (d *Distinct) IsEmpty() bool { return d.precision == 0 }

// Size returns the bytes that the sketch points to.
func (d *Distinct) Size() int { return 4*cap(d.list) + cap(d.registers) }

// Add counts a hash. A sketch has the lowest precision that it has been given.
func (d *Distinct) Add(hash uint64, precision uint8) {
	if precision != d.precision {
		d.lowerTo(precision)
	}
	d.add(hash)
}

func (d *Distinct) add(hash uint64) {
	if len(d.registers) > 0 {
		register, rank := split(hash, d.precision)
		d.registers[register] = max(d.registers[register], rank)
		return
	}
	register, rank := split(hash, listPrecision)
	entry := register<<rankBits | uint32(rank)
	i, _ := slices.BinarySearch(d.list, register<<rankBits)
	if i < len(d.list) && d.list[i]>>rankBits == register {
		d.list[i] = max(d.list[i], entry)
		return
	}
	if d.list = slices.Insert(d.list, i, entry); len(d.list) > d.listLimit() {
		d.useRegisters()
	}
}

func (d *Distinct) useRegisters() {
	listed := Distinct{list: d.list}
	d.list, d.registers = nil, make([]uint8, 1<<d.precision)
	d.addAll(&listed)
}

func (d *Distinct) addAll(other *Distinct) {
	for _, entry := range other.list {
		d.add(join(entry>>rankBits, uint8(entry&rankMask), listPrecision))
	}
	for register, rank := range other.registers {
		if rank > 0 {
			d.add(join(uint32(register), rank, other.precision))
		}
	}
}

func (d *Distinct) lowerTo(precision uint8) {
	if !d.IsEmpty() && d.precision <= precision {
		return
	}
	finer := *d
	*d = Distinct{precision: precision}
	if len(finer.registers) > 0 {
		d.useRegisters()
	}
	d.addAll(&finer)
}

// Merge counts the values of another sketch too.
func (d *Distinct) Merge(other *Distinct) error {
	if other.IsEmpty() {
		return nil
	}
	d.lowerTo(other.precision)
	if len(other.registers) > 0 && len(d.registers) == 0 {
		d.useRegisters()
	}
	if len(other.registers) == 0 || other.precision != d.precision {
		d.addAll(other)
		return nil
	}
	for i, rank := range other.registers {
		d.registers[i] = max(d.registers[i], rank)
	}
	return nil
}

// Count estimates the number of different hashes. For registers it uses the improved estimator of Otmar Ertl's
// "New cardinality estimation algorithms for HyperLogLog sketches", which needs no table of corrections.
func (d *Distinct) Count() int64 {
	if len(d.registers) == 0 {
		return int64(len(d.list))
	}
	var withRank [rankMask + 1]float64
	for _, rank := range d.registers {
		withRank[rank]++
	}
	// The term for full registers is left out, as it would take 2^46 values to fill one.
	m, sum := float64(len(d.registers)), 0.0
	for rank := rankMask; rank > 0; rank-- {
		sum = (sum + withRank[rank]) / 2
	}
	sum += m * sigma(withRank[0]/m)
	alpha := 1 / (2 * math.Ln2) / (1 + 1.079/m)
	return int64(min(math.Round(alpha*m*m/sum), 1<<62))
}

// sigma is x + the sum of x^(2^k) * 2^(k-1) over k >= 1, for x below 1.
func sigma(x float64) float64 {
	sum := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		sum += x * weight
	}
	return sum
}

// Append appends the encoding.
func (d *Distinct) Append(dst []byte) []byte {
	dst = append(dst, distinctKind, version, d.precision)
	if len(d.registers) > 0 {
		return append(append(dst, 1), d.registers...)
	}
	dst = append(dst, 0)
	var last uint32
	for _, entry := range d.list {
		dst, last = binary.AppendUvarint(dst, uint64(entry-last)), entry
	}
	return dst
}

// Decode makes d the sketch with an encoding. It reuses d's memory.
func (d *Distinct) Decode(data string) error {
	r := newReader(data, distinctKind)
	*d = Distinct{precision: uint8(r.number(MostPrecision)), list: d.list[:0], registers: d.registers[:0]}
	r.require(d.precision >= LeastPrecision)
	if hasRegisters := r.number(1) == 1; hasRegisters {
		if r.require(len(r.rest) == 1<<d.precision); r.err == nil {
			d.registers = append(d.registers, r.rest...)
			highest := slices.Max(d.registers)
			r.require(highest > 0 && highest <= 65-d.precision)
		}
		return r.err
	}
	var last uint32
	for r.more() {
		entry := last + uint32(r.number(uint64(math.MaxUint32-last)))
		isNew, rank := len(d.list) == 0 || entry>>rankBits > last>>rankBits, entry&rankMask
		r.require(isNew && rank > 0 && rank <= 65-listPrecision && len(d.list) < d.listLimit())
		d.list, last = append(d.list, entry), entry
	}
	r.require(len(d.list) > 0)
	return r.err
}
