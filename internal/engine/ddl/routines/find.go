package routines

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// Finder returns the finder for FUNCTION, PROCEDURE, AGGREGATE or ROUTINE.
func Finder(kind pg.ObjectType) edit.Finder {
	return func(c *edit.Context, name *pg.Node) (catalog.Object, bool, error) {
		f, missing, err := reader{c}.find(kind, name.GetObjectWithArgs())
		if err != nil {
			return nil, missing, err
		}
		return f, false, nil
	}
}

func (r reader) find(kind pg.ObjectType, written *pg.ObjectWithArgs) (_ *catalog.Function, missing bool, _ error) {
	parts := names.Strings(written.Objname)
	name, err := names.Dotted(parts)
	if err != nil {
		return nil, false, err
	}
	var listed []catalog.TypeName
	for _, arg := range written.Objargs {
		t, err := r.signatureType(arg.GetTypeName())
		if err != nil {
			return nil, pgerr.Is(err, pgerr.UndefinedObject), err
		}
		listed = append(listed, catalog.NameType(t))
	}
	found := lists.Without(r.Names.FunctionsNamed(name.Schemaname, name.Relname), func(f *catalog.Function) bool {
		return !matches(f, kind, written, listed)
	})
	if len(found) == 0 {
		hasInputs := func(own []catalog.TypeName) bool { return written.ArgsUnspecified || slices.Equal(own, listed) }
		if err := extension.CheckNoFunction(r.Names, name.Schemaname, name.Relname, hasInputs); err != nil {
			return nil, false, err
		}
	}
	noun, dotted := "function", strings.Join(parts, ".")
	if kind == pg.ObjectType_OBJECT_PROCEDURE || kind == pg.ObjectType_OBJECT_AGGREGATE {
		noun = strings.ToLower(strings.TrimPrefix(kind.String(), "OBJECT_"))
	}
	format := func(t catalog.TypeName) string { return t.In(r.Names.Object).Format() }
	arguments := strings.Join(lists.Map(listed, format), ", ")
	switch {
	case len(found) == 1:
		return found[0], false, checkKind(found[0], kind, dotted+"("+arguments+")")
	case len(found) > 1:
		if kind == pg.ObjectType_OBJECT_ROUTINE {
			noun = "routine"
		}
		return nil, false, pgerr.New(pgerr.AmbiguousFunction, `%s name "%s" is not unique`, noun, dotted).
			WithHint("Specify the argument list to select the %s unambiguously.", noun)
	case written.ArgsUnspecified:
		return nil, true, pgerr.New(pgerr.UndefinedFunction, `could not find %s named "%s"`,
			catalog.WithArticle(noun), dotted)
	case kind == pg.ObjectType_OBJECT_AGGREGATE && listed == nil:
		arguments = "*"
	}
	return nil, true, pgerr.New(pgerr.UndefinedFunction, "%s %s(%s) does not exist", noun, dotted, arguments)
}

// matches takes a list that marks no mode for all of a procedure's parameters too, as the SQL standard has it.
func matches(f *catalog.Function, kind pg.ObjectType, written *pg.ObjectWithArgs, listed []catalog.TypeName) bool {
	if written.ArgsUnspecified {
		return kind == pg.ObjectType_OBJECT_ROUTINE || f.IsProcedure == (kind == pg.ObjectType_OBJECT_PROCEDURE)
	}
	marksMode := slices.ContainsFunc(written.Objfuncargs, func(arg *pg.Node) bool {
		return arg.GetFunctionParameter().GetMode() != pg.FunctionParameterMode_FUNC_PARAM_DEFAULT
	})
	return slices.Equal(f.InputTypes(), listed) ||
		(!marksMode && kind != pg.ObjectType_OBJECT_FUNCTION && slices.Equal(f.AsCalled().InputTypes(), listed))
}

func checkKind(f *catalog.Function, kind pg.ObjectType, signature string) error {
	switch {
	case kind == pg.ObjectType_OBJECT_FUNCTION && f.IsProcedure:
		return pgerr.New(pgerr.WrongObjectType, "%s is not a function", signature)
	case kind == pg.ObjectType_OBJECT_PROCEDURE && !f.IsProcedure:
		return pgerr.New(pgerr.WrongObjectType, "%s is not a procedure", signature)
	case kind == pg.ObjectType_OBJECT_AGGREGATE && f.Aggregate == nil:
		return pgerr.New(pgerr.WrongObjectType, "function %s is not an aggregate", signature)
	}
	return nil
}

func isAggregate(written *pg.ObjectWithArgs) *pgerr.Error {
	return pgerr.New(pgerr.WrongObjectType, `"%s" is an aggregate function`,
		strings.Join(names.Strings(written.Objname), "."))
}

// CheckDrop refuses DROP FUNCTION of an aggregate, which the other statements on functions take.
func CheckDrop(kind pg.ObjectType, name *pg.Node, object catalog.Object) error {
	if f, ok := object.(*catalog.Function); ok && f.Aggregate != nil && kind == pg.ObjectType_OBJECT_FUNCTION {
		return isAggregate(name.GetObjectWithArgs()).WithHint("Use DROP AGGREGATE to drop aggregate functions.")
	}
	return nil
}
