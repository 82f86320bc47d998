package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/vector"
)

// table writes to one stored table, under its constraints.
type table struct {
	*Statement
	relation    *catalog.Relation
	constraints *plan.Constraints
	// generated has a formula at the position of each generated column, and checks one for each check.
	generated, checks    []*formula
	keys, deferrableKeys []uniqueKey
	exclusions           []*exclusion
	// triggers are those of the hypertable if isChunk.
	triggers triggers
	isChunk  bool
	// hasVolatileCheck says that a check may read the table, and must then find the rows that were written before.
	hasVolatileCheck bool
}

type uniqueKey struct {
	*catalog.Key
	positions []int
}

func hasKey(keys []uniqueKey, key uniqueKey) bool {
	return slices.ContainsFunc(keys, func(other uniqueKey) bool { return other.Key == key.Key })
}

// open locks a table for writing.
func (s *Statement) open(relation *catalog.Relation) (*table, error) {
	if t := s.tables[relation.ID]; t != nil {
		return t, nil
	}
	if err := s.storage.LockTable(s.ctx, relation, lock.RowExclusive, lock.Wait); err != nil {
		return nil, err
	}
	constraints, err := s.schema.Constraints(relation)
	if err != nil {
		return nil, err
	}
	t := &table{
		Statement: s, relation: relation, constraints: constraints,
		generated: make([]*formula, len(constraints.Generated)),
	}
	for position, value := range constraints.Generated {
		if value != nil {
			t.generated[position] = newFormula(s.eval, value, constraints.Row)
		}
	}
	for _, check := range constraints.Checks {
		t.checks = append(t.checks, newFormula(s.eval, check.Condition, constraints.Row))
		t.hasVolatileCheck = t.hasVolatileCheck || plan.VolatilityOf(check.Condition) == function.Volatile
	}
	for _, key := range relation.Keys {
		if placed := (uniqueKey{key, positionsOf(relation, key.Columns)}); key.Deferrable {
			t.deferrableKeys = append(t.deferrableKeys, placed)
		} else {
			t.keys = append(t.keys, placed)
		}
	}
	t.openExclusions()
	s.tables[relation.ID] = t
	return t, t.openTriggers()
}

// change is the positions of the columns that a write gives values, or nil for a whole new row.
type change []int

func (c change) touches(positions ...int) bool { return c == nil || overlap(c, positions) }

// generate computes the generated columns that a change affects, and returns the change with those.
func (t *table) generate(r *rows, assigned change) (change, error) {
	changed := slices.Clip(assigned)
	for position, generated := range t.generated {
		if generated == nil || !changed.touches(generated.reads...) {
			continue
		}
		values, err := generated.of(r)
		if err != nil {
			return nil, err
		}
		// The formula's own vector would not outlast the table's next write.
		r.columns[position] = vector.Concat(values.Type, []*vector.Vector{values})
		if assigned != nil {
			changed = append(changed, position)
		}
	}
	return changed, nil
}

// insert stores new rows, whose generated columns have been computed. Their values in
// the claimed keys are known to be free, and first is the first fault found in them so far.
func (t *table) insert(r *rows, claimed []uniqueKey, first fault, why cause) error {
	for _, key := range t.keys {
		if !hasKey(claimed, key) {
			if err := t.checkUnique(r, key, &first); err != nil {
				return err
			}
		}
	}
	switch together, err := t.exclude(r, nil, claimed, first); {
	case err != nil:
		return err
	case !together:
		return t.oneByOne(r, func(one *rows, chosen []int32) error {
			if !first.isAfter(int(chosen[0])) {
				return first.in(r)
			}
			return t.insert(one, claimed, fault{}, why)
		})
	case first.err != nil:
		return first.in(r)
	}
	if err := t.offerAll(r, nil); err != nil {
		return err
	}
	if err := t.storage.Append(t.ctx, t.relation, &vector.Batch{Columns: r.columns, Rows: r.count()}); err != nil {
		return err
	}
	return t.followReferences(nil, r, nil, why)
}

// checkAndInsert is insert for rows of which nothing has been checked.
func (t *table) checkAndInsert(r *rows, claimed []uniqueKey, why cause) error {
	first, err := t.checkValues(r, nil)
	if err != nil {
		return err
	}
	return t.insert(r, claimed, first, why)
}

// update assigns to some columns of stored rows, and returns the rows as they then are.
func (t *table) update(old *rows, assigned []int, values []*vector.Vector, why cause) (*rows, error) {
	r := old.with(assigned, values)
	changed, err := t.generate(r, append(change{}, assigned...))
	if err != nil {
		return nil, err
	}
	first, err := t.checkValues(r, changed)
	if err != nil {
		return nil, err
	}
	changed, err = t.withoutSameKeys(old, r, changed)
	if err != nil {
		return nil, err
	}
	if err := t.checkNewKeys(r, changed, first); err != nil {
		return nil, err
	}
	if together, err := t.exclude(r, changed, nil, fault{}); err != nil {
		return nil, err
	} else if !together {
		return r, t.oneByOne(old, func(one *rows, chosen []int32) error {
			_, err := t.update(one, assigned, pickEach(values, chosen), why)
			return err
		})
	}
	if err := t.offerAll(r, changed); err != nil {
		return nil, err
	}
	ids, stored := make([]catalog.ColumnID, len(changed)), t.relation.StoredColumns()
	for i, position := range changed {
		ids[i] = stored[position].ID
	}
	updated := &vector.Batch{Columns: lists.Gather(r.columns, changed), Rows: r.count()}
	if err := t.storage.Update(t.ctx, t.relation, r.ids, ids, updated); err != nil {
		return nil, err
	}
	return r, t.followReferences(old, r, changed, why)
}

// withoutSameKeys leaves out the columns of keys to which a change gives the values that they have, as ORMs do.
// Such an update takes the weaker row lock, which does not hold up the checks of foreign keys.
func (t *table) withoutSameKeys(old, r *rows, changed change) (change, error) {
	stored := t.relation.StoredColumns()
	isInKey := func(position int) bool {
		return t.relation.IsInKey(stored[position].ID) || t.relation.IsInExclusion(stored[position].ID)
	}
	if !slices.ContainsFunc(changed, isInKey) {
		return changed, nil
	}
	kept := make(change, 0, len(changed))
	for _, position := range changed {
		if isInKey(position) {
			before, err := old.at([]int{position})
			if err != nil {
				return nil, err
			}
			if areIdentical(before, &vector.Batch{Columns: r.columns[position : position+1], Rows: r.count()}) {
				continue
			}
		}
		kept = append(kept, position)
	}
	if len(kept) > 0 {
		return kept, nil
	}
	// Older snapshots must still find the rows updated, so some other column is given its own value.
	for position := range t.relation.Columns {
		if !isInKey(position) {
			_, err := r.at([]int{position})
			return change{position}, err
		}
	}
	return changed, nil
}

func areIdentical(a, b *vector.Batch) bool {
	for row := range a.Rows {
		if !isIdentical(a, b, row) {
			return false
		}
	}
	return true
}

// checkNewKeys claims the values that a change gives keys. first is the first fault found in the rows so far.
func (t *table) checkNewKeys(r *rows, changed change, first fault) error {
	for _, key := range t.keys {
		if !changed.touches(key.positions...) {
			continue
		}
		// A key is claimed only for a row that is known not to have changed meanwhile.
		if _, err := t.storage.LockRows(t.ctx, t.relation, r.ids, lock.ForUpdate, lock.Wait); err != nil {
			return err
		}
		if err := t.checkUnique(r, key, &first); err != nil {
			return err
		}
	}
	return first.in(r)
}

// affects reports whether assigning to some columns can change any of some others, directly or through generated ones.
func (t *table) affects(assigned, positions []int) bool {
	return overlap(assigned, positions) || slices.ContainsFunc(positions, func(position int) bool {
		return t.generated[position] != nil && t.affects(assigned, t.generated[position].reads)
	})
}

func (t *table) delete(old *rows, why cause) error {
	if err := t.storage.Delete(t.ctx, t.relation, old.ids); err != nil {
		return err
	}
	return t.followReferences(old, nil, nil, why)
}

// current returns rows that have been found and locked by key, as they are now.
func (t *table) current(ids []int64, origins []int32) (*rows, error) {
	view, err := t.storage.Current(t.relation)
	return storedRows(t.relation, view, ids, origins), err
}

func (t *table) claim(r *rows, onConflict storage.OnConflict, keys ...uniqueKey) ([]storage.Claim, error) {
	wanted := make([]storage.KeyValues, len(keys))
	for i, key := range keys {
		values, err := r.at(key.positions)
		if err != nil {
			return nil, err
		}
		wanted[i] = storage.KeyValues{Key: key.Key, Values: values.Columns}
	}
	return t.storage.ClaimKeys(t.ctx, t.relation, onConflict, wanted...)
}
