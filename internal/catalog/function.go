package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"qserver/internal/types"
)

// Function is a user's function, procedure or aggregate.
// Where it can, the binder puts the body of a function in LANGUAGE sql in place of each call.
type Function struct {
	ID     types.OID `json:"id"`
	Schema types.OID `json:"schema"`
	Name   string    `json:"name"`
	// IsProcedure marks what only CALL runs. Its Result is record if it has Outputs, even one, and otherwise void.
	IsProcedure bool `json:"procedure,omitempty"`
	// Aggregate is set for an aggregate, which has no Body.
	Aggregate *Aggregate  `json:"aggregate,omitempty"`
	Language  Language    `json:"language,omitempty"`
	Inputs    []Parameter `json:"inputs,omitempty"`
	// Outputs are the OUT parameters, or the columns of RETURNS TABLE. With several, Result is record.
	Outputs []Parameter `json:"outputs,omitempty"`
	// Modes has the ParameterMode of each parameter, as they were declared. If it is empty, the inputs came first.
	Modes  string   `json:"modes,omitempty"`
	Result TypeName `json:"result"`
	// Variadic says that the last input is an array, whose elements a call lists.
	Variadic   bool `json:"variadic,omitempty"`
	ReturnsSet bool `json:"returnsSet,omitempty"`
	Strict     bool `json:"strict,omitempty"`
	// Volatility is immutable, stable or volatile, as declared.
	Volatility string       `json:"volatility"`
	Hints      PlannerHints `json:"hints,omitzero"`
	// Body is a query, or the statements of BEGIN ATOMIC. If IsQuoted it is any text of the Language, has no pins, and
	// its names are looked up for each call.
	Body     *StoredSQL `json:"body"`
	IsQuoted bool       `json:"quoted,omitempty"`
	// IsReturn says that the body was written as RETURN, and is kept as a SELECT of that expression.
	IsReturn bool `json:"return,omitempty"`
	// IsSecurityDefiner gives the body the rights of the function's owner.
	IsSecurityDefiner bool `json:"securityDefiner,omitempty"`
	// Settings hold while the body runs. Each is "name=value".
	Settings []string `json:"settings,omitempty"`
}

// Language is that of a function's body.
type Language string

// The languages. SQL is the zero value.
const (
	SQL     Language = ""
	PLpgSQL Language = "plpgsql"
)

// String returns the name that LANGUAGE takes.
func (l Language) String() string { return cmp.Or(string(l), "sql") }

// Aggregate is what CREATE AGGREGATE defines: a state that a function carries from row to row.
type Aggregate struct {
	Plain AggregateSteps `json:"plain"`
	// Combine and Moving are checked, and kept to be shown and dumped. They could only give the same answer sooner.
	Combine *SupportFunction `json:"combine,omitempty"`
	Moving  *AggregateSteps  `json:"moving,omitempty"`
	// SortOperator is kept to be shown and dumped.
	SortOperator string `json:"sortOperator,omitempty"`
}

// AggregateSteps is one way to compute an aggregate.
type AggregateSteps struct {
	State TypeName `json:"state"`
	Space int32    `json:"space,omitempty"`
	// Initial is the first state, as text. Without it that is NULL.
	Initial    *string          `json:"initial,omitempty"`
	Transition *SupportFunction `json:"transition"`
	Inverse    *SupportFunction `json:"inverse,omitempty"`
	Final      *SupportFunction `json:"final,omitempty"`
	// FinalExtra passes Final a NULL for each of the aggregate's arguments.
	FinalExtra bool `json:"finalExtra,omitempty"`
	// FinalModify is shareable or read_write, or empty for read_only.
	FinalModify string `json:"finalModify,omitempty"`
}

// SupportFunction is a function that an aggregate calls: a user's, by its ID, or a built-in one, by its name.
type SupportFunction struct {
	ID      types.OID `json:"id,omitempty"`
	Builtin string    `json:"builtin,omitempty"`
}

// SupportFunctions returns the users' functions that the aggregate names. The receiver may be nil.
func (a *Aggregate) SupportFunctions() (ids []types.OID) {
	if a == nil {
		return nil
	}
	moving := cmp.Or(a.Moving, &AggregateSteps{})
	for _, f := range []*SupportFunction{
		a.Plain.Transition, a.Plain.Final, a.Combine, moving.Transition, moving.Inverse, moving.Final,
	} {
		if f != nil && f.ID != 0 {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// IsTrigger reports whether the function is one that only a trigger can call.
func (f *Function) IsTrigger() bool { return f.Result.ID == types.Trigger.OID }

// HasOutputRow reports whether the result is a record with a field for each output.
func (f *Function) HasOutputRow() bool {
	return len(f.Outputs) > 1 || (f.IsProcedure && len(f.Outputs) > 0)
}

// ParameterModes returns the mode of each parameter, as they were declared.
func (f *Function) ParameterModes() []ParameterMode {
	if f.Modes != "" {
		return []ParameterMode(f.Modes)
	}
	modes := slices.Repeat([]ParameterMode{InMode}, len(f.Inputs))
	if f.Variadic {
		modes[len(modes)-1] = VariadicMode
	}
	return append(modes, slices.Repeat([]ParameterMode{OutMode}, len(f.Outputs))...)
}

// Parameters returns the inputs and the outputs, as they were declared.
func (f *Function) Parameters() (all []Parameter) {
	inputs, outputs := f.Inputs, f.Outputs
	for _, mode := range f.ParameterModes() {
		var next Parameter
		if mode.IsOutput() {
			next, outputs = outputs[0], outputs[1:]
		}
		if mode.IsInput() {
			next, inputs = inputs[0], inputs[1:]
		}
		all = append(all, next)
	}
	return all
}

// AsCalled returns the routine with an input for each argument that a call gives. CALL gives one for each output too.
func (f *Function) AsCalled() *Function {
	if !f.IsProcedure {
		return f
	}
	called := *f
	called.Inputs = f.Parameters()
	return &called
}

// Kind returns the word that messages call it by.
func (f *Function) Kind() string {
	switch {
	case f.IsProcedure:
		return "procedure"
	case f.Aggregate != nil:
		return "aggregate"
	}
	return "function"
}

// Parameter is an input or output of a function. It may have no name.
type Parameter struct {
	Name    string     `json:"name,omitempty"`
	Type    TypeName   `json:"type"`
	Default *StoredSQL `json:"default,omitempty"`
}

// ParameterMode says which way a parameter's value goes, by its letter in pg_proc.proargmodes.
type ParameterMode byte

// The modes. TableMode is that of a column of RETURNS TABLE.
const (
	InMode       ParameterMode = 'i'
	OutMode      ParameterMode = 'o'
	InOutMode    ParameterMode = 'b'
	VariadicMode ParameterMode = 'v'
	TableMode    ParameterMode = 't'
)

// IsInput reports whether a call gives the parameter a value.
func (m ParameterMode) IsInput() bool { return m != OutMode && m != TableMode }

// IsOutput reports whether the parameter is part of the result.
func (m ParameterMode) IsOutput() bool { return m != InMode && m != VariadicMode }

// PlannerHints are the options of a function that guide PostgreSQL's planner. They
// are kept only to be shown and dumped. The zero value of each stands for its default.
type PlannerHints struct {
	Cost float64 `json:"cost,omitempty"`
	Rows float64 `json:"rows,omitempty"`
	// Parallel is safe or restricted.
	Parallel  string `json:"parallel,omitempty"`
	Leakproof bool   `json:"leakproof,omitempty"`
}

// overloadMark parts a function's name from its input types. No name has one.
const overloadMark = "\x00"

// Identity implements Object.
func (f *Function) Identity() Identity {
	return Identity{
		ID: f.ID, Name: Name{
			Space: FunctionNames, Parent: f.Schema, Text: fmt.Sprint(f.Name, overloadMark, f.InputTypes()),
		},
	}
}

// IsVolatile reports whether the function may write, and sees what its caller has written.
func (f *Function) IsVolatile() bool { return f.Volatility == "volatile" }

// IsImmutable reports whether the function is declared to depend on its arguments alone.
func (f *Function) IsImmutable() bool { return f.Volatility == "immutable" }

// InputTypes returns what tells the function from others of its name.
func (f *Function) InputTypes() []TypeName {
	inputs := make([]TypeName, len(f.Inputs))
	for i, input := range f.Inputs {
		inputs[i] = input.Type
	}
	return inputs
}

// UserTypes returns the ID of each object that defines a type in the signature.
func (f *Function) UserTypes() []types.OID {
	ids := []types.OID{f.Result.ID}
	if a := f.Aggregate; a != nil {
		ids = append(ids, a.Plain.State.ID, cmp.Or(a.Moving, &a.Plain).State.ID)
	}
	for _, parameter := range slices.Concat(f.Inputs, f.Outputs) {
		ids = append(ids, parameter.Type.ID)
	}
	return slices.DeleteFunc(ids, func(id types.OID) bool { return id < FirstUserOID })
}

// Dependencies implements Object.
func (f *Function) Dependencies() []types.OID {
	ids := f.Body.AppendDependencies(append(f.UserTypes(), f.Schema))
	for _, input := range f.Inputs {
		ids = input.Default.AppendDependencies(ids)
	}
	return append(ids, f.Aggregate.SupportFunctions()...)
}

// Functions returns the functions with a name in a schema.
func (c *Catalog) Functions(schema types.OID, name string) []*Function {
	return namedLike[*Function](c, Name{Space: FunctionNames, Parent: schema, Text: name + overloadMark})
}
