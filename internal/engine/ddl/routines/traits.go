package routines

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// setTraits applies the options that ALTER FUNCTION can change.
func (r reader) setTraits(f *catalog.Function, options []*pg.Node) error {
	for _, each := range option.List(options) {
		if err := r.setTrait(f, each); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) setTrait(f *catalog.Function, trait option.Option) (err error) {
	if f.IsProcedure && !slices.Contains([]string{"as", "language", "security", "set", "transform"}, trait.Defname) {
		return badFunction("invalid attribute in procedure definition").At(trait.Location)
	}
	switch isOn, word := trait.Arg.GetBoolean().GetBoolval(), trait.Arg.GetString_().GetSval(); trait.Defname {
	case "as", "language":
	case "strict":
		f.Strict = isOn
	case "volatility":
		f.Volatility = word
	case "security":
		f.IsSecurityDefiner = isOn
	case "set":
		f.Settings, err = r.Session.StoredSettings(f.Settings, trait.Arg.GetVariableSetStmt())
	case "leakproof":
		if isOn && !r.Names.Rights().Superuser {
			return pgerr.New(pgerr.InsufficientPrivilege, "only superuser can define a leakproof function")
		}
		f.Hints.Leakproof = isOn
	case "parallel":
		f.Hints.Parallel, err = parallelSafety(word)
	case "cost":
		f.Hints.Cost, err = positiveEstimate(trait)
	case "rows":
		f.Hints.Rows, err = positiveEstimate(trait)
		if err == nil && !f.ReturnsSet {
			return pgerr.New(pgerr.InvalidParameterValue, "ROWS is not applicable when function does not return a set")
		}
	default:
		return pgerr.Unsupported("%s on a function", strings.ToUpper(trait.Defname)).At(trait.Location)
	}
	return err
}

func parallelSafety(word string) (string, error) {
	switch word {
	case "safe", "restricted":
		return word, nil
	case "unsafe":
		return "", nil
	}
	return "", pgerr.New(pgerr.SyntaxError, `parameter "parallel" must be SAFE, RESTRICTED, or UNSAFE`)
}

func positiveEstimate(given option.Option) (float64, error) {
	text, err := given.Text()
	if err != nil {
		return 0, err
	}
	value, err := types.Float4.ParseText(text, nil)
	if err == nil && value.Float() <= 0 {
		err = pgerr.New(pgerr.InvalidParameterValue, "%s must be positive", strings.ToUpper(given.Defname))
	}
	return value.Float(), err
}
