package bind

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// DomainChecks returns the requirements of one domain, in the order in which PostgreSQL tests them. Errors name the
// wanted one.
func (c coercing) DomainChecks(value plan.Expr, domain, wanted *catalog.Domain) (terms []plan.Expr, _ error) {
	b := c.b
	if slices.Contains(b.openViews, domain.ID) {
		return nil, pgerr.New(pgerr.InvalidObjectDefinition, "domain %s is used in its own check", domain.Name)
	}
	defer b.open(domain.ID)()
	require := func(condition plan.Expr, check string) {
		args := []plan.Expr{condition}
		for _, name := range []string{b.Definitions.Object(wanted.Schema).Identity().Name.Text, wanted.Name, check} {
			args = append(args, &plan.Const{Value: types.TextValue(name), DataType: types.Text})
		}
		terms = append(terms, &plan.Call{Function: construct.RequireOfDomain, Args: args, DataType: types.Bool})
	}
	if domain.Value.NotNull {
		require(&plan.Not{Arg: &plan.IsNull{Arg: value}}, "")
	}
	table := domain.AsTable()
	for _, check := range ChecksInOrder(table) {
		row := b.Row(table)
		condition, err := b.Check(check, table, row)
		if err != nil {
			return nil, err
		}
		require(&plan.Let{Column: row[0], Value: build.Relabel(value, row[0].Type()), Body: condition}, check.Name)
	}
	return terms, nil
}
