package system

import (
	"cmp"
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/types"
)

func routineCatalogs() map[string]producer {
	return map[string]producer{
		"pg_proc": functionRows, "pg_operator": operatorRows, "pg_cast": castRows,
		"pg_aggregate": aggregateRows,
	}
}

func (r *routine) kindLetter() byte {
	switch r.entry.Kind {
	case function.Aggregate:
		return 'a'
	case function.Window:
		return 'w'
	case function.Procedure:
		return 'p'
	default:
		return 'f'
	}
}

// parameter is an argument or an output of a function, or both.
type parameter struct {
	name string
	mode catalog.ParameterMode
	t    types.OID
	// input is the place of an argument among the others.
	input int
}

func (r *routine) modes() (modes []catalog.ParameterMode) {
	if r.declared != nil && r.declared.Modes != "" {
		return []catalog.ParameterMode(r.declared.Modes)
	}
	for i := range r.args {
		modes = append(modes, either(r.isVariadicAt(i), catalog.VariadicMode, catalog.InMode))
	}
	return append(modes, slices.Repeat([]catalog.ParameterMode{catalog.OutMode}, len(r.outputs))...)
}

// parameters returns them as they were declared.
func (r *routine) parameters() (list []parameter) {
	input, outputs := 0, r.outputs
	for _, mode := range r.modes() {
		p := parameter{mode: mode, input: input}
		if mode.IsOutput() {
			p.name, p.t, outputs = outputs[0].Name, outputs[0].Type.DeclaredOID(), outputs[1:]
		}
		if mode.IsInput() {
			p.name, p.t = r.argumentName(input), r.args[input]
			input++
		}
		list = append(list, p)
	}
	return list
}

const defaultRowEstimate = 1000

func (r *routine) hints() catalog.PlannerHints {
	if r.declared == nil {
		return catalog.PlannerHints{Parallel: "safe"}
	}
	return r.declared.Hints
}

func (r *routine) defaultCost() float64 {
	return either(r.language() != catalog.InternalLanguage, 100.0, 1)
}

func (r *routine) language() catalog.Language {
	if r.declared == nil || r.declared.Aggregate != nil {
		return catalog.InternalLanguage
	}
	return r.declared.Language
}

var languageIDs = map[catalog.Language]types.OID{
	catalog.InternalLanguage: internalLanguage, catalog.SQL: sqlLanguage, catalog.PLpgSQL: plpgsqlLanguage,
}

func (r *routine) isSecurityDefiner() bool { return r.declared != nil && r.declared.IsSecurityDefiner }

func (r *routine) settings() []string {
	if r.declared == nil {
		return nil
	}
	return r.declared.Settings
}

func (r *routine) cost() float64 { return cmp.Or(r.hints().Cost, r.defaultCost()) }

func functionRows(in *Inspector, t *table) {
	for _, r := range t.routines() {
		f, all := r.entry, r.parameters()
		returnsSet, isSQL := f.Kind == function.SetReturning, r.language() == catalog.SQL
		hasModes := slices.ContainsFunc(all, func(p parameter) bool { return p.mode != catalog.InMode })
		hasNames := slices.ContainsFunc(all, func(p parameter) bool { return p.name != "" })
		described := row{
			"oid": number(r.id), "proname": text(r.name),
			"pronamespace": number(r.schema), "proowner": number(in.ownerOf(r.id)),
			"proacl":  in.acl(in.secured(r)),
			"prolang": number(languageIDs[r.language()]), "procost": types.FloatValue(r.cost()),
			"prorows":        types.FloatValue(either(returnsSet, cmp.Or(r.hints().Rows, defaultRowEstimate), 0)),
			"prosecdef":      flag(r.isSecurityDefiner()),
			"proconfig":      when(len(r.settings()) > 0, array(r.settings(), text)),
			"proleakproof":   flag(r.hints().Leakproof),
			"proargdefaults": when(len(f.Defaults) > 0, tree(argumentDefaultsTree, r.id, 0)),
			"prokind":        number(r.kindLetter()),
			"proisstrict":    flag(!f.SeesNulls && f.Kind != function.Aggregate), "proretset": flag(returnsSet),
			"provolatile": number("isv"[f.Volatility]),
			"proparallel": number(cmp.Or(r.hints().Parallel, "unsafe")[0]), "pronargs": number(len(r.args)),
			"pronargdefaults": number(len(f.Defaults)), "prorettype": number(r.result),
			"proargtypes": intVector(r.args), "prosrc": text(r.source()),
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

var recordedOperators = sync.OnceValue(func() map[types.OID]row {
	byID := map[types.OID]row{}
	for _, operator := range recordedRows("pg_operator") {
		byID[idOf(operator["oid"])] = operator
	}
	return byID
})

func operatorRows(in *Inspector, t *table) {
	exists := map[types.OID]bool{}
	for _, r := range builtinRoutines().operators {
		exists[r.id] = true
	}
	for _, r := range builtinRoutines().operators {
		recorded := recordedOperators()[r.id]
		related := func(column string) types.Value {
			return either(exists[idOf(recorded[column])], recorded[column], number(0))
		}
		t.add(row{}.with(recorded).with(r.operatorRow(in)).
			with(row{"oprcom": related("oprcom"), "oprnegate": related("oprnegate")}))
	}
	addExtensionOperators(in, t)
}

func (r *routine) operatorRow(in *Inspector) row {
	isPrefix, isEquality := len(r.args) == 1, r.entry.Comparison == types.Equal
	return row{
		"oid": number(r.id), "oprname": text(r.name),
		"oprnamespace": number(r.schema), "oprowner": number(in.ownerOf(r.id)),
		"oprkind": number(either(isPrefix, 'l', 'b')), "oprcanmerge": flag(isEquality), "oprcanhash": flag(isEquality),
		"oprleft": number(either(isPrefix, 0, r.args[0])), "oprright": number(r.args[len(r.args)-1]),
		"oprresult": number(r.result),
	}
}

// builtinCasts returns PostgreSQL's rows for the casts that qserver has. Their methods tell
// a client whether two types have one binary form, which is so whatever work a cast takes here.
func builtinCasts() []row {
	return slices.DeleteFunc(recordedRows("pg_cast"), func(cast row) bool {
		from, to := types.ByOID(idOf(cast["castsource"])), types.ByOID(idOf(cast["casttarget"]))
		return from == nil || to == nil || !Functions().CanCoerce(from, to, function.Explicit)
	})
}

func castRows(in *Inspector, t *table) {
	casts := append(builtinCasts(), in.rangeCasts()...)
	for _, members := range in.allMembers() {
		casts = append(casts, members.casts...)
	}
	for _, cast := range casts {
		t.add(cast)
	}
}
