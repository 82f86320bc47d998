// Package fileargs reads the arguments of read_csv and its like, and opens the files that they name. That happens
// while the statement is bound, since the call's columns come from the files.
package fileargs

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/eval"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/formats"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Binder reads the arguments of one call.
type Binder struct {
	overload.Resolver
	Files FileAccess
	// Argument binds an expression that may read no column.
	Argument func(*pg.Node) (coerce.Operand, error)
}

// FileAccess gives the files that a statement may read.
type FileAccess interface {
	// FileRequest returns a request with Files and the options' Spelling set. It fails if the role may read no file.
	FileRequest() (fileformat.Request, error)
}

// Open gives a scan the files that a call names. definitions is the call's column definition list, if it has one.
func (b Binder) Open(
	scan *plan.SourceScan, format *fileformat.Format, call *pg.FuncCall, definitions []*pg.Node,
) error {
	request, err := b.fileRequest(format, call)
	if err != nil {
		return tree.Located(err, call.Location)
	}
	if request.Columns, err = b.DefinedFields(definitions); err != nil {
		return err
	}
	for _, chosen := range slices.Concat(request.Columns, request.Types) {
		if cmp.Or(chosen.Type.Elem, chosen.Type).Category == types.CategoryPseudo || chosen.Type.Is(types.Unknown) {
			return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" has pseudo-type %s`, chosen.Name, chosen.Type)
		}
	}
	if promised := b.PinnedFields(call.Location); promised != nil && request.Columns == nil {
		for _, field := range promised {
			if fileformat.FindColumn(request.Types, field.Name) < 0 {
				request.Guessed = append(request.Guessed, field.Name)
			}
		}
		request.Types = promised
	}
	scan.Files = request.Names
	scan.Table, err = format.Open(b.Context.Ctx, request)
	return err
}

func (b Binder) fileRequest(format *fileformat.Format, call *pg.FuncCall) (request fileformat.Request, err error) {
	if request, err = b.Files.FileRequest(); err != nil {
		return request, err
	}
	if len(call.Args) == 0 || call.FuncVariadic || optionOf(call.Args[0]) != nil {
		return request, pgerr.New(pgerr.UndefinedFunction, "%s needs a file name as its first argument",
			format.Function)
	}
	request.Env, request.Options.Values = b.Context.Env, map[string]string{}
	for _, node := range call.Args[1:] {
		if err := b.addFileOption(&request, format, node); err != nil {
			return request, tree.Located(err, tree.Start(node))
		}
	}
	request.Names, err = b.fileNames(request.Files, call.Args[0])
	return request, tree.Located(err, tree.Start(call.Args[0]))
}

// fileNames finds the files of a pattern, or of an array of them.
func (b Binder) fileNames(files *fileformat.Files, node *pg.Node) (names []string, _ error) {
	patterns, err := b.constantTexts(node)
	if err != nil {
		return nil, err
	}
	if len(patterns) == 0 || slices.Contains(patterns, "") {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "no file is named")
	}
	for _, pattern := range patterns {
		found, err := files.Find(b.Context.Ctx, pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return names, nil
}

// optionOf reads "name => value", and also "name = value" as DuckDB has it. It returns nil for anything else.
func optionOf(node *pg.Node) *pg.NamedArgExpr {
	if e := node.GetAExpr(); e.GetKind() == pg.A_Expr_Kind_AEXPR_OP && tree.Dotted(e.Name) == "=" &&
		len(e.Lexpr.GetColumnRef().GetFields()) == 1 {
		return &pg.NamedArgExpr{Name: tree.Dotted(e.Lexpr.GetColumnRef().Fields), Arg: e.Rexpr}
	}
	return node.GetNamedArgExpr()
}

func (b Binder) addFileOption(request *fileformat.Request, format *fileformat.Format, node *pg.Node) error {
	option := optionOf(node)
	if option == nil {
		return pgerr.New(pgerr.SyntaxError, "each option of %s must be written as name => value", format.Function).
			WithHint("Name several files as ARRAY['a', 'b'], or with a pattern.")
	}
	name, err := format.OptionNamed(option.Name)
	if err != nil {
		return err
	}
	if _, given := request.Options.Values[name]; given {
		return pgerr.New(pgerr.SyntaxError, `argument name "%s" used more than once`, name)
	}
	values, err := b.constantTexts(option.Arg)
	if err != nil {
		return err
	}
	if len(values) != 1 {
		return pgerr.New(pgerr.InvalidParameterValue, `option "%s" takes one value`, name)
	}
	if request.Options.Values[name] = values[0]; name != fileformat.TypesOption {
		return nil
	}
	definitions, err := parser.ParseColumnDefinitions(values[0])
	if err != nil {
		return request.Options.Invalid(name, "names and types, as in 'zip text, price numeric(10, 2)'").
			WithDetail("%s.", pgerr.From(err).Message)
	}
	if request.Types, err = b.DefinedFields(definitions); err != nil {
		return pgerr.From(err).Unlocated()
	}
	return nil
}

// constantTexts computes an argument now, and returns its text, or that of each element if it is an array.
func (b Binder) constantTexts(node *pg.Node) ([]string, error) {
	arg, err := b.Argument(node)
	if err != nil {
		return nil, err
	}
	e, err := b.Known(arg)
	if err != nil {
		return nil, err
	}
	if len(plan.FreeColumns(e)) > 0 ||
		plan.Contains(e, func(e plan.Expr) bool { _, is := e.(*plan.Param); return is || build.IsSubquery(e) }) {
		return nil, pgerr.Unsupported("a parameter as a file's name or option").
			WithDetail("The columns depend on the file, and are needed before any parameter is known.")
	}
	value, err := eval.Constant(e, b.Context, nil)
	if err != nil {
		return nil, err
	}
	t, values := e.Type(), []types.Value{value}
	if t.IsArray() && !value.Null {
		var array types.Array
		array.Decode(value)
		t, values = t.Elem, array.Elems
	}
	texts := make([]string, len(values))
	for i, value := range values {
		if value.Null {
			return nil, pgerr.New(pgerr.NullValueNotAllowed, "a file's name or option must not be null")
		}
		texts[i] = t.FormatText(value, b.Context.Env)
	}
	return texts, nil
}

// FormatCalled returns the format whose function a call names, or nil. A user's function of that name comes first.
func (b Binder) FormatCalled(call *pg.FuncCall) *fileformat.Format {
	name := strings.TrimPrefix(tree.Dotted(call.GetFuncname()), tree.SystemSchema+".")
	i := slices.IndexFunc(formats.All, func(format *fileformat.Format) bool { return format.Function == name })
	if i < 0 || len(call.Funcname) == 1 &&
		len(b.Overloads(&overload.Call{Name: name, At: call.Location, IsWritten: true})) > 0 {
		return nil
	}
	return formats.All[i]
}
