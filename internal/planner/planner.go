// Package planner turns the plan that the binder makes into a faster one with the same answer.
package planner

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/planner/rules"
)

// AllRules stands for every rule in Options.Disabled.
const AllRules = "all"

// Options are what the rules may consult.
type Options struct {
	// Statistics may be nil.
	Statistics catalog.Statistics
	// Catalog has the tables' indexes. If it is nil, none is used.
	Catalog *catalog.Catalog
	// PrefersIndexes has an index used wherever one serves, whatever it costs.
	PrefersIndexes bool
	// Context is for folding constants. Only immutable functions are called, so the plan may be cached.
	Context  *function.Context
	Registry *function.Registry
	// Disabled names the rules that are switched off.
	Disabled []string
	// Verify checks the plan's invariants after each rule. The build tag "invariants" always does.
	Verify bool
}

// Optimize returns the statement with each rule applied in turn, and leaves the
// original as it is. It fails where a constant expression does, such as 1/0.
func Optimize(statement *plan.Statement, options Options) (*plan.Statement, error) {
	if slices.Contains(options.Disabled, AllRules) {
		return statement, nil
	}
	optimized := *statement
	c := rules.NewContext(&optimized, options.Context, options.Registry, estimate.New(options.Statistics))
	c.UseIndexes(options.Catalog, options.PrefersIndexes)
	for _, rule := range rules.Sequence {
		if slices.Contains(options.Disabled, rule.Name) {
			continue
		}
		if err := c.Apply(rule); err != nil {
			return nil, err
		}
		if options.Verify || checkInvariants {
			if err := plan.Verify(&optimized); err != nil {
				return nil, pgerr.New(pgerr.InternalError, "invalid plan after rule %s: %v", rule.Name, err)
			}
		}
	}
	return &optimized, nil
}

// RuleNames returns the names of the rules, sorted.
func RuleNames() []string {
	names := lists.Map(rules.Sequence, func(rule rules.Rule) string { return rule.Name })
	slices.Sort(names)
	return slices.Compact(names)
}

// CheckRuleNames fails unless each name may stand in Options.Disabled.
func CheckRuleNames(names []string) error {
	known := RuleNames()
	for _, name := range names {
		if name != AllRules && !slices.Contains(known, name) {
			return pgerr.New(pgerr.InvalidParameterValue, "unrecognized planner rule %q", name)
		}
	}
	return nil
}
