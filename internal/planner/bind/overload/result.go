package overload

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// TableCall is one function in FROM.
type TableCall struct {
	coerce.Operand
	Name string
	// Definitions is its column definition list.
	Definitions []*pg.Node
}

// SetCall gives a function in FROM its output columns.
func (r Resolver) SetCall(call TableCall) (set plan.SetCall, err error) {
	if set.Value, err = r.Known(call.Operand); err != nil {
		return set, err
	}
	if set.Value, err = r.withDefinedColumns(set.Value, call); err != nil {
		return set, err
	}
	t := set.Value.Type()
	set.Spread = t.IsRecord()
	if set.Spread {
		for _, field := range t.Fields {
			set.Output = append(set.Output, r.Columns.New(field.Name, field.Type))
		}
		return set, nil
	}
	name := call.Name
	if resolved, ok := set.Value.(*plan.Call); ok && resolved.Function.ResultName != "" {
		name = resolved.Function.ResultName
	}
	set.Output = []*plan.Column{r.Columns.New(name, t)}
	return set, nil
}

// withDefinedColumns gives a function that returns plain "record" the fields that its column definition list names.
func (r Resolver) withDefinedColumns(value plan.Expr, call TableCall) (plan.Expr, error) {
	t := value.Type()
	resolved, isCall := value.(*plan.Call)
	needsList := isCall && t.IsRecord() && t.Fields == nil
	// A polymorphic function such as unnest may give records whose fields a list names, and so may the body of a
	// user's.
	mayRename := t.Is(types.Record) && (!isCall || resolved.Function.Result == nil ||
		resolved.Function.Result.IsPolymorphic())
	refuse := func(message string) error { return pgerr.New(pgerr.SyntaxError, "%s", message).At(call.At) }
	switch {
	case call.Definitions == nil && needsList:
		return nil, refuse("a column definition list is required for functions returning \"record\"")
	case call.Definitions == nil:
		return value, nil
	case !t.IsRecord():
		return nil, refuse("a column definition list is only allowed for functions returning \"record\"")
	case t.Category == types.CategoryComposite:
		return nil, refuse("a column definition list is redundant for a function returning a named composite type")
	case !needsList && !mayRename:
		return nil, refuse("a column definition list is redundant for a function with OUT parameters")
	}
	fields, err := r.DefinedFields(call.Definitions)
	if err != nil {
		return nil, err
	}
	if !needsList && !slices.EqualFunc(fields, t.Fields, func(a, b types.Field) bool { return a.Type.Is(b.Type) }) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "function return row and query-specified return row do not match")
	}
	if !isCall {
		return &plan.Call{Function: construct.Relabel, Args: []plan.Expr{value}, DataType: types.RecordOf(fields)}, nil
	}
	return &plan.Call{Function: resolved.Function, Args: resolved.Args, DataType: types.RecordOf(fields)}, nil
}

// ResultOf returns the type of a function's value, or of each in its set. concrete resolves a polymorphic type.
func (r Resolver) ResultOf(
	f *catalog.Function, concrete func(*types.Type) (*types.Type, error),
) (_ *types.Type, err error) {
	if !f.HasOutputRow() {
		return concrete(r.TypeOf(f.Result))
	}
	fields := make([]types.Field, len(f.Outputs))
	for i, output := range f.Outputs {
		fields[i].Name = output.Name
		if output.Name == "" {
			fields[i].Name = tree.Numbered("column", i)
		}
		if fields[i].Type, err = concrete(r.TypeOf(output.Type)); err != nil {
			return nil, err
		}
	}
	return types.RecordOf(fields), nil
}

// CallResult is ResultOf for a call that has been resolved.
func (r Resolver) CallResult(f *catalog.Function, site *Call) (*types.Type, error) {
	return r.ResultOf(f, func(declared *types.Type) (*types.Type, error) { return r.Concrete(declared, site) })
}

// Concrete returns what a type, which may be polymorphic, stands for in a call that has been resolved.
func (r Resolver) Concrete(declared *types.Type, site *Call) (*types.Type, error) {
	candidate := site.Chosen
	candidate.Function = &function.Function{Result: declared}
	_, concrete, err := r.Functions.Signature(candidate, coerce.TypesOf(site.Args))
	return concrete, err
}
