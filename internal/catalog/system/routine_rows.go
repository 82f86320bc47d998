package system

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/types"
)

func routineCatalogs() map[string]producer {
	return map[string]producer{"pg_proc": functionRows, "pg_operator": operatorRows, "pg_cast": castRows, "pg_language": fromFacts}
}

func (r *routine) kindLetter() byte {
	switch r.entry.Kind {
	case function.Aggregate:
		return 'a'
	case function.Window:
		return 'w'
	default:
		return 'f'
	}
}

// parameter is an argument or an output of a function, with a mode of pg_proc.proargmodes.
type parameter struct {
	name string
	mode byte
	t    types.OID
}

func (r *routine) parameters() (list []parameter) {
	for i, arg := range r.args {
		list = append(list, parameter{r.argumentName(i), either[byte](r.isVariadicAt(i), 'v', 'i'), arg})
	}
	for _, output := range r.outputs {
		list = append(list, parameter{output.Name, 'o', output.Type.DeclaredOID()})
	}
	return list
}

func functionRows(in *Inspector, t *table) {
	for _, r := range in.routines() {
		f, all := r.entry, r.parameters()
		returnsSet, isSQL := f.Kind == function.SetReturning, r.declared != nil
		hasModes := slices.ContainsFunc(all, func(p parameter) bool { return p.mode != 'i' })
		hasNames := slices.ContainsFunc(all, func(p parameter) bool { return p.name != "" })
		described := row{
			"oid": number(r.id), "proname": text(r.name), "pronamespace": number(r.schema), "proowner": number(in.ownerOf(r.id)),
			"prolang": number(either(isSQL, sqlLanguage, internalLanguage)), "procost": types.FloatValue(either(isSQL, 100.0, 1)), "prorows": types.FloatValue(either(returnsSet, 1000.0, 0)),
			"prokind": number(r.kindLetter()), "proisstrict": flag(!f.SeesNulls && f.Kind != function.Aggregate), "proretset": flag(returnsSet),
			"provolatile": number("isv"[f.Volatility]), "proparallel": number(either(isSQL, 'u', 's')), "pronargs": number(len(r.args)),
			"pronargdefaults": number(len(f.Defaults)), "prorettype": number(r.result), "proargtypes": vector(r.args), "prosrc": text(r.source()),
			"prosqlbody":     when(isSQL && !r.declared.IsQuoted, tree(queryTree, r.id, 0)),
			"proallargtypes": when(hasModes, array(all, func(p parameter) types.Value { return number(p.t) })),
			"proargmodes":    when(hasModes, array(all, func(p parameter) types.Value { return number(p.mode) })),
			"proargnames":    when(hasNames, array(all, func(p parameter) types.Value { return text(p.name) })),
		}
		if f.IsVariadic {
			described["provariadic"] = number(f.Args[len(f.Args)-1].DeclaredOID())
		}
		t.add(described)
	}
}

func operatorRows(in *Inspector, t *table) {
	for _, r := range builtinRoutines().operators {
		isPrefix := len(r.args) == 1
		t.add(row{
			"oid": number(r.id), "oprname": text(r.name), "oprnamespace": number(r.schema), "oprowner": number(in.ownerOf(r.id)),
			"oprkind": number(either(isPrefix, 'l', 'b')), "oprcanmerge": flag(r.entry.Comparison == types.Equal), "oprcanhash": flag(r.entry.Comparison == types.Equal),
			"oprleft": number(either(isPrefix, 0, r.args[0])), "oprright": number(r.args[len(r.args)-1]), "oprresult": number(r.result),
		})
	}
}

// castRows calls a cast with a kernel one through text, since no function of pg_proc stands for it.
func castRows(_ *Inspector, t *table) {
	for i, cast := range Functions().Casts() {
		t.add(row{
			"oid": number(firstUnrecordedOID + types.OID(i)), "castsource": number(cast.Function.Args[0].OID), "casttarget": number(cast.Function.Result.OID),
			"castcontext": number("iae"[cast.Coercion]), "castmethod": number(either(cast.Function.NewKernel == nil, 'b', 'i')),
		})
	}
}
