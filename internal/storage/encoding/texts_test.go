package encoding

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"qserver/internal/storage/cache"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func randomBytes(r *rand.Rand, length int) string {
	bytes := make([]byte, length)
	for i := range bytes {
		bytes[i] = byte(r.Uint32())
	}
	return string(bytes)
}

var vocabulary = strings.Fields("pump valve boiler north south pressure " +
	"rises falls slowly above below the of limit alarm cleared été")

func prose(r *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		text.WriteString(vocabulary[r.IntN(len(vocabulary))] + " ")
	}
	return text.String()
}

// textShapes have the encoding that a full block must get, and the greatest share of its bytes that it may take.
var textShapes = []struct {
	name  string
	uses  Kind
	share float64
	text  func(r *rand.Rand) string
}{
	{"uuid", Plain, 1.001, func(r *rand.Rand) string { return randomBytes(r, 16) }},
	{"noise", Plain, 1.05, func(r *rand.Rand) string { return randomBytes(r, r.IntN(100)) }},
	{"comment", Symbols, 0.3, func(r *rand.Rand) string { return prose(r, r.IntN(12)) }},
	{"escapes", Symbols, 0.6, func(r *rand.Rand) string {
		return prose(r, r.IntN(9)) + strings.Repeat("\xff", r.IntN(3)) +
			randomBytes(r, r.IntN(4)) + strings.Repeat("\x00", r.IntN(3))
	}},
	{"a few long", Symbols, 0.5, func(r *rand.Rand) string {
		return prose(r, 1+5000*bit(r.IntN(1000) == 0)) + randomBytes(r, r.IntN(2))
	}},
	{"json", Zstd, 0.08, func(r *rand.Rand) string {
		return fmt.Sprintf(`{"device": %d, "firmware": "4.2.1-stable", "location": {"site": "plant", "hall": %d}, `+
			`"status": "%s", "checks": ["temperature", "humidity", "vibration"], "acknowledged": false}`,
			r.IntN(99), r.IntN(9), prose(r, 1))
	}},
}

func makeTexts(r *rand.Rand, count int, text func(*rand.Rand) string) (texts []string, bytes int) {
	for range count {
		texts = append(texts, text(r))
		bytes += len(texts[len(texts)-1])
	}
	return texts, bytes
}

// encodeTexts returns a block, and the stored form of its symbols.
func encodeTexts(texts []string, bytes int) (block Texts, symbols []byte) {
	text := func(i int) string { return texts[i] }
	plan, e := PlanTexts(len(texts), bytes, text), NewEncoder()
	defer plan.Close()
	if e.Texts(len(texts), text, plan); plan.Symbols() != nil {
		symbols = plan.Symbols().Append(nil)
	}
	return e.Finish(), symbols
}

func readTexts(block Texts, rows Rows, source TextSource) (texts []string) {
	v := vector.New(types.Bytea)
	v.Reset(rows.len())
	v.Heap = block.Read(v.Words, []byte("before"), rows, source)
	for i := range v.Words {
		texts = append(texts, v.Text(i))
	}
	return texts
}

func TestTextsRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range textShapes {
		for _, count := range []int{BlockRows, 1, 2, 70, 1 + r.IntN(BlockRows)} {
			texts, bytes := makeTexts(r, count, s.text)
			block, symbols := encodeTexts(texts, bytes)
			kind, share := Kind(block[0]), float64(len(block))/float64(bytes)
			if count == BlockRows && (kind != s.uses || share > s.share) {
				t.Errorf("%s takes %.3f of its bytes as %v, want at most %v as %v", s.name, share, kind, s.share, s.uses)
			}
			source := TextSource{Symbols: ParseSymbolTable(symbols)}
			if count%2 == 0 {
				source.Pages = make([]cache.Slot[[]byte], Pages(bytes))
			}
			for range 30 {
				rows := someRows(r, count)
				if got := readTexts(block, rows, source); !slices.Equal(got, valuesAt(texts, rows)) {
					t.Fatalf("%s: rows %v are %q, want %q", s.name, rows, got, valuesAt(texts, rows))
				}
				if got, want := block.Width(rows), len(strings.Join(valuesAt(texts, rows), "")); got < want {
					t.Fatalf("%s: rows %v have the width %d, want at least %d", s.name, rows, got, want)
				}
			}
		}
	}
}

func TestBlockThatTheTableDoesNotSuitStaysPlain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	usual, bytes := makeTexts(r, BlockRows, func(r *rand.Rand) string { return prose(r, 5) })
	odd, _ := makeTexts(r, BlockRows, func(r *rand.Rand) string { return randomBytes(r, 20) })
	plan, e := PlanTexts(len(usual), bytes, func(i int) string { return usual[i] }), NewEncoder()
	defer plan.Close()
	e.Texts(len(odd), func(i int) string { return odd[i] }, plan)
	block := Texts(e.Finish())
	if Kind(block[0]) != Plain || !slices.Equal(readTexts(block, Rows{End: BlockRows}, TextSource{}), odd) {
		t.Errorf("the block is %v, want the same strings, plain", Kind(block[0]))
	}
}

func BenchmarkTexts(b *testing.B) {
	for _, s := range textShapes {
		texts, bytes := makeTexts(rand.New(rand.NewPCG(1, 2)), BlockRows, s.text)
		block, symbols := encodeTexts(texts, bytes)
		text, source := func(i int) string { return texts[i] }, TextSource{Symbols: ParseSymbolTable(symbols)}
		spans, heap := make([]int64, BlockRows), []byte{}
		b.Run(s.name+"/plan", func(b *testing.B) {
			for b.Loop() {
				PlanTexts(BlockRows, bytes, text).Close()
			}
		})
		b.Run(s.name+"/encode block", func(b *testing.B) {
			plan := PlanTexts(BlockRows, bytes, text)
			for b.SetBytes(int64(bytes)); b.Loop(); {
				e := NewEncoder()
				e.Texts(BlockRows, text, plan)
				e.Finish()
			}
		})
		b.Run(s.name+"/read block", func(b *testing.B) {
			for b.SetBytes(int64(bytes)); b.Loop(); {
				heap = block.Read(spans, heap[:0], Rows{End: BlockRows}, source)
			}
		})
		b.Run(s.name+"/read one", func(b *testing.B) {
			for row := 0; b.Loop(); row = (row + 777) & rowMask {
				heap = block.Read(spans, heap[:0], Rows{Start: row, End: row + 1}, source)
			}
		})
	}
}
