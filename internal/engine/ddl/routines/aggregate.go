package routines

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// aggregateReader reads a CREATE AGGREGATE.
type aggregateReader struct {
	reader
	options map[string]option.Option
	args    []*types.Type
}

var aggregateOptions = strings.Fields(`sfunc stype sspace initcond finalfunc finalfunc_extra finalfunc_modify
	msfunc minvfunc mstype msspace minitcond mfinalfunc mfinalfunc_extra mfinalfunc_modify
	combinefunc serialfunc deserialfunc sortop basetype parallel hypothetical`)

func createAggregate(c *edit.Context, stmt *pg.DefineStmt) error {
	r := aggregateReader{reader: reader{c}, options: map[string]option.Option{}}
	for _, each := range option.List(stmt.Definition) {
		// Three have an older spelling that ends in 1.
		name := strings.TrimSuffix(each.Defname, "1")
		if r.options[name] = each; !slices.Contains(aggregateOptions, name) {
			c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.SyntaxError,
				`aggregate attribute "%s" not recognized`, each.Defname))
		}
	}
	f, err := r.newFunction(stmt.Defnames)
	if err != nil {
		return err
	}
	f.Aggregate, f.Volatility = &catalog.Aggregate{}, "immutable"
	for _, read := range []func(*catalog.Function) error{
		r.checkOptions, func(f *catalog.Function) error { return r.readArguments(f, stmt) }, r.readModes, r.readHints,
	} {
		if err := read(f); err != nil {
			return err
		}
	}
	if err := r.takePlace(f, stmt.Replace); err != nil {
		return err
	}
	return c.Put(f)
}

func (r *aggregateReader) has(name string) bool { return r.options[name].DefElem != nil }

func (r *aggregateReader) checkOptions(*catalog.Function) error {
	for _, name := range []string{"stype", "sfunc"} {
		if !r.has(name) {
			return badFunction("aggregate %s must be specified", name)
		}
	}
	for _, name := range []string{"msfunc", "minvfunc"} {
		if r.has("mstype") && !r.has(name) {
			return badFunction("aggregate %s must be specified when mstype is specified", name)
		}
	}
	for _, name := range []string{"msfunc", "minvfunc", "mfinalfunc", "msspace", "minitcond"} {
		if !r.has("mstype") && r.has(name) {
			return badFunction("aggregate %s must not be specified without mstype", name)
		}
	}
	if r.has("serialfunc") != r.has("deserialfunc") {
		return badFunction("must specify both or neither of serialization and deserialization functions")
	}
	if r.has("serialfunc") {
		return badFunction(
			"serialization functions may be specified only when the aggregate transition data type is internal")
	}
	return nil
}

func (r *aggregateReader) readArguments(f *catalog.Function, stmt *pg.DefineStmt) error {
	var parameters []*pg.Node
	switch {
	case !stmt.Oldstyle && r.has("basetype"):
		return badFunction("basetype is redundant with aggregate input type specification")
	case !stmt.Oldstyle && stmt.Args[1].GetInteger().GetIval() >= 0:
		return pgerr.Unsupported("defining an ordered-set aggregate")
	case r.has("hypothetical"):
		return badFunction("only ordered-set aggregates can be hypothetical")
	case !stmt.Oldstyle:
		parameters = stmt.Args[0].GetList().GetItems()
	case !r.has("basetype"):
		return badFunction("aggregate input type must be specified")
	case !strings.EqualFold(tree.Dotted(r.typeName("basetype").Names), "any"):
		parameters = []*pg.Node{{Node: &pg.Node_FunctionParameter{FunctionParameter: &pg.FunctionParameter{
			ArgType: r.typeName("basetype"), Mode: pg.FunctionParameterMode_FUNC_PARAM_IN,
		}}}}
	}
	for _, node := range parameters {
		if err := r.addParameter(f, node.GetFunctionParameter()); err != nil {
			return err
		}
	}
	r.args = lists.Map(f.InputTypes(), func(name catalog.TypeName) *types.Type { return name.In(r.Names.Object) })
	return nil
}

// typeName returns an option that names a type or a function, which may be written as a string.
func (r *aggregateReader) typeName(name string) *pg.TypeName {
	if written := r.options[name].Arg.GetTypeName(); written != nil {
		return written
	}
	text, _ := r.options[name].Text()
	return &pg.TypeName{Names: []*pg.Node{pg.MakeStrNode(text)}, Typemod: -1, Location: tree.Nowhere}
}

func (r *aggregateReader) readModes(f *catalog.Function) error {
	result, err := r.readSteps(&f.Aggregate.Plain, "")
	if err != nil {
		return err
	}
	f.Result = catalog.NameType(result)
	if state := f.Aggregate.Plain.State.In(r.Names.Object); r.has("combinefunc") {
		if f.Aggregate.Combine, _, err = r.stateFunction("combinefunc", "combine", state, state); err != nil {
			return err
		}
	}
	if !r.has("mstype") {
		return nil
	}
	f.Aggregate.Moving = &catalog.AggregateSteps{}
	moving, err := r.readSteps(f.Aggregate.Moving, "m")
	if err == nil && catalog.NameType(moving) != f.Result {
		err = badFunction("moving-aggregate implementation returns type %s, but plain implementation returns type %s",
			moving, result)
	}
	return err
}

// readSteps reads the options whose names have a prefix, and returns the type of the result.
func (r *aggregateReader) readSteps(steps *catalog.AggregateSteps, prefix string) (*types.Type, error) {
	state, err := r.readState(steps, prefix)
	if err != nil {
		return nil, err
	}
	var isStrict bool
	if steps.Transition, isStrict, err = r.stateFunction(prefix+"sfunc", "transition", state, r.args...); err != nil {
		return nil, err
	}
	if isStrict && steps.Initial == nil && (len(r.args) == 0 || !isRelabeled(r.args[0], state)) {
		return nil, badFunction("must not omit initial value when transition function is strict and " +
			"transition type is not compatible with input type")
	}
	if prefix != "" {
		var isInverseStrict bool
		steps.Inverse, isInverseStrict, err = r.stateFunction("minvfunc", "inverse transition", state, r.args...)
		if err != nil {
			return nil, err
		}
		if isInverseStrict != isStrict {
			return nil, badFunction("strictness of aggregate's forward and inverse transition functions must match")
		}
	}
	return r.readFinal(steps, prefix, state)
}

// isRelabeled reports whether each value of a type is one of another.
func isRelabeled(from, to *types.Type) bool { return from.Is(to) || (from.IsText() && to.IsText()) }

func (r *aggregateReader) readState(steps *catalog.AggregateSteps, prefix string) (*types.Type, error) {
	state, err := r.signatureType(r.typeName(prefix + "stype"))
	if err != nil {
		return nil, err
	}
	if state.Category == types.CategoryPseudo && !state.IsPolymorphic() {
		return nil, badFunction("aggregate transition data type cannot be %s", state)
	}
	if err := function.CheckDetermined(state, r.args); err != nil {
		return nil, badFunction("cannot determine transition data type").WithDetail("%s", pgerr.From(err).Detail)
	}
	steps.State = catalog.NameType(state)
	if r.has(prefix + "sspace") {
		text, _ := r.options[prefix+"sspace"].Text()
		space, err := strconv.ParseInt(text, 10, 32)
		if steps.Space = int32(space); err != nil {
			return nil, pgerr.New(pgerr.SyntaxError, "%ssspace requires an integer value", prefix)
		}
	}
	if !r.has(prefix + "initcond") {
		return state.Base(), nil
	}
	initial, err := r.options[prefix+"initcond"].Text()
	if steps.Initial = &initial; err == nil && !state.IsPolymorphic() {
		_, err = state.ParseText(initial, r.Kernels.Env)
	}
	return state.Base(), err
}

func (r *aggregateReader) readFinal(
	steps *catalog.AggregateSteps, prefix string, state *types.Type,
) (_ *types.Type, err error) {
	if name := prefix + "finalfunc_modify"; r.has(name) {
		switch steps.FinalModify, _ = r.options[name].Text(); steps.FinalModify {
		case "read_only":
			steps.FinalModify = ""
		case "shareable", "read_write":
		default:
			return nil, pgerr.New(pgerr.SyntaxError, `parameter "%s" must be READ_ONLY, SHAREABLE, or READ_WRITE`, name)
		}
	}
	if name := prefix + "finalfunc_extra"; r.has(name) {
		if steps.FinalExtra, err = r.options[name].Bool(); err != nil {
			return nil, err
		}
	}
	if !r.has(prefix + "finalfunc") {
		return steps.State.In(r.Names.Object), nil
	}
	args := []*types.Type{state}
	if steps.FinalExtra {
		args = append(args, r.args...)
	}
	found, err := r.supportFunction(prefix+"finalfunc", args)
	if err != nil {
		return nil, err
	}
	if steps.Final = found.SupportFunction; steps.FinalExtra && found.isStrict {
		return nil, badFunction("final function with extra arguments must not be declared STRICT")
	}
	return found.result, function.CheckDetermined(found.result, r.args)
}

// stateFunction finds one that takes a state and some more, and must return a state.
func (r *aggregateReader) stateFunction(
	name, noun string, state *types.Type, more ...*types.Type,
) (_ *catalog.SupportFunction, isStrict bool, _ error) {
	found, err := r.supportFunction(name, append([]*types.Type{state}, more...))
	if err == nil && !sample(found.result).Is(sample(state)) {
		err = pgerr.New(pgerr.DatatypeMismatch, "return type of %s function %s is not %s",
			noun, strings.Join(names.Strings(r.typeName(name).Names), "."), state)
	}
	return found.SupportFunction, found.isStrict, err
}

type support struct {
	*catalog.SupportFunction
	result   *types.Type
	isStrict bool
}

// supportFunction finds the function that an option names, which must take some types as they are.
func (r *aggregateReader) supportFunction(name string, args []*types.Type) (found support, err error) {
	q, written := bind.QueriesOf(r.Session.Binder()), r.typeName(name).Names
	site := &overload.Call{Written: tree.Dotted(written), At: tree.Nowhere, IsWritten: true}
	if site.Schema, site.Name, err = q.QualifiedName(written, tree.Nowhere); err != nil {
		return found, err
	}
	site.Args = lists.Map(args, func(t *types.Type) coerce.Operand {
		return coerce.Unlocated(&plan.Param{DataType: sample(t)})
	})
	signature := site.Written + "(" + strings.Join(lists.Map(args, (*types.Type).String), ", ") + ")"
	resolve := q.ResolveCall
	if last := len(args) - 1; last > 0 && slices.ContainsFunc(q.Overloads(site), func(f *function.Function) bool {
		return f.IsVariadic && q.UserFunctions[f] != nil
	}) {
		resolve = q.SpreadCall
	}
	call, err := resolve(site)
	if pgerr.Is(err, pgerr.UndefinedFunction) || (err == nil && call.Function.Kind != function.Scalar &&
		call.Function.Kind != function.SetReturning) {
		return found, pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", signature)
	}
	if err != nil {
		return found, err
	}
	f := call.Function
	found = support{&catalog.SupportFunction{Builtin: f.Name}, call.DataType, !f.SeesNulls}
	if declared := q.UserFunctions[f]; declared != nil {
		found.SupportFunction, found.isStrict = &catalog.SupportFunction{ID: declared.ID}, declared.Strict
	}
	isPolymorphic := slices.ContainsFunc(args, (*types.Type).IsPolymorphic)
	if isPolymorphic && f.Result != nil && f.Result.IsPolymorphic() {
		found.result = f.Result
	}
	return found, checkSupport(call, site, args, signature)
}

func checkSupport(call *plan.Call, site *overload.Call, args []*types.Type, signature string) error {
	switch f := call.Function; {
	case f.Kind == function.SetReturning:
		return pgerr.New(pgerr.DatatypeMismatch, "function %s returns a set", signature)
	case f.Extension != "":
		return pgerr.Unsupported("an extension's function in an aggregate")
	case len(call.Args) != len(args):
		return pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", signature)
	}
	wanted := lists.Map(call.Args, plan.Expr.Type)
	for i, t := range args {
		if t.IsPolymorphic() && !site.Chosen.Args[i].IsPolymorphic() {
			return pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", signature)
		}
		if !isRelabeled(sample(t), wanted[i]) {
			return pgerr.New(pgerr.DatatypeMismatch, "function %s(%s) requires run-time type coercion",
				site.Written, strings.Join(lists.Map(wanted, (*types.Type).String), ", "))
		}
	}
	return nil
}

func (r *aggregateReader) readHints(f *catalog.Function) (err error) {
	if r.has("parallel") {
		word, _ := r.options["parallel"].Text()
		if f.Hints.Parallel, err = parallelSafety(word); err != nil {
			return err
		}
	}
	if !r.has("sortop") {
		return nil
	}
	if len(r.args) != 1 {
		return badFunction("sort operator can only be specified for single-argument aggregates")
	}
	name, err := r.options["sortop"].Text()
	if err != nil {
		return err
	}
	f.Aggregate.SortOperator = strings.TrimPrefix(name, "pg_catalog.")
	operand := coerce.Unlocated(&plan.Param{DataType: sample(r.args[0])})
	_, err = bind.QueriesOf(r.Session.Binder()).Operator(f.Aggregate.SortOperator, tree.Nowhere, operand, operand)
	return err
}
