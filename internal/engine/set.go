package engine

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func (s *Session) set(set *pg.VariableSetStmt) (tag string, err error) {
	if set.IsLocal && set.Kind != pg.VariableSetKind_VAR_SET_MULTI {
		s.warnOutsideBlock("SET LOCAL")
	}
	switch set.Kind {
	case pg.VariableSetKind_VAR_RESET_ALL:
		s.settings.ResetAll()
		return "RESET", nil
	case pg.VariableSetKind_VAR_RESET:
		return "RESET", s.settings.Reset(set.Name, false)
	case pg.VariableSetKind_VAR_SET_DEFAULT:
		return "SET", s.settings.Reset(set.Name, set.IsLocal)
	case pg.VariableSetKind_VAR_SET_MULTI:
		return "SET", s.setTransaction(set)
	}
	value, err := s.valueToSet(set)
	if err != nil {
		return "", err
	}
	return "SET", s.settings.Set(set.Name, value, set.IsLocal)
}

func (s *Session) setTransaction(set *pg.VariableSetStmt) error {
	switch set.Name {
	case "TRANSACTION":
		s.warnOutsideBlock("SET TRANSACTION")
		return s.setModes("", set.Args, true)
	case "TRANSACTION SNAPSHOT":
		return s.importSnapshot(constantText(set.Args[0].GetAConst()))
	case "SESSION CHARACTERISTICS":
		return s.setModes("default_", set.Args, set.IsLocal)
	}
	return pgerr.Unsupported("SET %s", set.Name)
}

// valueToSet returns the arguments of SET as the one text that set_config would be given.
func (s *Session) valueToSet(set *pg.VariableSetStmt) (string, error) {
	if set.Kind == pg.VariableSetKind_VAR_SET_CURRENT {
		shown, err := s.settings.Show(set.Name)
		return shown.Value, err
	}
	isList, quoted := settings.ListSyntax(set.Name)
	if len(set.Args) > 1 && !isList {
		return "", pgerr.New(pgerr.InvalidParameterValue, "SET %s takes only one argument", set.Name)
	}
	texts := make([]string, len(set.Args))
	for i, arg := range set.Args {
		switch constant := arg.GetAConst(); {
		case arg.GetTypeCast() != nil:
			return s.zoneInterval(arg.GetTypeCast())
		case constant == nil:
			return "", pgerr.New(pgerr.SyntaxError, "SET takes only constants")
		case quoted && constant.GetSval() != nil:
			texts[i] = parser.QuoteIdentifier(constantText(constant))
		default:
			texts[i] = constantText(constant)
		}
	}
	return strings.Join(texts, ", "), nil
}

// zoneInterval reads the argument of SET TIME ZONE INTERVAL.
func (s *Session) zoneInterval(cast *pg.TypeCast) (_ string, err error) {
	var modifiers []int32
	for _, modifier := range cast.TypeName.Typmods {
		modifiers = append(modifiers, modifier.GetAConst().GetIval().GetIval())
	}
	intervalType, env := types.Interval, types.DefaultEnv()
	if len(modifiers) > 0 {
		if intervalType, err = intervalType.Modified(modifiers); err != nil {
			return "", err
		}
	}
	interval, err := intervalType.ParseText(constantText(cast.Arg.GetAConst()), env)
	if err != nil {
		return "", err
	}
	return "INTERVAL '" + intervalType.FormatText(interval, env) + "'", nil
}

func constantText(constant *pg.A_Const) string {
	switch value := constant.Val.(type) {
	case *pg.A_Const_Ival:
		return strconv.Itoa(int(value.Ival.Ival))
	case *pg.A_Const_Fval:
		return value.Fval.Fval
	}
	return constant.GetSval().GetSval()
}

func showCommand(show *pg.VariableShowStmt) command {
	start := func(s *Session, _ *portal) (result, error) {
		if strings.EqualFold(show.Name, "all") {
			return s.showAll()
		}
		shown, err := s.settings.Show(show.Name)
		return tableResult("SHOW", []string{shown.Name}, vector.Of(types.Text, types.TextValue(shown.Value))), err
	}
	return command{start: start, describe: func(s *Session) (Description, error) {
		outcome, err := start(s, nil)
		return outcome.Description, err
	}}
}

func (s *Session) showAll() (result, error) {
	names, values, descriptions := vector.New(types.Text), vector.New(types.Text), vector.New(types.Text)
	for _, definition := range s.settings.Visible() {
		shown, err := s.settings.Show(definition.Name)
		if err != nil {
			return result{}, err
		}
		names.AppendValue(types.TextValue(shown.Name))
		values.AppendValue(types.TextValue(shown.Value))
		descriptions.AppendValue(types.Null())
	}
	return tableResult("SHOW", []string{"name", "setting", "description"}, names, values, descriptions), nil
}

// tableResult is the result of a utility statement that has made its rows.
func tableResult(tag string, names []string, columns ...*vector.Vector) result {
	outcome := result{tag: tag, rows: statement.RowsOf(&vector.Batch{Columns: columns, Rows: columns[0].Len()})}
	outcome.ReturnsRows = true
	for i, column := range columns {
		outcome.Columns = append(outcome.Columns, Column{Name: names[i], Type: column.Type})
	}
	return outcome
}
