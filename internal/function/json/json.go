// Package json has the functions, operators, casts and aggregates of json and jsonb.
//
// What reads a document is written once, over the methods that the two types
// share. What makes a document from SQL values writes JSON text, which the
// jsonb twin then parses, so there is one account of how each type converts.
package json

import (
	"cmp"
	"iter"

	"qserver/internal/function"
	"qserver/internal/function/json/tuple"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	flavor[jsontext.Value]{Type: types.JSON, read: jsontext.Readable, skim: jsontext.Of}.register(r)
	flavor[jsonb.Value]{Type: types.JSONB, read: readJSONB, skim: skimJSONB}.register(r)
	registerConversions(r)
	registerTests(r)
	registerEdits(r)
	registerPaths(r)
	tuple.Register(r)
}

// document is a json or jsonb value. The empty one stands for none.
type document[D any] interface {
	~string
	Kind() jsontext.Kind
	Text() string
	Len() int
	Field(key string) D
	Element(index int) D
	Elements() iter.Seq[D]
	Members() iter.Seq2[string, D]
}

// flavor is json or jsonb.
type flavor[D document[D]] struct {
	*types.Type
	// read gives the document of a value. skim does so for a function that reads no strings, and cannot fail.
	read func(string) (D, error)
	skim func(string) D
}

func (f flavor[D]) register(r *function.Registry) {
	f.registerAccess(r)
	f.registerExpanders(r)
	f.registerRecords(r)
	registerBuilders(r, f.Type)
}

func (f flavor[D]) isBinary() bool { return f.Is(types.JSONB) }

func skimJSONB(stored string) jsonb.Value { return jsonb.Value(stored) }

func readJSONB(stored string) (jsonb.Value, error) { return jsonb.Value(stored), nil }

// asJSON returns a document as a value of its own type.
func asJSON[D document[D]](doc D) types.Value {
	return types.Value{Bytes: string(doc), Null: doc == ""}
}

// asText returns a document as text, in which JSON's null is NULL.
func asText[D document[D]](doc D) types.Value {
	if doc == "" || doc.Kind() == jsontext.Null {
		return types.Null()
	}
	return types.TextValue(doc.Text())
}

// workspace holds the buffers of one kernel.
type workspace struct {
	text    []byte
	builder jsonb.Builder
	array   types.Array
	encoder encoder
}

type rowFunc = func(*workspace, *function.Call, []types.Value) (types.Value, error)

func perRow(compute rowFunc) function.Implementation {
	return function.PerRowWith(func(w *workspace, call *function.Call, args []types.Value) (types.Value, error) {
		if err := cmp.Or(call.ReserveElements(args), reserveEscapes(call, args)); err != nil {
			return types.Value{}, err
		}
		return compute(w, call, args)
	})
}

// reserveEscapes makes room for writing long text arguments as JSON strings.
func reserveEscapes(call *function.Call, args []types.Value) error {
	const longestEscape = len(`\u0001`)
	bytes := 0
	for i, arg := range args {
		if len(arg.Bytes) < vector.BatchBytes/longestEscape || call.Args[i].Category != types.CategoryString {
			continue
		}
		bytes += len(arg.Bytes)
		for j := range len(arg.Bytes) {
			if arg.Bytes[j] < ' ' {
				bytes += longestEscape - 1
			}
		}
	}
	return call.Reserve(bytes)
}

// built returns what the builder holds.
func (w *workspace) built() (types.Value, error) {
	doc, err := w.builder.Finish()
	return asJSON(doc), err
}

// written returns the JSON text that was written, as json or jsonb.
func (w *workspace) written(t *types.Type) (types.Value, error) {
	text := function.Borrowed(w.text)
	if !t.Is(types.JSONB) {
		return text, nil
	}
	doc, err := w.builder.Parse(text.Bytes)
	return asJSON(doc), err
}

// list returns the elements of an array of any dimensions.
func (w *workspace) list(array types.Value) []types.Value {
	w.array.Decode(array)
	return w.array.Elems
}

var (
	textArray          = types.ArrayOf(types.Text)
	errWrongSubscripts = pgerr.New(pgerr.ArraySubscriptError, "wrong number of array subscripts")
)

func invalid(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}

// article names a kind as errors do, for which all scalars are alike.
func article(kind jsontext.Kind) string {
	if kind.IsScalar() {
		return "a scalar"
	}
	return "an " + kind.String()
}
