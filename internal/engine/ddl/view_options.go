package ddl

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var checkOptions = map[pg.ViewCheckOption]catalog.CheckOption{
	pg.ViewCheckOption_LOCAL_CHECK_OPTION:    catalog.LocalCheck,
	pg.ViewCheckOption_CASCADED_CHECK_OPTION: catalog.CascadedCheck,
}

// setCreatedViewOptions gives a new view those of its WITH and its CHECK OPTION.
func (c *Context) setCreatedViewOptions(view *catalog.Relation, create *pg.ViewStmt) error {
	written, err := writtenOptions(create.Options)
	if err != nil {
		return err
	}
	if check := checkOptions[create.WithCheckOption]; check != "" {
		written = append(written, "check_option="+string(check))
	}
	return c.setViewOptions(view, written)
}

// alterOptions is SET (...) and RESET (...) of any relation.
func (c *Context) alterOptions(relation *catalog.Relation, command *pg.AlterTableCmd) error {
	if relation.Kind != catalog.View {
		return alterTableOptions(c, relation, command)
	}
	parameters, written := command.Def.GetList().GetItems(), relation.WrittenViewOptions()
	resets := command.Subtype == pg.AlterTableType_AT_ResetRelOptions
	for _, each := range option.List(parameters) {
		if resets && each.Arg != nil {
			return pgerr.New(pgerr.SyntaxError, "RESET must not include values for parameters")
		}
		written = slices.DeleteFunc(written, func(old string) bool {
			return each.Defnamespace == "" && strings.HasPrefix(old, each.Defname+"=")
		})
	}
	if !resets {
		added, err := writtenOptions(parameters)
		if err != nil {
			return err
		}
		written = append(written, added...)
	}
	if err := c.setViewOptions(relation, written); err != nil {
		return err
	}
	return c.save(relation)
}

// writtenOptions returns each option of a view as name=value.
func writtenOptions(parameters []*pg.Node) (written []string, err error) {
	for _, each := range option.List(parameters) {
		if each.Defnamespace != "" {
			return nil, badViewOption(`unrecognized parameter namespace "%s"`, each.Defnamespace)
		}
		value := "true"
		if each.Arg != nil {
			if value, err = each.Text(); err != nil {
				return nil, err
			}
		}
		written = append(written, each.Defname+"="+value)
	}
	return written, nil
}

// setViewOptions replaces all of a view's options.
func (c *Context) setViewOptions(view *catalog.Relation, written []string) error {
	view.ViewOptions, view.CheckOption, view.SecurityBarrier, view.SecurityInvoker = written, "", false, false
	var seen []string
	for _, each := range written {
		name, value, _ := strings.Cut(each, "=")
		if slices.Contains(seen, name) {
			return badViewOption(`parameter "%s" specified more than once`, name)
		}
		seen = append(seen, name)
		if err := setViewOption(view, name, value); err != nil {
			return err
		}
	}
	if view.CheckOption == "" {
		return nil
	}
	return c.definer().CheckUpdatable(view)
}

func setViewOption(view *catalog.Relation, name, value string) (err error) {
	switch name {
	case "security_barrier":
		view.SecurityBarrier, err = booleanViewOption(name, value)
	case "security_invoker":
		view.SecurityInvoker, err = booleanViewOption(name, value)
	case "check_option":
		view.CheckOption = catalog.CheckOption(strings.ToLower(value))
		if view.CheckOption != catalog.LocalCheck && view.CheckOption != catalog.CascadedCheck {
			err = badViewOption(`invalid value for enum option "%s": %s`, name, value).
				WithDetail(`Valid values are "local" and "cascaded".`)
		}
	default:
		err = badViewOption(`unrecognized parameter "%s"`, name)
	}
	return err
}

func booleanViewOption(name, text string) (bool, error) {
	value, err := types.Bool.ParseText(text, nil)
	if err != nil {
		return false, badViewOption(`invalid value for boolean option "%s": %s`, name, text)
	}
	return value.Bool(), nil
}

func badViewOption(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}
