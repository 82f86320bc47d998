package write

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// resolver inserts rows under a plan.OnConflict. It sorts a whole batch into
// new rows and conflicts at once, unless an update could change a key and so
// decide what a later row meets. Then it goes row by row.
type resolver struct {
	*target
	clause   *plan.OnConflict
	arbiters []uniqueKey
	// exclusions are arbiters too. claimed has the keys of both kinds, and refusal is set if any of them will not do.
	exclusions []*exclusion
	claimed    []uniqueKey
	refusal    error
	positions  []int
	movesKeys  bool

	// The rest is for DO UPDATE, whose expressions read the existing row at
	// some positions, then the excluded row at some, and then the shared values.
	existing, excluded []int
	condition          *eval.Predicate
	testsExisting      bool
	shared, assign     *eval.Projection
}

func (t *target) newResolver() *resolver {
	clause := t.node.OnConflict
	c := &resolver{target: t, clause: clause, positions: t.positionsOf(clause.Columns)}
	layout := t.positionsOf(t.node.Table.Columns)
	isArbiter := func(key uniqueKey) bool {
		return slices.ContainsFunc(clause.Keys, func(wanted *catalog.Key) bool {
			if len(wanted.Hidden) > 0 || wanted.IsExclusion() || key.IsExclusion() {
				return t.statement.storage.LatestCatalog().IsPartOf(key.ID, wanted.ID)
			}
			return slices.Equal(lists.Gather(layout, positionsOf(t.node.Table, wanted.Columns)), key.positions)
		})
	}
	c.arbiters = lists.Filter(t.table.keys, isArbiter)
	c.exclusions = lists.Filter(t.table.exclusions, func(x *exclusion) bool { return isArbiter(x.key) })
	for _, x := range c.exclusions {
		x.isArbiter = true
	}
	c.claimed = append(slices.Clip(c.arbiters),
		lists.Map(c.exclusions, func(x *exclusion) uniqueKey { return x.key })...)
	if i := slices.IndexFunc(clause.Keys, func(key *catalog.Key) bool { return key.Deferrable }); i >= 0 {
		c.refusal = t.statement.violation(t.table.relation, clause.Keys[i].Name, pgerr.ObjectNotInPrerequisiteState,
			"ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters")
	}
	if clause.Resolution == plan.UpdateRow {
		c.compile(layout)
	}
	c.movesKeys = slices.ContainsFunc(t.table.keys, func(key uniqueKey) bool { return c.moves(key, layout) })
	return c
}

// moves reports whether resolving a conflict can change a row's value in a key.
func (c *resolver) moves(key uniqueKey, layout []int) bool {
	var changing []int
	for i, position := range c.positions {
		// SET k = excluded.k gives an arbiter's column a value equal to the one that it has.
		stays := c.clause.Resolution == plan.UpdateRow && len(c.arbiters) == 1 &&
			slices.Contains(c.arbiters[0].positions, position) &&
			c.clause.Values[i] == plan.Expr(c.clause.Excluded[slices.Index(layout, position)])
		if !stays {
			changing = append(changing, position)
		}
	}
	return c.table.affects(changing, key.positions)
}

// compile prepares DO UPDATE. layout has the position of each of the node's table's columns.
func (c *resolver) compile(layout []int) {
	var shared []plan.Expr
	for _, assignment := range c.clause.Shared {
		shared = append(shared, assignment.Value)
	}
	read := plan.FreeColumns(&plan.And{
		Terms: slices.Concat(plan.Conjuncts(c.clause.Condition), shared, c.clause.Values),
	})
	var columns []*plan.Column
	readOf := func(row []*plan.Column) (positions []int) {
		for i, column := range row {
			if slices.Contains(read, column) {
				columns, positions = append(columns, column), append(positions, layout[i])
			}
		}
		return positions
	}
	c.testsExisting = slices.ContainsFunc(plan.FreeColumns(plan.AllOf(plan.Conjuncts(c.clause.Condition)...)),
		func(column *plan.Column) bool { return slices.Contains(c.clause.Existing, column) })
	c.existing = readOf(c.clause.Existing)
	c.excluded = readOf(c.clause.Excluded)
	c.condition = c.eval.NewPredicate(plan.AllOf(plan.Conjuncts(c.clause.Condition)...), columns)
	c.shared = c.eval.NewProjection(shared, columns)
	c.assign = c.eval.NewProjection(c.clause.Values, slices.Concat(columns, plan.Assigned(c.clause.Shared)))
}

func (c *resolver) insert(r *rows, out *results) error {
	if c.refusal != nil {
		return c.refusal
	}
	resolve := c.resolve
	if len(c.exclusions) > 0 {
		resolve = c.skipClashes
	}
	if c.clause.Resolution != plan.ReplaceRow {
		// Even a row that will not be stored must be valid. An earlier one may fail in another way first.
		first, err := c.table.checkValues(r, nil)
		if err != nil {
			return err
		}
		if first.err != nil {
			return cmp.Or(resolve(r.only(vector.AllRows(first.row)), out), first.in(r))
		}
	}
	return resolve(r, out)
}

func (c *resolver) resolve(r *rows, out *results) error {
	if r.count() == 0 {
		return nil
	}
	found, err := c.findConflicts(r)
	if err != nil {
		return err
	}
	if c.movesKeys && r.count() > 1 && len(found.fresh) < r.count() {
		for row := range r.count() {
			if err := c.resolve(r.only([]int32{int32(row)}), out); err != nil {
				return err
			}
		}
		return nil
	}
	if err := c.insertFresh(r.only(found.fresh), out); err != nil {
		return err
	}
	switch {
	case len(found.fresh) == r.count() || c.clause.Resolution == plan.SkipRow:
		return nil
	case len(found.repeated) == 0:
		return c.updateHolders(r.only(found.taken), found.holders, out)
	}
	// The rows that the repeats meet have IDs only now.
	return c.resolve(r.only(vector.Subtract(vector.AllRows(r.count()), found.fresh, make([]int32, r.count()))), out)
}

// conflicts sorts some new rows by what they would meet if they were inserted one by one.
type conflicts struct {
	// fresh meet nothing, repeated meet one of fresh, and taken meet the stored rows that holders lists.
	fresh, repeated, taken []int32
	holders                []int64
}

func (c *resolver) findConflicts(r *rows) (found conflicts, err error) {
	onConflict := storage.ConflictUpdates
	if c.clause.Resolution == plan.SkipRow {
		onConflict = storage.ConflictSkips
	}
	claims, err := c.table.claim(r, onConflict, c.arbiters...)
	if err != nil {
		return found, err
	}
	// used[k][row] says that the row or an earlier one with its value in key k is fresh.
	used := make([][]bool, len(claims))
	for k := range claims {
		used[k] = make([]bool, r.count())
	}
	for row := range int32(r.count()) {
		holder, isRepeat := int64(0), false
		for k, claim := range claims {
			used[k][row] = claim.Twin[row] >= 0 && used[k][claim.Twin[row]]
			holder, isRepeat = cmp.Or(holder, claim.Existing[row]), isRepeat || used[k][row]
		}
		switch {
		case holder != 0:
			found.taken, found.holders = append(found.taken, row), append(found.holders, holder)
		case isRepeat:
			found.repeated = append(found.repeated, row)
		default:
			found.fresh = append(found.fresh, row)
			for k := range used {
				used[k][row] = true
			}
		}
	}
	return found, nil
}

func (c *resolver) insertFresh(r *rows, out *results) (err error) {
	switch {
	case r.count() == 0:
		return nil
	case c.clause.RefusesNewKeys:
		return c.newKeyError(r)
	case c.clause.Resolution == plan.ReplaceRow:
		checks := c.policies.inserted
		if c.isMoving {
			checks = nil
		}
		if err = c.admit(r, checks); err == nil {
			err = c.table.checkAndInsert(r, c.claimed, c.because(catalog.OnInsert))
		}
	default:
		err = c.table.insert(r, c.claimed, fault{}, c.because(catalog.OnInsert))
	}
	if err != nil {
		return err
	}
	return c.report(r, true, out)
}

func (c *resolver) newKeyError(r *rows) error {
	key, relation := c.arbiters[0], c.table.relation
	err := c.statement.violation(relation, key.Name, pgerr.NoDataFound,
		`partial update of relation "%s" found no row to update`, relation.Name).
		WithDetail("Key %s does not exist.", c.statement.describeKey(relation, key.Columns,
			lists.Gather(r.columns, key.positions), 0, parser.QuoteIdentifier)).
		WithHint("Set partial_update_new_key_behavior to 'append' to insert such rows.")
	return fault{err: err}.in(r)
}

// updateHolders updates the stored rows that have the keys of some new ones.
func (c *resolver) updateHolders(excluded *rows, holders []int64, out *results) error {
	old, err := c.table.current(holders, excluded.origins)
	if err != nil {
		return err
	}
	// A condition on a hidden row would tell of it, by its errors or by sparing the statement this one.
	isTestedFirst := c.clause.Resolution == plan.ReplaceRow || c.testsExisting
	if isTestedFirst {
		if err := c.admit(old, c.policies.toUpdate); err != nil {
			return err
		}
	}
	if c.clause.Resolution == plan.ReplaceRow {
		return c.update(old, c.positions, lists.Gather(excluded.columns, c.positions), out)
	}
	in, err := old.at(c.existing)
	if err != nil {
		return err
	}
	in.Columns = append(in.Columns, lists.Gather(excluded.columns, c.excluded)...)
	passed, err := c.condition.Select(in)
	if err != nil {
		return err
	}
	if err := c.noteUpdates(holders, passed); err != nil || len(passed) == 0 {
		return err
	}
	if !isTestedFirst {
		if err := c.admit(old.only(passed), c.policies.toUpdate); err != nil {
			return err
		}
	}
	values, err := c.assignedValues(&vector.Batch{Columns: pickEach(in.Columns, passed), Rows: len(passed)})
	if err != nil {
		return err
	}
	return c.update(old.only(passed), c.positions, values.Columns, out)
}

// noteUpdates records which of some rows are to be updated, and refuses any that the statement has written before.
func (c *resolver) noteUpdates(ids []int64, updated []int32) error {
	snapshot, relation := c.statement.storage, c.table.relation
	for row, id := range ids {
		if snapshot.HasWritten(relation, id) || c.statement.watch.HasChanged(relation, id) {
			return pgerr.New(pgerr.CardinalityViolation,
				"ON CONFLICT DO UPDATE command cannot affect row a second time").
				WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")
		}
		if len(updated) > 0 && int(updated[0]) == row {
			snapshot.FirstWrites(relation, ids[row:row+1])
			updated = updated[1:]
		}
	}
	return nil
}

func (c *resolver) assignedValues(in *vector.Batch) (*vector.Batch, error) {
	shared, err := c.shared.Eval(in)
	if err != nil {
		return nil, err
	}
	in.Columns = append(in.Columns, shared.Columns...)
	return c.assign.Eval(in)
}
