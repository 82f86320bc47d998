package builtin

import (
	"slices"
	"testing"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// FuzzLittleLanguages feeds the functions that parse a pattern, a template or
// an encoding. Each must give valid text, or an error that is not internal.
func FuzzLittleLanguages(f *testing.F) {
	f.Add(`a%_\b`, "%2$-*1$s é")
	f.Add("-1,234.50", `FM9G999D00MI"x"th`)
	f.Add(`"a b".c \00e9`, `[^]a]#"%#"`)
	f.Add("YQ==", "base64")
	names := []string{"~~", "~~*", "like_escape", "similar_to_escape", "format", "to_char", "to_number", "decode", "unistr", "parse_ident", "pg_size_bytes"}
	functions := slices.DeleteFunc(Registry().All(), func(f *function.Function) bool { return !slices.Contains(names, f.Name) })
	f.Fuzz(func(t *testing.T, a, b string) {
		if pgerr.CheckEncoding(a+" "+b) != nil {
			return
		}
		for _, f := range functions {
			for _, texts := range [][]string{{a, b}, {b, a}} {
				result, err := callOnTexts(t, f, texts)
				if err == nil && f.Result.Is(types.Text) {
					err = pgerr.CheckEncoding(result.Bytes)
					if err != nil {
						t.Errorf("%s%q gives %v", f.Name, texts, err)
					}
				}
				if pgerr.Is(err, pgerr.InternalError) {
					t.Errorf("%s%q fails with %v", f.Name, texts, err)
				}
			}
		}
	})
}

// callOnTexts reads the arguments from their text format, and calls a function once.
func callOnTexts(t *testing.T, f *function.Function, texts []string) (types.Value, error) {
	call := &function.Call{Context: &function.Context{Ctx: t.Context(), Env: types.DefaultEnv()}, Result: f.Result}
	var args []*vector.Vector
	for i, typ := range f.Args {
		if typ.IsPolymorphic() {
			typ = types.Text
		}
		value, err := typ.ParseText(texts[i%len(texts)], call.Env)
		if err != nil {
			return value, err
		}
		call.Args, args = append(call.Args, typ), append(args, vector.Of(typ, value))
	}
	out := vector.New(f.Result)
	out.Reset(1)
	if err := f.NewKernel(call)(args, out); err != nil {
		return types.Value{}, err
	}
	return out.Value(0), nil
}
