// Package overload chooses the function or operator that a call means, from the types of its bound arguments, and
// converts the arguments for it. It follows chapter 10 of PostgreSQL's manual, "Type Conversion".
package overload

import (
	"cmp"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Resolver resolves the calls in one text.
type Resolver struct {
	coerce.Coercer
	// UserFunctions gains the function that each overload which is not built in stands for.
	UserFunctions map[*function.Function]*catalog.Function
	// NeedsCollations is set to true when a function is chosen whose result depends on a collation.
	NeedsCollations *bool
	// Defaults binds those of parameters.
	Defaults interface {
		Default(*catalog.Column) (plan.Expr, error)
	}
}

// refuseCatalogOnly explains a function or operator that was not found, if it was given a type that has only a few.
func refuseCatalogOnly(kind, name string, given []*types.Type, at int32) error {
	if i := slices.IndexFunc(given, (*types.Type).IsCatalogOnly); i >= 0 {
		return pgerr.Unsupported("%s %s on type %s", kind, name, given[i]).At(at)
	}
	return nil
}

// Call is a function call with its arguments bound.
type Call struct {
	// Written is the name as the query has it, and Schema and Name are its parts.
	Written, Schema, Name string
	Args                  []coerce.Operand
	// ArgNames are those of the last arguments.
	ArgNames []string
	At       int32
	// IsWritten is false for a call that some other syntax stands for.
	IsWritten bool
	// IsProcedure is set for CALL.
	IsProcedure bool
	// IsSpread says that the last argument is the whole array of a variadic input.
	IsSpread bool
	// Chosen is the overload that the call was resolved to.
	Chosen function.Candidate
}

// CastInDisguise binds a call such as int4(x) or date(x), which names a type. It returns nil for other calls.
func (r Resolver) CastInDisguise(site *Call) (plan.Expr, error) {
	if len(site.Args) != 1 || len(site.ArgNames) > 0 {
		return nil, nil
	}
	t := types.ByName(site.Name)
	if (site.Schema != "" && site.Schema != tree.SystemSchema) ||
		(t != nil && r.HidesSystemType(site.Schema, site.Name)) {
		t = nil
	}
	// Stored text pins one object at a place, and that is taken for a function.
	if t == nil && r.Pinning == nil && r.Pinned == nil {
		t = r.UserType(site.Schema, site.Name, site.At)
	}
	if t == nil || t.Category == types.CategoryPseudo || t.IsRecord() {
		return nil, nil
	}
	given := coerce.TypesOf(site.Args)
	if len(function.ExactMatches(function.Candidates(r.Overloads(site), 1, nil), given)) > 0 ||
		given[0].IsRecord() || !r.Functions.CanCoerce(given[0], t, function.Explicit) {
		return nil, nil
	}
	return r.ExplicitCast(site.Args[0], t, site.At)
}

// CallBuiltin calls a function that some syntax stands for.
func (r Resolver) CallBuiltin(name string, at int32, args ...coerce.Operand) (*plan.Call, error) {
	return r.ResolveCall(&Call{Written: name, Schema: tree.SystemSchema, Name: name, Args: args, At: at})
}

// ResolveCall chooses a call's overload, and converts the arguments for it.
func (r Resolver) ResolveCall(site *Call) (*plan.Call, error) {
	return r.resolveAmong(r.Overloads(site), site)
}

func (r Resolver) resolveAmong(overloads []*function.Function, site *Call) (*plan.Call, error) {
	given := coerce.TypesOf(site.Args)
	candidates := r.withoutMistakenZone(r.candidates(r.withoutYielding(overloads, site), site), site)
	matches := function.ExactMatches(candidates, given)
	if len(matches) == 0 {
		matches = r.Functions.BestMatches(candidates, given)
	}
	if len(matches) > 1 {
		matches = preferringDomains(matches, given)
	}
	switch len(matches) {
	case 0:
		if site.IsProcedure {
			return nil, cmp.Or(r.CheckSchema(site.Schema, site.At), error(
				pgerr.New(pgerr.UndefinedFunction, "procedure %s does not exist", site.Signature()).At(site.At).
					WithHint("No procedure matches the given name and argument types. You might need to add explicit type casts.")))
		}
		if err := cmp.Or(r.CheckSchema(site.Schema, site.At),
			refuseCatalogOnly("function", site.Name, given, site.At)); err != nil {
			return nil, err
		}
		if (site.Schema == "" || site.Schema == tree.SystemSchema) && r.Functions.Lacks(site.Name) {
			return nil, pgerr.Unsupported("function %s", site.Name).At(site.At)
		}
		return nil, r.noSuchFunction(site).At(site.At)
	case 1:
		if matches[0].Function.Kind == function.Procedure && !site.IsProcedure {
			return nil, pgerr.New(pgerr.WrongObjectType, "%s is a procedure", site.Signature()).
				WithHint("To call a procedure, use CALL.").At(site.At)
		}
		site.Chosen = matches[0]
		r.PinExtension(matches[0].Function, site.At)
		if err := r.addPolymorphicDefaults(site); err != nil {
			return nil, err
		}
		args, result, err := r.arguments(site.Chosen, site.Args)
		return &plan.Call{Function: matches[0].Function, Args: args, DataType: result}, err
	}
	noun := "function"
	if site.IsProcedure {
		noun = "procedure"
	}
	return nil, pgerr.New(pgerr.AmbiguousFunction, "%s %s is not unique", noun, site.Signature()).
		WithHint("Could not choose a best candidate %s. You might need to add explicit type casts.", noun).At(site.At)
}

// Signature returns the call as errors show it: its name and its arguments' types.
func (site *Call) Signature() string {
	args := make([]string, len(site.Args))
	for i, arg := range site.Args {
		args[i] = arg.Type().String()
		if named := i - (len(args) - len(site.ArgNames)); named >= 0 {
			args[i] = site.ArgNames[named] + " => " + args[i]
		}
	}
	return site.Written + "(" + strings.Join(args, ", ") + ")"
}

// arguments converts operands for the chosen overload, puts them in its order and adds its defaults.
func (r Resolver) arguments(candidate function.Candidate, operands []coerce.Operand) ([]plan.Expr, *types.Type, error) {
	wanted, result, err := r.Functions.Signature(candidate, coerce.TypesOf(operands))
	if err != nil {
		return nil, nil, err
	}
	f := candidate.Function
	*r.NeedsCollations = *r.NeedsCollations || result.MayBringCollation() ||
		f.Collates == function.UsesLetters || f.Collates == function.ShowsCollation
	args := make([]plan.Expr, max(len(f.Args), len(operands)))
	for i, arg := range operands {
		if args[candidate.Positions[i]], err = r.Coerce(arg, wanted[i], function.Implicit); err != nil {
			return nil, nil, err
		}
	}
	for i, text := range f.Defaults {
		if position := len(f.Args) - len(f.Defaults) + i; args[position] == nil {
			literal := build.UnknownConst(text)
			if text == function.NullDefault {
				literal.Value = types.Null()
			}
			if args[position], err = r.Coerce(coerce.Unlocated(literal), f.Args[position],
				function.Implicit); err != nil {
				return nil, nil, err
			}
		}
	}
	return args, result, nil
}

// Populated checks the records that one of JSON's functions fills in. Any other call is returned as it is.
func (r Resolver) Populated(call *plan.Call, at int32) (plan.Expr, error) {
	switch f := call.Function; {
	case !f.FillsRecord || !call.Args[0].Type().HasDomain():
		return call, nil
	case !f.Result.IsPolymorphic():
		return nil, pgerr.Unsupported("%s on a type with a domain", f.Name).At(at)
	case f.Kind != function.SetReturning:
		return r.WithPartsVerified(call)
	}
	// A call that returns a set cannot lie within another in FROM, so its rows are checked as an array:
	//
	//	unnest(LET $1 = a, $2 = b IN VERIFIED(ARRAY(SELECT * FROM f($1, $2))))
	arrayType, err := function.ArrayTypeOf(call.Type())
	if err != nil {
		return nil, err
	}
	args, record := call.Args, r.Columns.New("", call.Type())
	inputs := lists.Map(args, func(arg plan.Expr) *plan.Column { return r.Columns.New("", arg.Type()) })
	call.Args = plan.AsExprs(inputs)
	rows := &plan.Expand{Input: plan.OneRow(), Calls: []plan.SetCall{{Value: call, Output: []*plan.Column{record}}}}
	records, err := r.WithPartsVerified(
		&plan.Subquery{Kind: plan.ArraySubquery, Query: rows, Value: record, DataType: arrayType})
	if err != nil {
		return nil, err
	}
	for i, input := range slices.Backward(inputs) {
		records = &plan.Let{Column: input, Value: args[i], Body: records}
	}
	return r.CallBuiltin("unnest", at, coerce.Operand{Expr: records, At: at})
}

// preferringDomains chooses among overloads that differ only in domains: that of the arguments' own, or else that of
// none.
func preferringDomains(matches []function.Candidate, given []*types.Type) []function.Candidate {
	for _, suits := range []func(declared, arg *types.Type) bool{
		func(declared, arg *types.Type) bool { return declared.DeclaredOID() == arg.DeclaredOID() },
		func(declared, _ *types.Type) bool { return declared.IsPlain() },
	} {
		suited := lists.Without(matches, func(c function.Candidate) bool {
			return !slices.EqualFunc(c.Args, given, suits)
		})
		if len(suited) == 1 {
			return suited
		}
	}
	return matches
}

// noSuchFunction tells apart a function that an extension lacks here, and one of qserver's own that needs its
// extension.
func (r Resolver) noSuchFunction(site *Call) *pgerr.Error {
	for _, extension := range contrib.All {
		for _, absent := range extension.Absent {
			if slices.Contains(absent.Names, site.Name) && r.Definitions.Extension(extension.Name) != nil {
				return pgerr.Unsupported("function %s of extension %s", site.Name, extension.Name).
					WithHint("%s", absent.Hint)
			}
		}
	}
	missing := pgerr.New(pgerr.UndefinedFunction, "function %s does not exist", site.Signature())
	isTimescale := func(f *function.Function) bool { return f.Extension == contrib.TimescaleDB }
	if slices.ContainsFunc(r.Functions.ExtensionFunctions(site.Name), isTimescale) &&
		r.Definitions.Extension(contrib.TimescaleDB) == nil {
		return missing.WithHint("Run CREATE EXTENSION timescaledb first.")
	}
	if form := forms[site.Name]; form != "" && !slices.ContainsFunc(r.Overloads(site), r.isUsers) {
		return missing.WithHint("Write %s.", form)
	}
	return missing.WithHint("No function matches the given name and argument types. You might need to add explicit type casts.")
}
