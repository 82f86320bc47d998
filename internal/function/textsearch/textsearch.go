// Package textsearch has the functions and operators of full-text search, with the configurations simple and english.
//
// Package token cuts a document into tokens, a dictionary makes each a lexeme (config.go), and types/lexeme holds the
// results. Matching, ranking and headlines all find a query's phrases in one way (match.go).
package textsearch

import (
	"bytes"
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
	"qserver/internal/vector"
)

var (
	tsVector, tsQuery = types.TSVector, types.TSQuery
	textArray         = types.ArrayOf(types.Text)
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, t := range []*types.Type{tsVector, tsQuery} {
		r.Comparisons(t, t)
		r.Func(t.Name+"_cmp", types.Int4, function.Total2(func(a, b string) int64 {
			return int64(bytes.Compare(t.AppendKey(nil, types.TextValue(a)), t.AppendKey(nil, types.TextValue(b))))
		}), t, t)
	}
	configured(r, "to_tsvector", tsVector, func(r *reader, args []types.Value) (types.Value, error) {
		return r.vectorOf(args[0].Bytes)
	}, types.Text)
	configured(r, "to_tsquery", tsQuery, queryForm(operatorForm).value, types.Text)
	configured(r, "plainto_tsquery", tsQuery, plainForm(lexeme.And).value, types.Text)
	configured(r, "phraseto_tsquery", tsQuery, plainForm(lexeme.Phrase).value, types.Text)
	configured(r, "websearch_to_tsquery", tsQuery, queryForm(webForm).value, types.Text)
	r.Func("get_current_ts_config", types.RegConfig,
		function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
			return defaultConfig(call.Context)
		})).Stable()
	registerMatches(r)
	registerVectors(r)
	registerQueries(r)
	registerRanks(r)
	registerHeadlines(r)
	registerJSON(r)
	registerInspection(r)
}

// readerFunc computes one row with a reader that has its configuration.
type readerFunc func(r *reader, args []types.Value) (types.Value, error)

// configured adds a function twice: with a regconfig before its arguments, and with the default one.
func configured(r *function.Registry, name string, result *types.Type, compute readerFunc, args ...*types.Type) {
	r.Func(name, result, compute.withGivenConfig, slices.Concat([]*types.Type{types.RegConfig}, args)...)
	r.Func(name, result, compute.withDefaultConfig, args...).Stable()
}

func (compute readerFunc) withGivenConfig(call *function.Call) function.Kernel {
	r := newReader(call)
	return function.PerRow(func(_ *function.Call, args []types.Value) (_ types.Value, err error) {
		if r.config, err = Configs.check(args[0]); err != nil {
			return types.Value{}, err
		}
		return compute(r, args[1:])
	})(call)
}

func (compute readerFunc) withDefaultConfig(call *function.Call) function.Kernel {
	r := newReader(call)
	rows := function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		return compute(r, args)
	})(call)
	return func(args []*vector.Vector, out *vector.Vector) error {
		config, err := defaultConfig(call.Context)
		if err != nil {
			return err
		}
		r.config = types.OID(config.Word)
		return rows(args, out)
	}
}

func vectorIn(v types.Value) lexeme.Vector { return lexeme.Vector(v.Bytes) }

func queryIn(v types.Value) *lexeme.Query { return lexeme.LoadQuery(v.Bytes) }

func elementsIn(v types.Value) []types.Value {
	var array types.Array
	array.Decode(v)
	return array.Elems
}

// takingApart implements a function that makes lists or trees of its arguments.
func takingApart(compute func(args []types.Value) (types.Value, error)) function.Implementation {
	return function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
		const growth = 16
		size := 0
		for _, arg := range args {
			size += growth * len(arg.Bytes)
		}
		if err := call.Reserve(size); err != nil {
			return types.Value{}, err
		}
		return compute(args)
	})
}
