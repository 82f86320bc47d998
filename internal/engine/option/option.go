// Package option reads the name and value pairs that statements take in parentheses.
package option

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// Option is a name, and perhaps a value.
type Option struct{ *pg.DefElem }

// List returns the options of a parse tree.
func List(nodes []*pg.Node) []Option {
	return lists.Map(nodes, func(node *pg.Node) Option { return Option{node.GetDefElem()} })
}

// ByName returns the options of a parse tree, each of which may be given once.
func ByName(nodes []*pg.Node) (map[string]Option, error) {
	options := map[string]Option{}
	for _, each := range List(nodes) {
		if _, found := options[each.Defname]; found {
			return nil, each.Fail(pgerr.SyntaxError, "conflicting or redundant options")
		}
		options[each.Defname] = each
	}
	return options, nil
}

// Text returns the value as text.
func (o Option) Text() (string, error) {
	switch value := o.Arg.GetNode().(type) {
	case *pg.Node_String_:
		return value.String_.Sval, nil
	case *pg.Node_Integer:
		return strconv.Itoa(int(value.Integer.Ival)), nil
	case *pg.Node_Float:
		return value.Float.Fval, nil
	case *pg.Node_Boolean:
		return strconv.FormatBool(value.Boolean.Boolval), nil
	case *pg.Node_TypeName:
		return strings.Join(names.Strings(value.TypeName.Names), "."), nil
	case *pg.Node_List:
		return strings.Join(names.Strings(value.List.Items), "."), nil
	case *pg.Node_AStar:
		return "*", nil
	}
	return "", pgerr.New(pgerr.SyntaxError, "%s requires a parameter", o.Defname)
}

// Bool returns the value as a Boolean. A name alone is true.
func (o Option) Bool() (bool, error) {
	if o.Arg == nil {
		return true, nil
	}
	if number := o.Arg.GetInteger(); number != nil && (number.Ival == 0 || number.Ival == 1) {
		return number.Ival == 1, nil
	}
	switch text, _ := o.Text(); strings.ToLower(text) {
	case "true", "on":
		return true, nil
	case "false", "off":
		return false, nil
	}
	return false, pgerr.New(pgerr.SyntaxError, "%s requires a Boolean value", o.Defname)
}

// Fail returns an error that points at the option.
func (o Option) Fail(code pgerr.Code, format string, args ...any) *pgerr.Error {
	return pgerr.New(code, format, args...).At(o.Location)
}
