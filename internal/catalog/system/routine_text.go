package system

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// routineDefiner differs from a definer in that its text may be empty, as a list of no arguments is.
type routineDefiner func(*Inspector, *routine) (string, error)

func (define routineDefiner) describe(in *Inspector, args []types.Value) (types.Value, error) {
	r := in.routineByID(idOf(args[0]))
	if r == nil {
		return null, nil
	}
	sql, err := define(in, r)
	return text(sql), err
}

// functionResult is pg_get_function_result.
func functionResult(in *Inspector, args []types.Value) (types.Value, error) {
	if r := in.routineByID(idOf(args[0])); r != nil && r.entry.Kind != function.Procedure {
		return text(in.resultText(r)), nil
	}
	return null, nil
}

func (in *Inspector) resultText(r *routine) string {
	var columns []string
	for _, p := range r.parameters() {
		if p.mode == catalog.TableMode {
			columns = append(columns, in.parameterText(p))
		}
	}
	if columns != nil {
		return "TABLE(" + strings.Join(columns, ", ") + ")"
	}
	return either(r.entry.Kind == function.SetReturning, "SETOF ", "") + in.NameType(r.result)
}

var modeWords = map[catalog.ParameterMode]string{
	catalog.VariadicMode: "VARIADIC ", catalog.OutMode: "OUT ", catalog.InOutMode: "INOUT ",
}

func (in *Inspector) parameterText(p parameter) string {
	return modeWords[p.mode] + strings.TrimPrefix(quoteIfAny(p.name)+" "+in.NameType(p.t), " ")
}

func (in *Inspector) argumentsText(r *routine, withDefaults bool) (string, error) {
	var texts []string
	for _, p := range r.parameters() {
		if p.mode == catalog.TableMode {
			continue
		}
		sql := either(r.entry.Kind == function.Procedure && p.mode == catalog.InMode, "IN ", "") + in.parameterText(p)
		if withDefaults {
			value, err := in.defaultText(r, p)
			if err != nil {
				return "", err
			}
			sql += either(value == "", "", " DEFAULT "+value)
		}
		texts = append(texts, sql)
	}
	if direct := r.entry.DirectArgs; r.entry.IsOrderedSet {
		// A hypothetical-set aggregate has one variadic parameter, which serves on both sides.
		before, after := either(direct < 0, texts, texts[:max(direct, 0)]), texts[max(direct, 0):]
		return strings.TrimSpace(strings.Join(before, ", ") + " ORDER BY " + strings.Join(after, ", ")), nil
	}
	return strings.Join(texts, ", "), nil
}

// defaultText returns "" for a parameter that has no default.
func (in *Inspector) defaultText(r *routine, p parameter) (string, error) {
	position := p.input - len(r.args) + len(r.entry.Defaults)
	if !p.mode.IsInput() || position < 0 {
		return "", nil
	}
	switch t, value := in.Type(p.t), r.entry.Defaults[position]; {
	case r.declared != nil:
		stored := r.declared.Inputs[p.input].Default
		sql, _, err := in.Server.Expression(stored, &catalog.Relation{}, &catalog.Column{Type: t}, false)
		return sql, err
	case value == function.NullDefault:
		return "NULL::" + in.SpellType(t), nil
	case t.IsInteger() || t.Is(types.Bool):
		return value, nil
	default:
		return parser.QuoteLiteral(value) + "::" + in.SpellType(t), nil
	}
}

// defaultsText is what pg_get_expr makes of pg_proc.proargdefaults.
func (in *Inspector) defaultsText(r *routine) (types.Value, error) {
	var texts []string
	for _, p := range r.parameters() {
		sql, err := in.defaultText(r, p)
		if err != nil {
			return null, err
		}
		if sql != "" {
			texts = append(texts, sql)
		}
	}
	return optional(strings.Join(texts, ", ")), nil
}

// argumentDefault is pg_get_function_arg_default.
func argumentDefault(in *Inspector, args []types.Value) (types.Value, error) {
	r, position := in.routineByID(idOf(args[0])), int(args[1].Word)
	if r == nil || position < 1 || position > len(r.parameters()) {
		return null, nil
	}
	sql, err := in.defaultText(r, r.parameters()[position-1])
	return optional(sql), err
}

func functionBody(in *Inspector, id types.OID, _ bool) (string, error) {
	f, ok := in.object(id).(*catalog.Function)
	if !ok || f.IsQuoted || f.Body == nil {
		return "", nil
	}
	sql, err := in.Server.Query(f.Body, nil)
	if expression, isBare := parser.SelectedExpression(sql); f.IsReturn && isBare {
		return "RETURN " + expression, err
	}
	return "BEGIN ATOMIC\n" + either(sql == "", "", " "+sql+";\n") + "END", err
}

func functionDefinition(in *Inspector, r *routine) (string, error) {
	if r.entry.Kind == function.Aggregate {
		return "", pgerr.New(pgerr.WrongObjectType, `"%s" is an aggregate function`, r.name)
	}
	noun, result := "procedure", ""
	if r.entry.Kind != function.Procedure {
		noun, result = "function", "\n RETURNS "+in.resultText(r)
	}
	arguments, err := in.argumentsText(r, true)
	if err != nil {
		return "", err
	}
	body, err := functionBody(in, r.id, false)
	if body == "" {
		quote := "$" + noun + "$"
		for strings.Contains(r.source(), quote[:len(quote)-1]) {
			quote = quote[:len(quote)-1] + "x$"
		}
		body = "AS " + quote + r.source() + quote
	}
	traits := r.traitsText()
	return "CREATE OR REPLACE " + strings.ToUpper(noun) + " " + in.written(r.schema, r.name, false) +
		"(" + arguments + ")" +
		result + "\n LANGUAGE " + r.language().String() + "\n" + traits + either(traits == "", "", "\n") +
		strings.Join(each(r.settings(), settingText), "") + body + "\n", err
}

// settingText returns the line of a routine's definition for one of its settings.
func settingText(setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	values := []string{value}
	// The values of these are kept as a list of quoted names.
	if slices.Contains([]string{"search_path", "temp_tablespaces"}, name) {
		if list, ok := parser.SplitIdentifiers(value, ','); ok {
			values = list
		}
	}
	return " SET " + parser.QuoteIdentifier(name) + " TO " +
		strings.Join(each(values, parser.QuoteLiteral), ", ") + "\n"
}

// traitsText returns the options that differ from their defaults, each after a space.
func (r *routine) traitsText() string {
	f, hints := r.entry, r.hints()
	return either(f.Volatility == function.Volatile, "", " "+strings.ToUpper(volatilities[f.Volatility])) +
		either(hints.Parallel == "", "", " PARALLEL "+strings.ToUpper(hints.Parallel)) +
		either(f.SeesNulls, "", " STRICT") + either(r.isSecurityDefiner(), " SECURITY DEFINER", "") +
		either(hints.Leakproof, " LEAKPROOF", "") +
		either(r.cost() == r.defaultCost(), "", fmt.Sprintf(" COST %.6g", r.cost())) +
		either(hints.Rows == 0 || hints.Rows == defaultRowEstimate, "", fmt.Sprintf(" ROWS %.6g", hints.Rows))
}
