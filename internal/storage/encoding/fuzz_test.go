package encoding

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

// The decoders' fuzz tests fail at any panic but ErrMalformed.
// Their blocks are short, so that most changes hit a header.
const fuzzedRows = 150

func FuzzWords(f *testing.F) {
	for i, s := range shapes {
		block, _ := encodeWords(s.values(rand.New(rand.NewPCG(1, 2)), fuzzedRows), s.floats)
		f.Add([]byte(block), uint64(i))
	}
	f.Fuzz(func(_ *testing.T, data []byte, seed uint64) {
		block, r := Words(Padded(data)), rand.New(rand.NewPCG(seed, 0))
		rows := someRows(r, fuzzedRows)
		Try(func() { block.Read(make([]int64, rows.len()), rows) })
		Try(func() { new(Window).Move(block, rows.Start) })
		Try(func() { block.ReadNarrow(make([]int32, rows.len()), rows) })
		Try(func() { block.KeepBetween(-r.Int64N(100), r.Int64N(100), rows, make([]int32, rows.len())) })
		Try(func() { block.KeepFloatsBetween(-r.Float64(), r.ExpFloat64(), rows, make([]int32, rows.len())) })
	})
}

func FuzzFlags(f *testing.F) {
	for seed := range uint64(8) {
		block, _ := encodeFlags(rand.New(rand.NewPCG(seed, 0)), fuzzedRows)
		f.Add([]byte(block), seed)
	}
	f.Fuzz(func(_ *testing.T, data []byte, seed uint64) {
		rows := someRows(rand.New(rand.NewPCG(seed, 0)), fuzzedRows)
		Try(func() { Flags(Padded(data)).Keep(true, rows, make([]int32, rows.len())) })
	})
}

func FuzzTexts(f *testing.F) {
	for i, s := range textShapes {
		block, symbols := encodeTexts(makeTexts(rand.New(rand.NewPCG(1, 2)), fuzzedRows, s.text))
		f.Add([]byte(block), symbols, uint64(i))
	}
	f.Fuzz(func(_ *testing.T, data, symbols []byte, seed uint64) {
		block, rows := Texts(Padded(data)), someRows(rand.New(rand.NewPCG(seed, 0)), fuzzedRows)
		Try(func() { block.Width(rows) })
		Try(func() { readTexts(block, rows, TextSource{Symbols: ParseSymbolTable(symbols)}) })
	})
}

// FuzzRoundTrip puts any words among those of a shape.
func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x00\x00\x00\x00\x80"), uint64(0))
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := shapes[r.IntN(len(shapes))]
		values := s.values(r, 1+r.IntN(2*fuzzedRows))
		for ; len(data) >= 8; data = data[8:] {
			values[r.IntN(len(values))] = int64(binary.LittleEndian.Uint64(data))
		}
		checkWords(t, r, values, s.floats)
	})
}
