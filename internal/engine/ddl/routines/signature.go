package routines

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// signatureType returns a type that a function's signature names, which may be polymorphic.
func (r reader) signatureType(name *pg.TypeName) (*types.Type, error) {
	if name.PctType {
		return r.typeOfColumn(names.Strings(name.Names))
	}
	if t := types.ByName(strings.TrimPrefix(strings.Join(names.Strings(name.Names), "."), "pg_catalog.")); t != nil &&
		(t.IsPolymorphic() || t.Is(types.Trigger)) && !t.Is(types.Any) && len(name.ArrayBounds) == 0 {
		return t, nil
	}
	t, err := r.Session.Binder().TypeName(name)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	return t, nil
}

// typeOfColumn reads table.column%TYPE.
func (r reader) typeOfColumn(parts []string) (*types.Type, error) {
	table, err := r.Names.ExistingDotted(parts[:len(parts)-1])
	if err != nil {
		return nil, err
	}
	column, err := table.ExistingColumn(parts[len(parts)-1])
	if err != nil {
		return nil, err
	}
	t := catalog.NameType(column.Type).In(r.Names.Object)
	r.Session.Notify(pgerr.Remark("type reference %s%%TYPE converted to %s", strings.Join(parts, "."), t.Format()))
	return t, nil
}

var parameterModes = map[pg.FunctionParameterMode]catalog.ParameterMode{
	pg.FunctionParameterMode_FUNC_PARAM_DEFAULT: catalog.InMode, pg.FunctionParameterMode_FUNC_PARAM_IN: catalog.InMode,
	pg.FunctionParameterMode_FUNC_PARAM_OUT:      catalog.OutMode,
	pg.FunctionParameterMode_FUNC_PARAM_INOUT:    catalog.InOutMode,
	pg.FunctionParameterMode_FUNC_PARAM_VARIADIC: catalog.VariadicMode,
	pg.FunctionParameterMode_FUNC_PARAM_TABLE:    catalog.TableMode,
}

func (r reader) addParameter(f *catalog.Function, declared *pg.FunctionParameter) error {
	t, err := r.signatureType(declared.ArgType)
	if err != nil {
		return err
	}
	parameter, mode := catalog.Parameter{Name: declared.Name, Type: catalog.NameType(t)}, parameterModes[declared.Mode]
	isInput, isOutput := mode.IsInput(), mode.IsOutput()
	f.Modes += string(rune(mode))
	hasName := func(other catalog.Parameter) bool { return other.Name == parameter.Name && other.Name != "" }
	switch {
	case declared.ArgType.Setof:
		return badFunction("%ss cannot accept set arguments", f.Kind())
	case f.IsProcedure && !isInput && f.Variadic:
		return badFunction("VARIADIC parameter must be the last parameter")
	case f.IsProcedure && !isInput && countDefaults(f) > 0:
		return badFunction("procedure OUT parameters cannot appear after one with a default value")
	case isInput && slices.ContainsFunc(f.Inputs, hasName) || isOutput && slices.ContainsFunc(f.Outputs, hasName):
		return badFunction(`parameter name "%s" used more than once`, parameter.Name)
	case !isInput && declared.Defexpr != nil:
		return badFunction("only input parameters can have default values")
	case isOutput:
		f.Outputs = append(f.Outputs, parameter)
	}
	if !isInput {
		return nil
	}
	return r.addInput(f, parameter, t, declared)
}

func (r reader) addInput(
	f *catalog.Function, input catalog.Parameter, t *types.Type, declared *pg.FunctionParameter,
) (err error) {
	variadic := declared.Mode == pg.FunctionParameterMode_FUNC_PARAM_VARIADIC
	switch {
	case f.Variadic:
		return badFunction("VARIADIC parameter must be the last input parameter")
	case variadic && !t.IsArray() && !t.Is(types.AnyArray) && !t.Is(types.AnyCompatibleArray):
		return badFunction("VARIADIC parameter must be an array")
	case t.Category != types.CategoryPseudo || t.IsPolymorphic() || f.Aggregate != nil:
	case f.Language == catalog.SQL:
		return badFunction("SQL functions cannot have arguments of type %s", t)
	case !t.Is(types.Record):
		return pgerr.New(pgerr.FeatureNotSupported, "PL/pgSQL functions cannot accept type %s", t)
	}
	switch {
	case declared.Defexpr != nil && t.IsPolymorphic() && variadic:
		return pgerr.Unsupported("a default for a variadic polymorphic parameter")
	case declared.Defexpr != nil:
		input.Default, err = r.Session.Binder().Definer().StoreDefault(declared.Defexpr,
			&catalog.Column{Name: input.Name, Type: t.Base()})
	case countDefaults(f) > 0:
		return badFunction("input parameters after one with a default value must also have defaults")
	}
	f.Inputs, f.Variadic = append(f.Inputs, input), variadic
	return err
}

func countDefaults(f *catalog.Function) int {
	return len(lists.Without(f.Inputs, func(input catalog.Parameter) bool {
		return input.Default == nil
	}))
}

func isPolymorphic(parameter catalog.Parameter) bool {
	t := types.ByOID(parameter.Type.ID)
	return t != nil && t.IsPolymorphic()
}

func (r reader) setResult(f *catalog.Function, declared *pg.TypeName) error {
	f.Result = catalog.NameType(types.Record)
	switch {
	case f.IsProcedure && len(f.Outputs) == 0:
		f.Result = catalog.NameType(types.Void)
	case f.HasOutputRow():
	case len(f.Outputs) == 1:
		f.Result = f.Outputs[0].Type
	case declared == nil:
		return badFunction("function result type must be specified")
	}
	if declared != nil {
		t, err := r.signatureType(declared)
		switch {
		case err != nil:
			return err
		case len(f.Outputs) > 0 && catalog.NameType(t) != f.Result:
			return badFunction("function result type must be %s because of OUT parameters", f.Result.In(r.Names.Object))
		}
		f.Result, f.ReturnsSet = catalog.NameType(t), declared.Setof
	}
	inputs := lists.Map(f.InputTypes(), func(name catalog.TypeName) *types.Type { return name.In(r.Names.Object) })
	for _, result := range append([]catalog.Parameter{{Type: f.Result}}, f.Outputs...) {
		if err := function.CheckDetermined(result.Type.In(r.Names.Object), inputs); err != nil {
			return err
		}
	}
	return nil
}
