package function

import (
	"cmp"
	"maps"
	"slices"

	"qserver/internal/types"
)

// Registry holds every function, operator and cast. It is filled once, and then only read.
type Registry struct {
	functions map[string][]*Function
	operators map[string][]*Function
	casts     map[castKey]*Cast
	sizings   map[types.OID]sizing

	// extensions has the parts that Of returns, and ofExtensions their entries.
	extensions   map[string]*Registry
	ofExtensions map[memberKey][]*Function
	// extension and whole are set for such a part.
	extension string
	whole     *Registry
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry {
	return &Registry{
		functions: map[string][]*Function{},
		operators: map[string][]*Function{},
		casts:     map[castKey]*Cast{},
		sizings:   map[types.OID]sizing{},

		extensions: map[string]*Registry{}, ofExtensions: map[memberKey][]*Function{},
	}
}

// Add records an overload, and returns it.
func (r *Registry) Add(f *Function) *Function {
	if f.Extension = r.extension; r.whole != nil {
		r.whole.addMember(f)
	}
	byName := r.functions
	if f.Kind == Operator {
		byName = r.operators
	}
	byName[f.Name] = append(byName[f.Name], f)
	return f
}

// Func adds a strict, immutable function.
func (r *Registry) Func(name string, result *types.Type, impl Implementation, args ...*types.Type) *Function {
	return r.Add(&Function{Name: name, Kind: Scalar, Args: args, Result: result, NewKernel: impl})
}

// Operator adds a strict, immutable operator.
func (r *Registry) Operator(name string, result *types.Type, impl Implementation, args ...*types.Type) *Function {
	return r.Add(&Function{Name: name, Kind: Operator, Args: args, Result: result, NewKernel: impl})
}

// Comparisons adds the six comparison operators between two types. Where they
// differ in more than width, the binder first casts one to the other.
func (r *Registry) Comparisons(left, right *types.Type) {
	for op := types.Equal; op <= types.GreaterOrEqual; op++ {
		r.Add(&Function{
			Name: op.String(), Kind: Operator, Args: []*types.Type{left, right}, Result: types.Bool, Comparison: op,
		})
	}
}

// Aggregate adds a strict aggregate.
func (r *Registry) Aggregate(
	name string, result *types.Type, impl func(*Call) Accumulator, args ...*types.Type,
) *Function {
	return r.Add(&Function{Name: name, Kind: Aggregate, Args: args, Result: result, NewAccumulator: impl})
}

// SetReturning adds a strict set-returning function, whose set is empty for a NULL argument.
func (r *Registry) SetReturning(
	name string, result *types.Type, impl func(*Call) Generator, args ...*types.Type,
) *Function {
	return r.Add(&Function{Name: name, Kind: SetReturning, Args: args, Result: result, NewGenerator: impl})
}

// Functions returns the overloads of a function.
func (r *Registry) Functions(name string) []*Function { return r.functions[name] }

// Operators returns the overloads of an operator.
func (r *Registry) Operators(name string) []*Function { return r.operators[name] }

// All returns every function and operator, ordered by name.
func (r *Registry) All() []*Function {
	all := slices.Concat(slices.Concat(slices.Collect(maps.Values(r.functions))...),
		slices.Concat(slices.Collect(maps.Values(r.operators))...))
	slices.SortStableFunc(all, func(a, b *Function) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
