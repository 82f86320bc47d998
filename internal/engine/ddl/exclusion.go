package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
)

// declaredExclusion reads EXCLUDE as the index that it declares, with an operator for each term.
func declaredExclusion(c *Context, table *catalog.Relation, declared *pg.Constraint) (d indexDefinition, err error) {
	create := &pg.IndexStmt{
		Idxname: declared.Conname, AccessMethod: declared.AccessMethod, WhereClause: declared.WhereClause,
		Options: declared.Options, TableSpace: declared.Indexspace,
	}
	key := &catalog.Key{Deferral: deferralOf(declared)}
	for _, pair := range declared.Exclusions {
		element, operator := pair.GetList().Items[0], names.Strings(pair.GetList().Items[1].GetList().Items)
		if name := element.GetIndexElem().Name; name != "" && table.Column(name) == nil {
			return d, missingKeyColumn(name)
		}
		create.IndexParams = append(create.IndexParams, element)
		key.Operators = append(key.Operators, operator[len(operator)-1])
	}
	for _, name := range names.Strings(declared.Including) {
		element := &pg.Node{Node: &pg.Node_IndexElem{IndexElem: &pg.IndexElem{Name: name}}}
		create.IndexIncludingParams = append(create.IndexIncludingParams, element)
	}
	switch method := declared.AccessMethod; {
	case method == "gin" || method == "brin":
		return d, pgerr.New(pgerr.FeatureNotSupported, `access method "%s" does not support exclusion constraints`,
			method)
	case method == "spgist" && len(key.Operators) > 1:
		return d, pgerr.New(pgerr.FeatureNotSupported, `access method "spgist" does not support multicolumn indexes`)
	}
	if d, err = c.declaredIndex(table, create); err != nil {
		return d, err
	}
	d.key = key
	for i, term := range d.Terms {
		if err := checkExclusionTerm(c, table, d.Method, term, key.Operators[i]); err != nil {
			return d, err
		}
	}
	return d, nil
}

// commutativeOperators are those that are their own commutators, for every type that has them.
var commutativeOperators = []string{"=", "<>", "&&", "-|-", "~=", "%"}

// checkExclusionTerm refuses an operator by which PostgreSQL's index could not search, so that a dump restores there.
func checkExclusionTerm(
	c *Context, table *catalog.Relation, method string, term catalog.IndexTerm, operator string,
) error {
	var t *types.Type
	var err error
	if term.Expression == nil {
		t = table.ColumnByID(term.Column).Type
	} else if t, err = c.definer().IndexTermType(term.Expression, table); err != nil {
		return err
	}
	family := c.Names.Namer().OperatorFamily(method, term.OperatorClass, t)
	switch {
	case family == "" && term.OperatorClass != "":
		return pgerr.New(pgerr.UndefinedObject,
			`operator class "%s" does not exist for access method "%s"`, term.OperatorClass, method)
	case family == "":
		return noOperatorClass(t, method)
	}
	if err := dml.CheckOperator(c.Session.Binder(), operator, t); err != nil {
		return err
	}
	input := system.IndexedAs(t).String()
	signature := operator + "(" + input + "," + input + ")"
	switch {
	case !slices.Contains(commutativeOperators, operator):
		return pgerr.New(pgerr.WrongObjectType, "operator %s is not commutative", signature).
			WithDetail("Only commutative operators can be used in exclusion constraints.")
	case !slices.Contains(searchedBy(method, family, t), operator):
		return pgerr.New(pgerr.WrongObjectType,
			`operator %s is not a member of operator family "%s"`, signature, family).
			WithDetail("The exclusion operator must be related to the index operator class for the constraint.")
	case !t.Ordered():
		return pgerr.Unsupported("an exclusion constraint on type %s", t)
	}
	return nil
}

// searchedBy returns the commutative operators of an operator family.
func searchedBy(method, family string, t *types.Type) []string {
	switch {
	case method == "btree" || method == "hash" || family == "text_ops":
		return []string{"="}
	case t.IsRange() || t.IsMultirange():
		return []string{"=", "&&", "-|-"}
	case family == "network_ops":
		return []string{"=", "<>", "&&"}
	case family == "gist_trgm_ops":
		return []string{"=", "%"}
	}
	return []string{"=", "<>", "~="}
}
