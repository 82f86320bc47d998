package textsearch

import (
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
)

func registerJSON(r *function.Registry) {
	for _, t := range []*types.Type{types.JSON, types.JSONB} {
		vectorize := func(r *reader, args []types.Value) (_ types.Value, err error) {
			parts := jsonParts{document: r.newDocument(), kinds: []string{"string"}}
			if len(args) > 1 {
				if parts.kinds, err = readKinds(jsonb.Value(args[1].Bytes)); err != nil {
					return types.Value{}, err
				}
			}
			if err := jsontext.Parse(t.FormatText(args[0], r.Env), &parts); err != nil {
				return types.Value{}, err
			}
			return parts.value()
		}
		configured(r, "to_tsvector", tsVector, vectorize, t)
		configured(r, t.Name+"_to_tsvector", tsVector, vectorize, t, types.JSONB)
	}
}

// readKinds returns the kinds of part that a filter names.
func readKinds(filter jsonb.Value) (kinds []string, _ error) {
	const hint = `Possible values are: "string", "numeric", "boolean", "key", and "all".`
	all, flags := []string{"string", "numeric", "boolean", "key"}, []jsonb.Value{filter}
	switch filter.Kind() {
	case jsontext.Object:
		return nil, pgerr.New(pgerr.InvalidParameterValue, "wrong flag type, only arrays and scalars are allowed")
	case jsontext.Array:
		flags = slices.Collect(filter.Elements())
	}
	for _, flag := range flags {
		if flag.Kind() == jsontext.Array || flag.Kind() == jsontext.Object {
			return nil, pgerr.New(pgerr.InternalError, "unexpected end of flag array")
		}
		if flag.Kind() != jsontext.String {
			return nil, pgerr.New(pgerr.InvalidParameterValue, "flag array element is not a string").WithHint(hint)
		}
		switch kind := strings.ToLower(flag.Text()); {
		case kind == "all":
			kinds = append(kinds, all...)
		case slices.Contains(all, kind):
			kinds = append(kinds, kind)
		default:
			return nil, pgerr.New(pgerr.InvalidParameterValue, `wrong flag in flag array: "%s"`, flag.Text()).
				WithHint(hint)
		}
	}
	return kinds, nil
}

// jsonParts is the jsontext.Handler that adds some kinds of part to a document.
type jsonParts struct {
	*document
	kinds []string
}

var scalarKinds = map[jsontext.Kind]string{
	jsontext.String: "string", jsontext.Number: "numeric", jsontext.Boolean: "boolean",
}

func (p *jsonParts) Open(jsontext.Kind) {}

func (p *jsonParts) Close() {}

func (p *jsonParts) Key(key string) error { return p.addPart("key", key) }

func (p *jsonParts) Scalar(kind jsontext.Kind, text string) error {
	return p.addPart(scalarKinds[kind], text)
}

// addPart leaves a place empty after a part, so that no phrase runs on into the next.
func (p *jsonParts) addPart(kind, text string) error {
	if !slices.Contains(p.kinds, kind) {
		return nil
	}
	hadLexeme, err := p.add(text)
	if hadLexeme {
		p.place++
	}
	return err
}

// mapStrings returns a document of the call's result type with each string, other than keys, changed.
func (r *reader) mapStrings(document types.Value, change func(string) (string, error)) (types.Value, error) {
	w := jsonWriter{change: change, call: r.Call}
	if err := jsontext.Parse(r.Result.FormatText(document, r.Env), &w); err != nil {
		return types.Value{}, err
	}
	return r.Result.ParseText(string(w.text), r.Env)
}

// jsonWriter is the jsontext.Handler that writes a document again, with no spaces.
type jsonWriter struct {
	change func(string) (string, error)
	call   *function.Call
	text   []byte
	// closers has the bracket that ends each open container.
	closers []byte
}

func (w *jsonWriter) separate() {
	if last := len(w.text) - 1; last >= 0 && strings.IndexByte("[{:", w.text[last]) < 0 {
		w.text = append(w.text, ',')
	}
}

func (w *jsonWriter) Open(kind jsontext.Kind) {
	brackets := "[]"
	w.separate()
	if kind == jsontext.Object {
		brackets = "{}"
	}
	w.text, w.closers = append(w.text, brackets[0]), append(w.closers, brackets[1])
}

func (w *jsonWriter) Close() {
	last := len(w.closers) - 1
	w.text, w.closers = append(w.text, w.closers[last]), w.closers[:last]
}

func (w *jsonWriter) Key(key string) error {
	w.separate()
	w.text = append(jsontext.AppendString(w.text, key), ':')
	return nil
}

func (w *jsonWriter) Scalar(kind jsontext.Kind, text string) error {
	w.separate()
	if kind != jsontext.String {
		w.text = append(w.text, text...)
		return nil
	}
	changed, err := w.change(text)
	if err != nil {
		return err
	}
	w.text = jsontext.AppendString(w.text, changed)
	return w.call.ReserveValue(int64(len(w.text)))
}
