package system

import (
	"cmp"
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/types"
)

// recordedAggregates has PostgreSQL's rows of pg_aggregate. qserver computes each in its own way.
var recordedAggregates = sync.OnceValue(func() map[types.OID]row {
	byID := map[types.OID]row{}
	for _, aggregate := range recordedRows("pg_aggregate") {
		byID[idOf(aggregate["aggfnoid"])] = aggregate
	}
	return byID
})

const internalType types.OID = 2281

func aggregateRows(in *Inspector, t *table) {
	for _, r := range t.routines() {
		if r.entry.Kind != function.Aggregate {
			continue
		}
		described := row{
			"aggfnoid": number(r.id), "aggkind": number(either(r.entry.IsOrderedSet, 'o', 'n')),
			"aggnumdirectargs": number(r.entry.DirectArgs), "aggtranstype": number(internalType),
			"aggfinalmodify": number('r'), "aggmfinalmodify": number('r'),
		}.with(recordedAggregates()[r.id])
		if r.declared != nil {
			described = described.with(in.userAggregate(r))
		}
		t.add(described)
	}
}

func (in *Inspector) userAggregate(r *routine) row {
	a := r.declared.Aggregate
	state := in.stateType(&a.Plain)
	described := in.aggregateSteps(r, &a.Plain, "agg").
		with(row{"aggcombinefn": number(supportID(a.Combine, state, state))})
	if a.Moving != nil {
		inverse := supportID(a.Moving.Inverse, append([]types.OID{in.stateType(a.Moving)}, r.args...)...)
		described = described.with(in.aggregateSteps(r, a.Moving, "aggm")).with(row{"aggminvtransfn": number(inverse)})
	}
	for _, operator := range builtinRoutines().operators {
		if operator.name == a.SortOperator && slices.Equal(operator.args, []types.OID{r.args[0], r.args[0]}) {
			described["aggsortop"] = number(operator.id)
		}
	}
	return described
}

func (in *Inspector) stateType(steps *catalog.AggregateSteps) types.OID {
	return steps.State.In(in.object).DeclaredOID()
}

var finalModifyLetters = map[string]byte{"": 'r', "shareable": 's', "read_write": 'w'}

// aggregateSteps returns the columns whose names have a prefix.
func (in *Inspector) aggregateSteps(r *routine, steps *catalog.AggregateSteps, prefix string) row {
	args := append([]types.OID{in.stateType(steps)}, r.args...)
	described := row{
		prefix + "transfn": number(supportID(steps.Transition, args...)), prefix + "transtype": number(args[0]),
		prefix + "finalfn":    number(supportID(steps.Final, either(steps.FinalExtra, args, args[:1])...)),
		prefix + "finalextra": flag(steps.FinalExtra), prefix + "transspace": number(steps.Space),
		prefix + "finalmodify": number(finalModifyLetters[steps.FinalModify]),
	}
	if steps.Initial != nil {
		described[prefix+"initval"] = text(*steps.Initial)
	}
	return described
}

// supportID returns the ID of an aggregate's function, or 0 for none. Of several built-in ones with its name, it takes
// that of just the given types, or else one of as many.
func supportID(f *catalog.SupportFunction, args ...types.OID) (id types.OID) {
	if f == nil {
		return 0
	}
	for _, r := range builtinRoutines().byName[f.Builtin] {
		if slices.Equal(r.args, args) || (id == 0 && (len(r.args) == len(args) || r.entry.IsVariadic)) {
			id = r.id
		}
	}
	return cmp.Or(f.ID, id)
}
