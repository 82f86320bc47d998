package textsearch

import (
	"maps"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/textsearch/token"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

// registerInspection adds the functions that show what the parser and the dictionaries do, and what a table holds.
func registerInspection(r *function.Registry) {
	text := func(name string) types.Field { return types.Field{Name: name, Type: types.Text} }
	number := func(name string) types.Field { return types.Field{Name: name, Type: types.Int4} }
	record := func(fields ...types.Field) *types.Type { return types.RecordOf(fields) }

	r.Func("ts_lexize", textArray, lexize, types.RegDictionary, types.Text)
	kinds, tokens := record(number("tokid"), text("alias"), text("description")), record(number("tokid"), text("token"))
	r.SetReturning("ts_token_type", kinds, function.Listed(listKinds), types.Oid).Named("parser_oid")
	r.SetReturning("ts_token_type", kinds, function.Listed(listKinds), types.Text).Named("parser_name").Stable()
	r.SetReturning("ts_parse", tokens, function.Listed(listTokens), types.Oid, types.Text).Named("parser_oid", "txt")
	r.SetReturning("ts_parse", tokens, function.Listed(listTokens), types.Text, types.Text).
		Named("parser_name", "txt").Stable()

	steps := record(text("alias"), text("description"), text("token"),
		types.Field{Name: "dictionaries", Type: types.ArrayOf(types.RegDictionary)},
		types.Field{Name: "dictionary", Type: types.RegDictionary}, types.Field{Name: "lexemes", Type: textArray})
	r.SetReturning("ts_debug", steps, function.Listed(debug), types.Text).Named("document").Stable()
	r.SetReturning("ts_debug", steps, function.Listed(debug), types.RegConfig, types.Text).
		Named("config", "document").Stable()

	counts := record(text("word"), number("ndoc"), number("nentry"))
	r.SetReturning("ts_stat", counts, function.Listed(countLexemes), types.Text).
		Named("query").Volatile().RunsStatements = true
	r.SetReturning("ts_stat", counts, function.Listed(countLexemes), types.Text, types.Text).
		Named("query", "weights").Volatile().RunsStatements = true
}

// lexemesOf returns what a dictionary makes of a token, as an array.
func (r *reader) lexemesOf(dictionary types.OID, text string) types.Value {
	if found := r.lexize(dictionary, text); found != "" {
		return arrayOf([]string{found}, types.TextValue)
	}
	return types.Array{}.Value()
}

func lexize(call *function.Call) function.Kernel {
	r := newReader(call)
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		dictionary, err := Dictionaries.check(args[0])
		return r.lexemesOf(dictionary, args[1].Bytes), err
	})(call)
}

// checkParser takes a parser's OID or its name.
func checkParser(t *types.Type, given types.Value) error {
	if t.Is(types.Oid) {
		if types.OID(given.Word) == defaultParser {
			return nil
		}
		return pgerr.New(pgerr.InternalError, "cache lookup failed for text search parser %d", given.Word)
	}
	parts, ok := parser.SplitIdentifiers(given.Bytes, '.')
	if !ok || len(parts) == 0 {
		return pgerr.New(pgerr.InvalidName, "invalid name syntax")
	}
	if name := strings.Join(parts, "."); name != "default" && name != "pg_catalog.default" {
		return pgerr.New(pgerr.UndefinedObject, `text search parser "%s" does not exist`, name)
	}
	return nil
}

func listKinds(call *function.Call) function.ListFunc {
	return func(dst, args []types.Value) ([]types.Value, error) {
		for kind, names := range token.Names[1:] {
			dst = append(dst, types.IntValue(int64(kind+1)),
				types.TextValue(names.Alias), types.TextValue(names.Description))
		}
		return dst, checkParser(call.Args[0], args[0])
	}
}

// eachToken lists the values that describe each token of a text.
func (r *reader) eachToken(
	dst []types.Value, text string, describe func(dst []types.Value, kind token.Kind, spelling string) []types.Value,
) (_ []types.Value, err error) {
	for kind, spelling := range token.All(text) {
		dst = describe(dst, kind, spelling)
		if err = r.ReserveList(2 * len(dst)); err != nil || r.watch.Stops(len(text)) {
			break
		}
	}
	if err == nil {
		err = r.watch.EndRow()
	}
	return dst, err
}

func listTokens(call *function.Call) function.ListFunc {
	r := newReader(call)
	return func(dst, args []types.Value) ([]types.Value, error) {
		if err := checkParser(call.Args[0], args[0]); err != nil {
			return nil, err
		}
		return r.eachToken(dst, args[1].Bytes, func(dst []types.Value, kind token.Kind, spelling string) []types.Value {
			return append(dst, types.IntValue(int64(kind)), types.TextValue(spelling))
		})
	}
}

func debug(call *function.Call) function.ListFunc {
	r := newReader(call)
	describe := func(dst []types.Value, kind token.Kind, spelling string) []types.Value {
		names := token.Names[kind]
		dst = append(dst, types.TextValue(names.Alias), types.TextValue(names.Description), types.TextValue(spelling))
		dictionary := dictionaryFor(r.config, kind)
		if dictionary == 0 {
			return append(dst, types.Array{}.Value(), types.Null(), types.Null())
		}
		id := types.IntValue(int64(dictionary))
		return append(dst, types.ListOf([]types.Value{id}).Value(), id, r.lexemesOf(dictionary, spelling))
	}
	return func(dst, args []types.Value) (_ []types.Value, err error) {
		config := args[0]
		if len(args) == 1 {
			config, err = defaultConfig(call.Context)
		}
		if err == nil {
			r.config, err = Configs.check(config)
		}
		if err != nil {
			return nil, err
		}
		return r.eachToken(dst, args[len(args)-1].Bytes, describe)
	}
}

// countLexemes is ts_stat. With weights, it counts only the positions that have one of them.
func countLexemes(call *function.Call) function.ListFunc {
	type count struct{ documents, occurrences int64 }
	const countBytes = 256
	return func(dst, args []types.Value) ([]types.Value, error) {
		var wanted lexeme.Query
		for i := 0; len(args) > 1 && i < len(args[1].Bytes); i++ {
			if weight, ok := lexeme.WeightOf(args[1].Bytes[i]); ok {
				wanted.Weights |= 1 << weight
			}
		}
		counts, size := map[string]*count{}, 0
		err := call.Session.(host).Query(args[0].Bytes, func(columns []*types.Type, row []types.Value) error {
			if len(columns) != 1 || !columns[0].Is(tsVector) {
				return pgerr.New(pgerr.InvalidParameterValue, "ts_stat query must return one tsvector column")
			}
			if row[0].Null {
				return nil
			}
			for e := range vectorIn(row[0]).All() {
				found := len(slices.DeleteFunc(e.Positions, func(p lexeme.Position) bool { return !wanted.Accepts(p) }))
				if found == 0 && wanted.Weights != 0 {
					continue
				}
				if counts[e.Text] == nil {
					counts[strings.Clone(e.Text)], size = &count{}, size+countBytes+len(e.Text)
				}
				counts[e.Text].documents++
				counts[e.Text].occurrences += int64(max(found, 1))
			}
			return call.Reserve(size)
		})
		for _, text := range slices.Backward(slices.Sorted(maps.Keys(counts))) {
			c := counts[text]
			dst = append(dst, types.TextValue(text), types.IntValue(c.documents), types.IntValue(c.occurrences))
		}
		return dst, err
	}
}
