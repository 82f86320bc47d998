// Package rules holds the rewrites of a plan, one a file. Each keeps the
// answer, and none depends on another for that, so any may be switched off.
//
// Keeping the answer means five things. The rows are identical, not just equal
// (identical.go). An order that is read above survives (order.go). A volatile
// function is called for the same rows. An expression that can fail is
// computed on no row that PostgreSQL would keep from it (failure.go). And a row
// that a view hides reaches no expression that could tell of it (leaks.go).
package rules

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
)

// Rule is a named rewrite. Several steps of Sequence may share a name.
type Rule struct {
	Name string
	// rewrite is given the statement's query, and then that of each subquery
	// in turn. The tree that it returns puts out at least the same columns.
	rewrite func(*Context, plan.Node) plan.Node
	// spansQueries says that rewrite is given the statement's query alone, and enters subqueries itself.
	spansQueries bool
	// needs are the features of which a plan must have one for the rule to find work.
	needs features
}

// Sequence has the rules in the order in which they are applied.
//
// Until decorrelation, conditions that can fail move as they do in PostgreSQL.
// After it, joins stand for subqueries and guard them, so only safe ones move.
var Sequence = []Rule{
	{Name: "add_up_subtotals", rewrite: addUpSubtotals, needs: withs},
	{Name: "inline_ctes", rewrite: inlineCTEs, spansQueries: true, needs: withs},
	{Name: "fold_constants", rewrite: foldConstants, needs: operations, spansQueries: true},
	{
		Name: "prune_columns", rewrite: pruneColumns, spansQueries: true,
		needs: joins | subqueries | withs | failedConstants,
	},
	{Name: "fold_constants", rewrite: raiseFailedConstant, spansQueries: true, needs: failedConstants},
	{Name: "open_views", rewrite: openViews, spansQueries: true, needs: barriers},
	{Name: "remove_sorts", rewrite: removeSorts, needs: sorts},
	{Name: "factor_disjunctions", rewrite: factorDisjunctions, needs: disjunctions},
	{Name: "narrow_outer_joins", rewrite: narrowOuterJoins, needs: outerJoins},
	{Name: "simplify_merged_keys", rewrite: simplifyMergedKeys, needs: outerJoins},
	{Name: "push_filters", rewrite: pushFilters, needs: filters | joins},
	{Name: "narrow_outer_joins", rewrite: narrowOuterJoins, needs: outerJoins},
	{Name: "simplify_merged_keys", rewrite: simplifyMergedKeys, needs: outerJoins},
	{Name: "merge_projections", rewrite: mergeProjections},
	{Name: "flatten_unions", rewrite: flattenUnions, needs: appends},
	{Name: "fold_constants", rewrite: foldConstants, spansQueries: true, needs: substitutions},
	{Name: "push_filters", rewrite: pushFilters, needs: joins},
	{Name: "push_limits", rewrite: pushLimits, needs: limits},
	{Name: "defer_effects", rewrite: deferEffects, needs: limits},
	{Name: "find_anti_joins", rewrite: findAntiJoins, needs: outerJoins},
	{Name: "seek_seeds", rewrite: seekSeeds, needs: seeds},
	{Name: "seek_nearest", rewrite: seekNearest, needs: subqueries | laterals | asOfJoins},
	{Name: "decorrelate", rewrite: decorrelate, needs: subqueries | laterals},
	{Name: "merge_projections", rewrite: mergeProjections, needs: limits | outerJoins | unnested},
	{Name: "narrow_outer_joins", rewrite: narrowOuterJoins, needs: unnested},
	{Name: "imply_filters", rewrite: implyFilters, needs: disjunctions},
	{Name: "push_filters", rewrite: pushSafeFilters, needs: unnested | derivedFilters | barriers},
	{Name: "drop_empty_inputs", rewrite: dropEmptyInputs, needs: falseConditions},
	{Name: "order_joins", rewrite: orderJoins, needs: joins},
	{Name: "carry_filters", rewrite: carryFilters, needs: joins},
	{Name: "push_filters", rewrite: pushSafeFilters, needs: derivedFilters},
	{Name: "look_up_catalogs", rewrite: lookUpCatalogs, needs: keyedSources},
	{Name: "read_stored_expressions", rewrite: readStoredExpressions, needs: storedExpressions},
	{Name: "bound_prefixes", rewrite: boundPrefixes, needs: prefixTests},
	{Name: "order_conditions", rewrite: orderConditions, needs: filters | joins},
	{Name: "skip_series", rewrite: skipSeries},
	{Name: "prune_columns", rewrite: pruneAndNarrow, spansQueries: true},
	{Name: "choose_build_sides", rewrite: chooseBuildSides, needs: joins},
	{Name: "choose_paths", rewrite: chooseLeadingPaths, needs: joins},
	{Name: "join_by_index", rewrite: joinByIndex, needs: joins},
	{Name: "choose_paths", rewrite: choosePaths},
	{Name: "remove_sorts", rewrite: useScanOrder, needs: sorts | windows},
}

// Context is a statement being rewritten.
type Context struct {
	statement *plan.Statement
	functions *function.Context
	registry  *function.Registry
	estimator *estimate.Estimator
	// catalog has the tables' indexes, or is nil if none is to be used.
	catalog *catalog.Catalog
	// prefersIndexes says that an index is to be used wherever one serves, whatever it costs.
	prefersIndexes bool

	// has holds every feature that the plan has, and maybe some that it has lost.
	has        features
	lastShared plan.SharedID
	recursions []plan.SharedID
	// order is the use made of the order of the query that a rule was given.
	order orderUse
	err   error
}

// NewContext prepares to rewrite a statement, whose Root and Source then change.
func NewContext(
	statement *plan.Statement, functions *function.Context, registry *function.Registry, estimator *estimate.Estimator,
) *Context {
	c := &Context{statement: statement, functions: functions, registry: registry, estimator: estimator}
	c.survey(statement.Root)
	return c
}

// UseIndexes lets the rules read tables through the indexes of a catalog: where that is cheaper, or always.
func (c *Context) UseIndexes(from *catalog.Catalog, always bool) {
	c.catalog, c.prefersIndexes = from, always
}

// Apply rewrites the statement with a rule.
func (c *Context) Apply(rule Rule) error {
	if rule.needs == 0 || c.has&rule.needs != 0 {
		order := readIfWritten
		if c.statement.ReadsOrder {
			order = readAlways
		}
		c.statement.Root = c.applyTo(c.statement.Root, order, rule)
	}
	return c.err
}

func (c *Context) applyTo(query plan.Node, order orderUse, rule Rule) plan.Node {
	c.order = order
	query = rule.rewrite(c, query)
	if rule.spansQueries || c.has&subqueries == 0 {
		return query
	}
	return bottomUp(query, func(n plan.Node) plan.Node {
		return c.mapSubqueries(n, func(s *plan.Subquery) plan.Node {
			return c.applyTo(s.Query, orderOfSubquery(s), rule)
		})
	})
}

func (c *Context) newColumn(like *plan.Column) *plan.Column {
	column := c.statement.Source.New(like.Name, like.DataType)
	column.Table = like.Table
	return column
}
