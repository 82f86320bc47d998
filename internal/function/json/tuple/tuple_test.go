package tuple

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const sample = ` {"id":7, "a":"x\n\ud83d\ude80", 'b':[1.50, {"c" : '\'"'}, 1e40], "a":null} rest`

// FuzzDocument checks that all standard JSON is accepted, and that what comes out is valid.
func FuzzDocument(f *testing.F) {
	f.Add(sample)
	f.Add(`{"a":"\ud83d", "b":{"\u0000":-0.0001}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if pgerr.CheckEncoding(text) != nil || len(text) > maxDepth {
			return
		}
		s := scanner{text: text, wanted: []wantedMember{{key: "a"}, {key: "b"}}}
		if !s.document() {
			if json.Valid([]byte(text)) && strings.TrimSpace(text)[0] == '{' {
				t.Fatalf("%q is refused", text)
			}
			return
		}
		for _, member := range s.wanted {
			field, _ := types.CutPacked(string(s.appendField(nil, &member)))
			if pgerr.CheckEncoding(field.Bytes) != nil || (!field.Null && !isQuote(member.value[0]) && !json.Valid([]byte(field.Bytes))) {
				t.Fatalf("%q gives %q", text, field.Bytes)
			}
		}
	})
}

func TestRowsAllocateNothing(t *testing.T) {
	const rows = 100
	var args []*vector.Vector
	for _, text := range []string{sample, "a", "b"} {
		args = append(args, vector.Of(types.Text, slices.Repeat([]types.Value{types.TextValue(text)}, rows)...))
	}
	argTypes := []*types.Type{types.Text, types.Text, types.Text}
	kernel, out := newKernel(&function.Call{Args: argTypes}), vector.New(resultOf(argTypes))
	if allocations := testing.AllocsPerRun(10, func() {
		out.Reset(rows)
		if err := kernel(args, out); err != nil || out.IsNull(0) {
			t.Fatalf("no record (%v)", err)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations for %d rows", allocations, rows)
	}
}

func BenchmarkEvents(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	args := []*vector.Vector{vector.New(types.Text)}
	for range vector.BatchRows {
		args[0].AppendValue(types.TextValue(fmt.Sprintf(
			`{"user":"user-%d","agent":"client/%d.%d (linux; x86_64)","tags":["web","eu",%d],"ms":%d,"geo":{"lat":%.4f,"lon":%.4f},"path":"/items/%d"}`,
			random.IntN(20_000), random.IntN(9), random.IntN(30), random.IntN(100), random.IntN(900), 90*random.Float64(), 180*random.Float64(), random.IntN(100_000))))
	}
	for _, key := range []string{"user", "ms", "path"} {
		args = append(args, vector.New(types.Text))
		args[len(args)-1].SetConstant(types.TextValue(key), vector.BatchRows)
	}
	argTypes := slices.Repeat([]*types.Type{types.Text}, len(args))
	kernel, out := newKernel(&function.Call{Args: argTypes}), vector.New(resultOf(argTypes))
	for b.Loop() {
		out.Reset(vector.BatchRows)
		if err := kernel(args, out); err != nil {
			b.Fatal(err)
		}
	}
}
