package bind

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// maxArguments is PostgreSQL's limit for a function.
const maxArguments = 100

// callSite is a function call with its arguments bound.
type callSite struct {
	// written is the name as the query has it, and schema and name are its parts.
	written, schema, name string
	args                  []operand
	// argNames are those of the last arguments.
	argNames []string
	at       int32
	// isWritten is false for a call that some other syntax stands for.
	isWritten bool
	// isSpread says that the last argument is the whole array of a variadic input.
	isSpread bool
	// chosen is the overload that the call was resolved to.
	chosen function.Candidate
}

func (b *Binder) call(call *pg.FuncCall, s *scope) (plan.Expr, error) {
	site := &callSite{written: dotted(call.Funcname), at: call.Location, isWritten: true}
	var err error
	if site.schema, site.name, err = b.qualifiedName(call.Funcname, call.Location); err != nil {
		return nil, err
	}
	if call.Over == nil && slices.ContainsFunc(b.overloads(site), func(f *function.Function) bool { return f.Kind == function.Aggregate }) {
		defer func(was bool) { s.inAggregate = was }(s.inAggregate)
		s.inAggregate = true
	}
	if err := b.bindArguments(site, call, s); err != nil {
		return nil, err
	}
	return b.applyCall(call, site, s)
}

// applyCall binds a call whose arguments have been bound.
func (b *Binder) applyCall(call *pg.FuncCall, site *callSite, s *scope) (plan.Expr, error) {
	if cast, err := b.castInDisguise(site); cast != nil || err != nil {
		return cast, err
	}
	resolve := b.resolveCall
	if call.FuncVariadic {
		resolve = b.spreadCall
	}
	resolved, err := resolve(site)
	if err != nil {
		if field := fieldAsCall(call, site); field != nil {
			return field, nil
		}
		return nil, err
	}
	switch kind := resolved.Function.Kind; {
	case kind == function.Aggregate || kind == function.Window:
		return b.aggregateOrWindow(call, site, resolved, s)
	case decoration(call, site.written) != "":
		return nil, notAggregate(call, site.written)
	case kind == function.SetReturning && !s.clause.sets:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "set-returning functions are not allowed in %s", s.clause.name).At(site.at)
	case resolved.Function.Comparison != 0:
		return b.comparison(resolved.Function.Comparison, resolved.Args[0], resolved.Args[1], site.at)
	}
	if f := b.userFunctions[resolved.Function]; f != nil {
		return b.expandCall(f, site, resolved, s)
	}
	return b.populated(resolved, site.at)
}

// decoration returns the first part of a call that only aggregates and window functions take.
func decoration(call *pg.FuncCall, name string) string {
	switch {
	case call.AggStar:
		return name + "(*)"
	case call.AggDistinct:
		return "DISTINCT"
	case call.AggWithinGroup:
		return "WITHIN GROUP"
	case len(call.AggOrder) > 0:
		return "ORDER BY"
	case call.AggFilter != nil:
		return "FILTER"
	case call.Over != nil:
		return "OVER"
	}
	return ""
}

func notAggregate(call *pg.FuncCall, name string) error {
	part, expected := decoration(call, name), "an aggregate function"
	if part == "OVER" {
		expected = "a window function nor an aggregate function"
	}
	return pgerr.New(pgerr.WrongObjectType, "%s specified, but %s is not %s", part, name, expected).At(call.Location)
}

func (b *Binder) bindArguments(site *callSite, call *pg.FuncCall, s *scope) error {
	nodes := slices.Clone(call.Args)
	if len(nodes) > maxArguments {
		return pgerr.New(pgerr.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments).At(site.at)
	}
	for i, node := range nodes {
		named := node.GetNamedArgExpr()
		switch {
		case named == nil && len(site.argNames) > 0:
			return pgerr.New(pgerr.SyntaxError, "positional argument cannot follow named argument").At(start(node))
		case named == nil:
		case slices.Contains(site.argNames, named.Name):
			return pgerr.New(pgerr.SyntaxError, "argument name \"%s\" used more than once", named.Name).At(named.Location)
		default:
			site.argNames, nodes[i] = append(site.argNames, named.Name), named.Arg
		}
	}
	if call.AggWithinGroup {
		for _, node := range call.AggOrder {
			nodes = append(nodes, node.GetSortBy().Node)
		}
	}
	var err error
	site.args, err = b.operands(nodes, s)
	return err
}

// castInDisguise binds a call such as int4(x) or date(x), which names a type. It returns nil for other calls.
func (b *Binder) castInDisguise(site *callSite) (plan.Expr, error) {
	if len(site.args) != 1 || len(site.argNames) > 0 {
		return nil, nil
	}
	t := types.ByName(site.name)
	if (site.schema != "" && site.schema != systemSchema) || (t != nil && b.hidesSystemType(site.schema, site.name)) {
		t = nil
	}
	// Stored text pins one object at a place, and that is taken for a function.
	if t == nil && b.pinning == nil && b.pinned == nil {
		t = b.userType(site.schema, site.name, site.at)
	}
	if t == nil || t.Category == types.CategoryPseudo || t.IsRecord() {
		return nil, nil
	}
	given := typesOf(site.args)
	if len(function.ExactMatches(function.Candidates(b.overloads(site), 1, nil), given)) > 0 ||
		given[0].IsRecord() || !b.Functions.CanCoerce(given[0], t, function.Explicit) {
		return nil, nil
	}
	return b.explicitCast(site.args[0], t, site.at)
}

// callBuiltin calls a function that some syntax stands for.
func (b *Binder) callBuiltin(name string, at int32, args ...operand) (*plan.Call, error) {
	return b.resolveCall(&callSite{written: name, schema: systemSchema, name: name, args: args, at: at})
}

func (b *Binder) resolveCall(site *callSite) (*plan.Call, error) {
	return b.resolveAmong(b.overloads(site), site)
}

func (b *Binder) resolveAmong(overloads []*function.Function, site *callSite) (*plan.Call, error) {
	given := typesOf(site.args)
	candidates := b.candidates(overloads, site)
	matches := function.ExactMatches(candidates, given)
	if len(matches) == 0 {
		matches = b.Functions.BestMatches(candidates, given)
	}
	if len(matches) > 1 {
		matches = preferringDomains(matches, given)
	}
	switch len(matches) {
	case 0:
		if err := cmp.Or(b.checkSchema(site.schema, site.at), refuseCatalogOnly("function", site.name, given, site.at)); err != nil {
			return nil, err
		}
		if (site.schema == "" || site.schema == systemSchema) && b.Functions.Lacks(site.name) {
			return nil, pgerr.Unsupported("function %s", site.name).At(site.at)
		}
		return nil, pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", site.signature()).
			WithHint("No function matches the given name and argument types. You might need to add explicit type casts.").At(site.at)
	case 1:
		site.chosen = matches[0]
		args, result, err := b.arguments(matches[0], site.args)
		return &plan.Call{Function: matches[0].Function, Args: args, DataType: result}, err
	}
	return nil, pgerr.New(pgerr.AmbiguousFunction, "function %s is not unique", site.signature()).
		WithHint("Could not choose a best candidate function. You might need to add explicit type casts.").At(site.at)
}

func (site *callSite) signature() string {
	args := make([]string, len(site.args))
	for i, arg := range site.args {
		args[i] = arg.Type().String()
		if named := i - (len(args) - len(site.argNames)); named >= 0 {
			args[i] = site.argNames[named] + " => " + args[i]
		}
	}
	return site.written + "(" + strings.Join(args, ", ") + ")"
}

// arguments converts operands for the chosen overload, puts them in its order and adds its defaults.
func (b *Binder) arguments(candidate function.Candidate, operands []operand) ([]plan.Expr, *types.Type, error) {
	wanted, result, err := b.Functions.Signature(candidate, typesOf(operands))
	if err != nil {
		return nil, nil, err
	}
	f := candidate.Function
	b.needsCollations = b.needsCollations || f.Twins != nil
	args := make([]plan.Expr, max(len(f.Args), len(operands)))
	for i, arg := range operands {
		if args[candidate.Positions[i]], err = b.coerce(arg, wanted[i], function.Implicit); err != nil {
			return nil, nil, err
		}
	}
	for i, text := range f.Defaults {
		if position := len(f.Args) - len(f.Defaults) + i; args[position] == nil {
			literal := unknownConst(text)
			if text == function.NullDefault {
				literal.Value = types.Null()
			}
			if args[position], err = b.coerce(operand{literal, nowhere}, f.Args[position], function.Implicit); err != nil {
				return nil, nil, err
			}
		}
	}
	return args, result, nil
}

// valueFunctions has what CURRENT_DATE and its like stand for: a function, and the type that its result is cast to.
var valueFunctions = map[string]struct {
	function string
	castTo   *types.Type
}{
	"current_date":      {"now", types.Date},
	"current_time":      {"now", types.TimeTZ},
	"current_timestamp": {"now", types.TimestampTZ},
	"localtime":         {"now", types.Time},
	"localtimestamp":    {"now", types.Timestamp},
	"current_role":      {"current_user", types.Name},
	"current_user":      {"current_user", types.Name},
	"user":              {"current_user", types.Name},
	"session_user":      {"session_user", types.Name},
	"current_catalog":   {"current_database", types.Name},
	"current_schema":    {"current_schema", types.Name},
}

func valueFunctionName(e *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(e.Op.String(), "SVFOP_"), "_N"))
}

func (b *Binder) valueFunction(e *pg.SQLValueFunction) (plan.Expr, error) {
	meaning := valueFunctions[valueFunctionName(e)]
	call, err := b.callBuiltin(meaning.function, e.Location)
	if err != nil {
		return nil, err
	}
	t := meaning.castTo
	if e.Typmod >= 0 {
		if t, err = b.withModifier(t, []int32{e.Typmod}); err != nil {
			return nil, err
		}
	}
	return b.explicitCast(operand{call, e.Location}, t, e.Location)
}
