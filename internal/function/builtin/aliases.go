package builtin

import (
	_ "embed"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/types"
)

//go:embed aliases.txt
var aliasTable string

// registerAliases adds the other names of what is already registered, such as int4pl for + on integers.
func registerAliases(r *function.Registry) {
	for line := range strings.Lines(aliasTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		typeNames, pairs, _ := strings.Cut(line, ":")
		var args []*types.Type
		for name := range strings.FieldsSeq(typeNames) {
			args = append(args, types.ByName(name))
		}
		for pair := range slices.Chunk(strings.Fields(pairs), 2) {
			addAlias(r, pair[0], pair[1], args)
		}
	}
}

func addAlias(r *function.Registry, name, meaning string, args []*types.Type) {
	if meaning == "send" {
		send := r.Func(name, types.Bytea, function.PerRow(binaryFormat), args...)
		if args[0].Category == types.CategoryString || args[0].IsPolymorphic() {
			send.Stable()
		}
		return
	}
	overloads := slices.Concat(r.Operators(meaning), r.Functions(meaning))
	original := function.ExactMatches(function.Candidates(overloads, len(args), nil), args)[0].Function
	alias := *original
	alias.Name, alias.Kind, alias.AliasOf = name, function.Scalar, original
	r.Add(&alias)
}

func binaryFormat(call *function.Call, args []types.Value) (types.Value, error) {
	return function.Borrowed(call.Args[0].AppendBinary(nil, args[0], call.Env)), nil
}
