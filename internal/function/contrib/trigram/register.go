package trigram

import (
	"strconv"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// measure is one of the three kinds of similarity.
type measure struct {
	name string
	// The first operator of each pair takes the arguments as the function does, and the second takes them swapped.
	tests, distances  []string
	byExtent, byWords bool
}

var measures = []measure{
	{name: "similarity", tests: []string{"%"}, distances: []string{"<->"}},
	{name: "word_similarity", tests: []string{"<%", "%>"}, distances: []string{"<<->", "<->>"}, byExtent: true},
	{
		name: "strict_word_similarity", tests: []string{"<<%", "%>>"}, distances: []string{"<<<->", "<->>>"},
		byExtent: true, byWords: true,
	},
}

// setting returns the name of the least similarity that passes the measure's test.
func (m measure) setting() string { return "pg_trgm." + m.name + "_threshold" }

// Register adds the extension to a registry.
func Register(core *function.Registry) {
	r, text := core.Of(contrib.Trigram), types.Text
	for _, m := range measures {
		r.Func(m.name, types.Float4, m.kernel(false, asSimilarity), text, text)
		for i, suffix := range []string{"_op", "_commutator_op"}[:len(m.tests)] {
			test := r.Operator(m.tests[i], types.Bool, m.kernel(i == 1, m.asTest), text, text).Stable()
			contrib.Alias(r, m.name+suffix, test)
			if !m.byExtent {
				suffix = ""
			}
			distance := r.Operator(m.distances[i], types.Float4, m.kernel(i == 1, asDistance), text, text)
			contrib.Alias(r, m.name+"_dist"+suffix, distance)
		}
	}
	r.Func("show_trgm", types.ArrayOf(text), function.PerRow(show), text)
	r.Func("show_limit", types.Float4, function.PerRow(showLimit)).Stable()
	r.Func("set_limit", types.Float4, function.PerRow(setLimit), types.Float4).WithEffects()
}

// analysis is the trigrams of a text. It is kept while the text stays the same, as a constant does.
type analysis struct {
	text        []byte
	occurrences []occurrence
	set         []trigram
}

// bytesPerCharacter is about what an analysis and an extentSearch take for each byte of a text.
const bytesPerCharacter = 24

func (a *analysis) of(text string, call *function.Call) error {
	if text == string(a.text) {
		return nil
	}
	if err := call.Reserve(bytesPerCharacter * len(text)); err != nil {
		return err
	}
	a.text, a.occurrences = append(a.text[:0], text...), appendOccurrences(a.occurrences[:0], text, call.Env.Ctype)
	a.set = appendSet(a.set[:0], a.occurrences)
	return nil
}

// finisher turns a batch's similarities, which are in out, into its results.
type finisher func(call *function.Call, out *vector.Vector) error

func (m measure) kernel(isSwapped bool, finish finisher) function.Implementation {
	return func(call *function.Call) function.Kernel {
		var first, second analysis
		var search extentSearch
		watch, left := call.NewWatch(), function.Bit(isSwapped)
		return func(args []*vector.Vector, out *vector.Vector) error {
			results := function.Lane[float64](out)
			for row := range results {
				if err := first.of(args[left].Text(row), call); err != nil {
					return err
				}
				if err := second.of(args[1-left].Text(row), call); err != nil {
					return err
				}
				if m.byExtent {
					results[row] = float64(search.best(first.set, &second, m.byWords, watch))
				} else {
					results[row] = float64(similarity(first.set, second.set))
				}
				if err := watch.EndRow(); err != nil {
					return err
				}
			}
			return finish(call, out)
		}
	}
}

func asSimilarity(*function.Call, *vector.Vector) error { return nil }

func asDistance(_ *function.Call, out *vector.Vector) error {
	for row, similarity := range out.Floats() {
		out.Floats()[row] = float64(float32(1 - similarity))
	}
	return nil
}

func (m measure) asTest(call *function.Call, out *vector.Vector) error {
	threshold, err := m.threshold(call)
	for row, similarity := range function.Lane[float64](out) {
		out.Words[row] = function.Bit(similarity >= threshold)
	}
	return err
}

func (m measure) threshold(call *function.Call) (float64, error) {
	text, err := call.Session.Setting(m.setting())
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(text), 64)
}

func show(call *function.Call, args []types.Value) (types.Value, error) {
	var a analysis
	err := a.of(args[0].Bytes, call)
	texts := lists.Map(a.set, func(t trigram) types.Value { return types.TextValue(t.String()) })
	return types.ListOf(texts).Value(), err
}

func showLimit(call *function.Call, _ []types.Value) (types.Value, error) {
	threshold, err := measures[0].threshold(call)
	return types.FloatValue(float64(float32(threshold))), err
}

func setLimit(call *function.Call, args []types.Value) (types.Value, error) {
	limit := types.TextValue(types.Float4.FormatText(args[0], call.Env))
	if err := call.Session.Configure(measures[0].setting(), limit, false); err != nil {
		return types.Null(), err
	}
	return showLimit(call, nil)
}
