package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// isNeverInlined reports whether a function is run call by call, whatever its body.
func isNeverInlined(f *catalog.Function, result *types.Type) bool {
	return f.Language != catalog.SQL || f.IsSecurityDefiner || len(f.Settings) > 0 || (f.ReturnsSet && result.IsArray())
}

// IsSameCall reports whether two routines have the same plans.
func (r Routine) IsSameCall(other Routine) bool {
	return r.Function == other.Function && r.Invoker == other.Invoker && r.Collation == other.Collation &&
		r.Returns.IsSameShape(other.Returns) && slices.EqualFunc(r.Args, other.Args, (*types.Type).IsSameShape)
}

// running returns the call that runs a function's statements.
func (b *Binder) running(
	f *catalog.Function, args []plan.Expr, result *types.Type, at int32, s *scope,
) (_ plan.Expr, err error) {
	r := Routine{Function: f, Returns: result}
	for _, arg := range args {
		r.Args = append(r.Args, arg.Type().Base())
	}
	if b.invoker != nil {
		r.Invoker = b.invoker.Relation
	}
	switch {
	case f.IsTrigger():
		return nil, pgerr.New(pgerr.FeatureNotSupported, "trigger functions can only be called as triggers")
	case f.Language == catalog.SQL && lacksFields(result):
		r.Returns, err = b.recordShape(r)
	case lacksFields(result) && b.isShownAsItIs(at):
		r.Returns = types.OpaqueRecord
	case lacksFields(result) && s.clause == inFromFunction:
		// The column definition list gives the call its fields.
	case lacksFields(cmp.Or(result.Elem, result)) ||
		slices.ContainsFunc(result.Fields, func(field types.Field) bool { return lacksFields(field.Type) }):
		err = pgerr.Unsupported("this use of a record whose fields only function %s knows", f.Name).
			WithHint("Call it in FROM with a column definition list, or give it OUT parameters.")
	}
	if err != nil {
		return nil, err
	}
	return &plan.Call{Function: b.entryOf(r), Args: args, DataType: r.Returns}, nil
}

func lacksFields(t *types.Type) bool { return t.Is(types.Record) && t.Fields == nil }

// isShownAsItIs reports whether the call at a location is a whole result of the statement, or is only cast to text.
func (b *Binder) isShownAsItIs(at int32) bool {
	return b.routine == nil && !b.isDefining && b.pinned == nil &&
		slices.ContainsFunc(b.outermost.GetTargetList(), func(target *pg.Node) bool {
			value := target.GetResTarget().Val
			if cast := value.GetTypeCast(); cast != nil && tree.LastName(cast.TypeName.Names) == "text" {
				value = cast.Arg
			}
			return value.GetFuncCall() != nil && value.GetFuncCall().Location == at
		})
}

// entryOf returns the same entry for each call of a routine, so that two calls can be equal.
func (b *Binder) entryOf(r Routine) *function.Function {
	if i := slices.IndexFunc(b.routines, func(known routineEntry) bool { return known.IsSameCall(r) }); i >= 0 {
		return b.routines[i].entry
	}
	// Even an immutable one is not computed while planning, which a recursive call would never finish.
	entry := &function.Function{Name: r.Name, Volatility: function.Stable, SeesNulls: !r.Strict}
	if entry.RunsStatements = true; r.ReturnsSet {
		entry.Kind, entry.NewGenerator = function.SetReturning, b.RoutineGenerator(r)
	} else {
		entry.NewKernel = b.RoutineKernel(r)
	}
	if len(r.Outputs) == 1 {
		entry.ResultName = r.Outputs[0].Name
	}
	if r.IsVolatile() {
		entry.Volatile()
	}
	entry.Collates = function.PassesCollation
	b.routines, b.needsCollations = append(b.routines, routineEntry{r, entry}), true
	return entry
}

// CheckLastStatement fails unless the statements of a body in SQL end in one that may give the routine's value.
func (r Routine) CheckLastStatement(statements []*parser.Statement) error {
	last := len(statements) - 1
	if !r.Returns.Is(types.Void) && (last < 0 || !parser.IsQueryOrWrite(statements[last].Node)) {
		return noFinalQuery(r.Returns)
	}
	return nil
}

func (s *shared) isImmutableRoutine(f *function.Function) bool {
	return slices.ContainsFunc(s.routines, func(r routineEntry) bool { return r.entry == f && r.IsImmutable() })
}

// AtomicStatement is RoutineStatement for a body in BEGIN ATOMIC that has several statements, or a write.
// It follows the body's pins, or records them.
func (b *Binder) AtomicStatement(r Routine, isLast, records bool) (*plan.Statement, error) {
	if b.pinned = r.Body; records {
		b.pinned, b.pinning, b.isDefining = nil, r.Body, true
	}
	return b.RoutineStatement(r.asQuoted(), isLast)
}

// asQuoted returns the routine as one whose statements are bound as a client's would be.
func (r Routine) asQuoted() Routine {
	r.Function = new(*r.Function)
	r.IsQuoted, r.Collation = true, ""
	return r
}
