package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
)

var joinKinds = map[pg.JoinType]plan.JoinKind{
	pg.JoinType_JOIN_INNER: plan.InnerJoin,
	pg.JoinType_JOIN_LEFT:  plan.LeftJoin,
	pg.JoinType_JOIN_RIGHT: plan.RightJoin,
	pg.JoinType_JOIN_FULL:  plan.FullJoin,
}

func (b *Binder) join(e *pg.JoinExpr, s *scope) (*source, error) {
	kind := joinKinds[e.Jointype]
	left, right, err := b.joinInputs(e, kind, s)
	if err != nil {
		return nil, err
	}
	inputs := slices.Concat(left.items, right.items)
	keys, err := b.usingKeys(e, left.top(), right.top(), s)
	if err != nil {
		return nil, err
	}
	condition, err := b.joinCondition(e, keys, inputs, s)
	if err != nil {
		return nil, err
	}
	joined := joinSources(left, right, kind, condition)
	if asOf := b.statement.AsOf(e); asOf != nil {
		if joined, err = asOfSources(left, right, kind, condition, asOf); err != nil {
			return nil, err
		}
		kind = plan.LeftJoin // A merged column has the left value.
	}
	markPadded(joined.node, left.items, right.items)
	merged, err := b.mergeKeys(joined, keys, kind, s)
	if err != nil {
		return nil, err
	}
	whole := &item{attributes: slices.Clone(merged)}
	for _, attr := range slices.Concat(left.top().attributes, right.top().attributes) {
		if !slices.ContainsFunc(keys, func(key usingKey) bool { return key.left == attr || key.right == attr }) {
			whole.attributes = append(whole.attributes, attr)
		}
	}
	if e.JoinUsingAlias != nil {
		named := []*item{{name: e.JoinUsingAlias.Aliasname, attributes: merged}}
		if err := checkNames(inputs, named); err != nil {
			return nil, err
		}
		inputs = append(inputs, named...)
	}
	for _, it := range inputs {
		it.qualifiedOnly = true
	}
	if e.Alias != nil {
		inputs = nil
	}
	joined.items = slices.Concat(inputs, []*item{whole})
	return joined, whole.applyAlias(e.Alias, "join expression")
}

// joinInputs binds both sides. A LATERAL item on the right may read the left.
func (b *Binder) joinInputs(e *pg.JoinExpr, kind plan.JoinKind, s *scope) (left, right *source, err error) {
	if left, err = b.fromElement(e.Larg, s); err != nil {
		return nil, nil, err
	}
	before := s.items
	s.items = slices.Concat(before, left.items)
	setLateral(left.items, true, kind == plan.RightJoin || kind == plan.FullJoin)
	right, err = b.fromElement(e.Rarg, s)
	setLateral(left.items, false, false)
	s.items = before
	if err != nil {
		return nil, nil, err
	}
	return left, right, checkNames(left.items, right.items)
}

func (b *Binder) joinCondition(e *pg.JoinExpr, keys []usingKey, inputs []*item, s *scope) (plan.Expr, error) {
	if e.Quals == nil {
		terms, err := lists.MapOrFail(keys, func(key usingKey) (plan.Expr, error) {
			if key == keys[len(keys)-1] && b.statement.AsOf(e) != nil {
				return b.resolver().Operator(">=", tree.Nowhere, key.operands()...)
			}
			return b.resolver().Operator("=", tree.Nowhere, key.operands()...)
		})
		return plan.AllOf(terms...), err
	}
	defer s.Enter(InJoinCondition)()
	defer func(before []*item) { s.items = before }(s.items)
	s.items = inputs
	return b.condition(e.Quals, s, "JOIN/ON")
}

// usingKey is a pair of columns that USING or NATURAL joins on.
type usingKey struct{ left, right attribute }

func (b *Binder) usingKeys(e *pg.JoinExpr, left, right *item, s *scope) (keys []usingKey, err error) {
	names := tree.Words(e.UsingClause)
	if e.IsNatural {
		for _, attr := range left.present() {
			if slices.ContainsFunc(right.present(), func(other attribute) bool { return other.name == attr.name }) {
				names = append(names, attr.name)
			}
		}
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, pgerr.New(pgerr.DuplicateColumn,
				"column name \"%s\" appears more than once in USING clause", name)
		}
		var key usingKey
		if key.left, err = usingColumn(left, name, "left"); err != nil {
			return nil, err
		}
		if key.right, err = usingColumn(right, name, "right"); err != nil {
			return nil, err
		}
		b.use(s, key.left, tree.Nowhere)
		b.use(s, key.right, tree.Nowhere)
		keys = append(keys, key)
	}
	return keys, nil
}

func usingColumn(side *item, name, sideName string) (attribute, error) {
	attr, err := side.find(name, tree.Nowhere)
	switch {
	case err != nil:
		return attr, pgerr.New(pgerr.AmbiguousColumn,
			"common column name \"%s\" appears more than once in %s table", name, sideName)
	case attr.column == nil:
		return attr, pgerr.New(pgerr.UndefinedColumn,
			"column \"%s\" specified in USING clause does not exist in %s table", name, sideName)
	}
	return attr, nil
}

func (key usingKey) operands() []operand {
	return []operand{{Expr: key.left.column, At: tree.Nowhere}, {Expr: key.right.column, At: tree.Nowhere}}
}

// mergeKeys gives each key one column of both sides' common type, and has the join compute those that need it.
func (b *Binder) mergeKeys(joined *source, keys []usingKey, kind plan.JoinKind, s *scope) ([]attribute, error) {
	var computed []plan.Assignment
	merged, err := lists.MapOrFail(keys, func(key usingKey) (attribute, error) {
		value, err := b.mergedValue(key, kind)
		if column, isSide := value.(*plan.Column); isSide || err != nil {
			return attribute{name: key.left.name, column: column}, err
		}
		column := b.columns.New(key.left.name, value.Type())
		b.mergedKeys[column] = value
		computed = append(computed, plan.Assignment{Column: column, Value: value})
		return attribute{name: key.left.name, column: column}, nil
	})
	if len(computed) > 0 {
		project := &plan.Project{
			Input: joined.node, Assignments: append(plan.PassOn(joined.node.Columns()), computed...),
		}
		joined.node, s.keyProjections = project, append(s.keyProjections, project)
	}
	return merged, err
}

// mergedValue picks the side that is never padded. Equal values can look
// different, as 1 and 1.00 do, so an inner join must pick as PostgreSQL does.
func (b *Binder) mergedValue(key usingKey, kind plan.JoinKind) (plan.Expr, error) {
	sides, t, err := b.coercer().Unify("JOIN/USING", key.operands())
	if err != nil {
		return nil, err
	}
	left, right := build.Relabel(sides[0], t), build.Relabel(sides[1], t)
	onlyLeftIsCast := left != plan.Expr(key.left.column) && right == plan.Expr(key.right.column)
	switch {
	case kind == plan.FullJoin:
		return &plan.Coalesce{Args: []plan.Expr{left, right}, DataType: t}, nil
	case kind == plan.RightJoin, kind == plan.InnerJoin && onlyLeftIsCast:
		return right, nil
	}
	return left, nil
}

// spellOutMergedKeys replaces the merged keys of a level by their definitions,
// so that GROUP BY a.k, b.k covers the k of a FULL JOIN, as in PostgreSQL.
func (b *Binder) spellOutMergedKeys(e plan.Expr, s *scope) plan.Expr {
	if len(b.mergedKeys) == 0 {
		return e
	}
	var spellOut func(plan.Expr) plan.Expr
	spellOut = func(e plan.Expr) plan.Expr {
		if column, ok := e.(*plan.Column); ok && b.mergedKeys[column] != nil && b.levels[column] == s {
			return plan.Replace(b.mergedKeys[column], spellOut)
		}
		return nil
	}
	return plan.Replace(e, spellOut)
}
