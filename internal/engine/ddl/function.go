package ddl

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// functionReader reads the definition of a function into a catalog.Function, and checks it. It stores nothing.
type functionReader struct {
	Parsed  *parser.Statement
	Names   *names.Scope
	Kernels *function.Context
	Session Session
}

func (c *Context) functionReader() functionReader {
	return functionReader{Parsed: c.Parsed, Names: c.Names, Kernels: c.Kernels, Session: c.Session}
}

func badFunction(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidFunctionDefinition, format, args...)
}

func (c *Context) createFunction(create *pg.CreateFunctionStmt) (err error) {
	if create.IsProcedure {
		return pgerr.Unsupported("CREATE PROCEDURE")
	}
	f := &catalog.Function{ID: c.Store.NewOID(), Volatility: "volatile"}
	if f.Schema, f.Name, err = c.newName(create.Funcname); err != nil {
		return err
	}
	r := c.functionReader()
	if err := r.readBody(f, create); err != nil {
		return err
	}
	for _, node := range create.Parameters {
		if err := r.addParameter(f, node.GetFunctionParameter()); err != nil {
			return err
		}
	}
	if err := r.setResult(f, create.ReturnType); err != nil {
		return err
	}
	if err := r.setTraits(f, create.Options); err != nil {
		return err
	}
	if old, ok := c.Names.Catalog.Named(f.Identity().Name).(*catalog.Function); ok {
		if !create.Replace {
			return f.Identity().Name.Taken()
		}
		if err := r.checkRedefinition(old, f); err != nil {
			return err
		}
		f.ID = old.ID
	}
	if err := r.checkBody(f); err != nil {
		return err
	}
	return c.put(f)
}

// readBody reads the options of a function, and its body.
func (r functionReader) readBody(f *catalog.Function, create *pg.CreateFunctionStmt) (err error) {
	options, err := readOptions(create.Options)
	if err != nil {
		return err
	}
	language := options["language"].GetArg().GetString_().GetSval()
	f.IsQuoted = options.has("as")
	switch {
	case language == "" && create.SqlBody == nil:
		return badFunction("no language specified")
	case slices.Contains([]string{"plpgsql", "c", "internal"}, language):
		return pgerr.Unsupported("a function in language %s", language)
	case language != "" && language != "sql":
		return pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, language)
	case f.IsQuoted && create.SqlBody != nil:
		return badFunction("duplicate function body specified")
	case !f.IsQuoted && create.SqlBody == nil:
		return badFunction("no function body specified")
	case len(options["as"].GetArg().GetList().GetItems()) > 1:
		return badFunction(`only one AS item needed for language "sql"`)
	}
	f.Body = (&catalog.StoredSQL{})
	if f.IsQuoted {
		f.Body.Text = names.Strings(options["as"].Arg.GetList().Items)[0]
	} else if f.Body.Text, err = r.Parsed.FunctionBody(create.SqlBody); err != nil {
		return err
	}
	statements, err := parser.Parse(f.Body.Text)
	if err != nil {
		return pgerr.From(err).Unlocated()
	}
	for _, statement := range statements {
		if !isQueryOrWrite(statement.Node) {
			return pgerr.Unsupported("a statement other than SELECT, INSERT, UPDATE, DELETE or MERGE in a function")
		}
	}
	return nil
}

func (c *Context) alterFunction(alter *pg.AlterFunctionStmt) (tag string, err error) {
	if alter.Objtype == pg.ObjectType_OBJECT_PROCEDURE {
		return "", pgerr.Unsupported("ALTER PROCEDURE")
	}
	found, _, err := findFunction(c, &pg.Node{Node: &pg.Node_ObjectWithArgs{ObjectWithArgs: alter.Func}})
	if err != nil {
		return "", err
	}
	f := new(*found.(*catalog.Function))
	if _, err := readOptions(alter.Actions); err != nil {
		return "", err
	}
	if err := c.functionReader().setTraits(f, alter.Actions); err != nil {
		return "", err
	}
	return alterTag(alter.Objtype), c.put(f)
}

func isQueryOrWrite(node *pg.Node) bool {
	switch node.GetNode().(type) {
	case *pg.Node_SelectStmt:
		return TableFromQuery(node) == nil
	case *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt:
		return true
	}
	return false
}

// signatureType returns a type that a function's signature names, which may be polymorphic.
func (r functionReader) signatureType(name *pg.TypeName) (*types.Type, error) {
	if name.PctType {
		return r.typeOfColumn(names.Strings(name.Names))
	}
	if t := types.ByName(strings.Join(names.Strings(name.Names), ".")); t != nil &&
		t.IsPolymorphic() && !t.Is(types.Any) && len(name.ArrayBounds) == 0 {
		return t, nil
	}
	t, err := r.Session.Binder().TypeName(name)
	if err != nil {
		return nil, pgerr.From(err).Unlocated()
	}
	return t, nil
}

// typeOfColumn reads table.column%TYPE.
func (r functionReader) typeOfColumn(parts []string) (*types.Type, error) {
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

func (r functionReader) addParameter(f *catalog.Function, declared *pg.FunctionParameter) error {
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
		return badFunction("functions cannot accept set arguments")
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

func (r functionReader) addInput(
	f *catalog.Function, input catalog.Parameter, t *types.Type, declared *pg.FunctionParameter,
) (err error) {
	variadic := declared.Mode == pg.FunctionParameterMode_FUNC_PARAM_VARIADIC
	switch {
	case f.Variadic:
		return badFunction("VARIADIC parameter must be the last input parameter")
	case variadic && !t.IsArray() && !t.Is(types.AnyArray) && !t.Is(types.AnyCompatibleArray):
		return badFunction("VARIADIC parameter must be an array")
	case t.Category == types.CategoryPseudo && !t.IsPolymorphic():
		return badFunction("SQL functions cannot have arguments of type %s", t)
	case declared.Defexpr != nil && t.IsPolymorphic():
		return pgerr.Unsupported("a default for a polymorphic parameter")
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

func (r functionReader) setResult(f *catalog.Function, declared *pg.TypeName) error {
	f.Result = catalog.NameType(types.Record)
	if len(f.Outputs) == 1 {
		f.Result = f.Outputs[0].Type
	}
	if declared == nil && len(f.Outputs) == 0 {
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

// checkRedefinition fails unless whatever calls a function can go on calling its replacement.
func (r functionReader) checkRedefinition(old, f *catalog.Function) error {
	refuse := func(err *pgerr.Error) error {
		return err.WithHint("Use DROP FUNCTION %s first.", describer{r.Names}.signature(old))
	}
	const otherResult = "cannot change return type of existing function"
	switch {
	case old.Result != f.Result || old.ReturnsSet != f.ReturnsSet:
		return refuse(badFunction(otherResult))
	case max(len(old.Outputs), len(f.Outputs)) > 1 && !slices.Equal(old.Outputs, f.Outputs):
		return refuse(badFunction(otherResult).WithDetail("Row type defined by OUT parameters is different."))
	case countDefaults(f) < countDefaults(old):
		return refuse(badFunction("cannot remove parameter defaults from existing function"))
	}
	for i, input := range old.Inputs {
		if input.Name != "" && input.Name != f.Inputs[i].Name {
			return refuse(badFunction(`cannot change name of input parameter "%s"`, input.Name))
		}
	}
	return nil
}

func (r functionReader) checkBody(f *catalog.Function) error {
	checks, err := r.Kernels.Session.Setting("check_function_bodies")
	switch polymorphic := slices.ContainsFunc(f.Inputs, isPolymorphic); {
	case polymorphic && !f.IsQuoted:
		return badFunction("SQL function with unquoted function body cannot have polymorphic arguments")
	case err != nil || polymorphic || f.IsQuoted && checks == "off":
		return err
	case f.IsQuoted:
		// A quoted body can name the function itself.
		before := r.Names.Catalog
		r.Names.Catalog = before.With(f)
		defer func() { r.Names.Catalog = before }()
	}
	return r.Session.Binder().Definer().CheckFunction(f)
}

func findFunction(c *Context, node *pg.Node) (catalog.Object, bool, error) {
	written := node.GetObjectWithArgs()
	parts := names.Strings(written.Objname)
	name, err := names.Dotted(parts)
	if err != nil {
		return nil, false, err
	}
	var inputs []catalog.TypeName
	for _, arg := range written.Objargs {
		t, err := c.functionReader().signatureType(arg.GetTypeName())
		if err != nil {
			return nil, pgerr.Is(err, pgerr.UndefinedObject), err
		}
		inputs = append(inputs, catalog.NameType(t))
	}
	found := slices.DeleteFunc(c.Names.FunctionsNamed(name.Schemaname, name.Relname), func(f *catalog.Function) bool {
		return !written.ArgsUnspecified && !slices.Equal(f.InputTypes(), inputs)
	})
	switch dotted := strings.Join(parts, "."); {
	case len(found) == 1:
		return found[0], false, nil
	case len(found) > 1:
		return nil, false, pgerr.New(pgerr.AmbiguousFunction, `function name "%s" is not unique`, dotted).
			WithHint("Specify the argument list to select the function unambiguously.")
	case written.ArgsUnspecified:
		return nil, true, pgerr.New(pgerr.UndefinedFunction, `could not find a function named "%s"`, dotted)
	default:
		return nil, true, pgerr.New(pgerr.UndefinedFunction, "function %s(%s) does not exist",
			dotted, c.describe().typeList(inputs, ", "))
	}
}
