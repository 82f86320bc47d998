package system

import (
	"cmp"
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

// request says which rows of a built-in relation are to be made. The zero value of all but the relation asks for all.
type request struct {
	relation *catalog.Relation
	// key is the place of a key among the relation's, from 1. values has some of its values, packed, or if isRange
	// the two ends of a range.
	key     int
	values  string
	isRange bool
	// schema, unless 0, is the only one that a subject may lie in.
	schema types.OID
}

// requestFor picks the key that narrows the rows most: one with listed values, then one with a range, then a schema.
func (n Namer) requestFor(relation *catalog.Relation, predicates []filter.Predicate) request {
	var listed, ranged, bySchema request
	for i, k := range keys()[relation.Name] {
		position := catalog.ColumnID(slices.Index(relation.Columns, relation.Column(k.column)))
		values, isRange, ok := k.valuesAllowed(position, predicates)
		if !ok {
			continue
		}
		found := request{key: i + 1, values: string(types.AppendRecord(nil, values)), isRange: isRange}
		switch {
		case k.isSchema:
			if len(values) == 1 && k.byID != nil {
				found.schema = idOf(values[0])
			} else if len(values) == 1 && n.Catalog.Schema(values[0].Bytes) != nil {
				found.schema = n.Catalog.Schema(values[0].Bytes).ID
			}
			bySchema = cmp.Or(bySchema, found)
		case isRange:
			ranged = cmp.Or(ranged, found)
		default:
			listed = cmp.Or(listed, found)
		}
	}
	best := cmp.Or(listed, ranged, bySchema)
	best.relation, best.schema = relation, bySchema.schema
	return best
}

// valuesAllowed returns the fewest values that a predicate lists for the key, or else the ends of a range of names.
func (k key) valuesAllowed(
	position catalog.ColumnID, predicates []filter.Predicate,
) (_ []types.Value, isRange, ok bool) {
	var fewest []types.Value
	low, high := null, null
	for _, p := range predicates {
		values := p.Values
		switch {
		case p.Column != position || (p.Kind != filter.In && p.Kind != filter.Compare):
			continue
		case p.Kind == filter.In:
		case p.Op == types.Equal:
			values = []types.Value{p.Value}
		default:
			low = either(p.Op == types.Greater || p.Op == types.GreaterOrEqual, p.Value, low)
			high = either(p.Op == types.Less || p.Op == types.LessOrEqual, p.Value, high)
			continue
		}
		isZero := func(value types.Value) bool { return value.Word == 0 && !value.Null }
		if (!ok || len(values) < len(fewest)) && (!k.isOptional || !slices.ContainsFunc(values, isZero)) {
			fewest, ok = values, true
		}
	}
	if !ok && k.byName != nil && !low.Null && !high.Null {
		return []types.Value{low, high}, true, true
	}
	return fewest, false, ok
}

// subjectsOf returns nil for a request of all rows.
func (n Namer) subjectsOf(r request) []types.OID {
	if r.key == 0 {
		return nil
	}
	k, values := keys()[r.relation.Name][r.key-1], types.DecodeRecord(nil, text(r.values))
	ids := []types.OID{}
	if r.isRange {
		ids, values = append(ids, k.byName(n, values[0].Bytes, values[1].Bytes)...), nil
	}
	for _, value := range values {
		switch {
		case value.Null:
		case k.byID != nil:
			ids = append(ids, k.byID(n, idOf(value))...)
		default:
			ids = append(ids, k.byName(n, value.Bytes, value.Bytes)...)
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id types.OID) bool {
		return r.schema != 0 && !Holds(id) && n.object(id) != nil && n.object(id).Identity().Name.Parent != r.schema
	})
}

// madeRows keeps the rows that a statement has asked for, since a join or a subquery asks for the same many times.
type madeRows struct {
	mutex sync.Mutex
	// whole lasts for the statement, so that all its scans of pg_locks and the like agree.
	whole, narrowed map[request]*rowSet
	// narrowedValues is about how many values narrowed holds. Past mostNarrowedValues, it starts afresh.
	narrowedValues int
}

const mostNarrowedValues = 1 << 20

// rowSet is the rows of one request.
type rowSet struct {
	once sync.Once
	rows [][]types.Value
	err  error

	mutex sync.Mutex
	// indexes has the rows by their values in some columns. An entry is nil until it is wanted a second time.
	indexes map[string]map[string][][]types.Value
}

func (m *madeRows) setFor(r request) *rowSet {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	sets := either(r.key == 0, &m.whole, &m.narrowed)
	if (*sets)[r] == nil {
		if *sets == nil || (r.key != 0 && m.narrowedValues > mostNarrowedValues) {
			*sets, m.narrowedValues = map[request]*rowSet{}, 0
		}
		(*sets)[r] = new(rowSet)
	}
	return (*sets)[r]
}

func (m *madeRows) count(values int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.narrowedValues += values
}

// rows returns those of a built-in relation that pass some predicates, and maybe others. None may be changed.
func (in *Inspector) rows(relation *catalog.Relation, predicates []filter.Predicate) ([][]types.Value, error) {
	r := in.requestFor(relation, predicates)
	set := in.made.setFor(r)
	set.once.Do(func() {
		t := &table{in: in, relation: relation, subjects: in.subjectsOf(r)}
		t.fill()
		if set.rows, set.err = t.rows, t.err; r.key != 0 {
			in.made.count((len(t.rows)+1)*len(relation.Columns) + len(r.values))
		}
	})
	return set.matching(relation, predicates), set.err
}

// matching applies the equalities among some predicates, if the rows are many and have been searched so before.
// That keeps a subquery linear when no key serves it, or one that leads to many rows.
func (s *rowSet) matching(relation *catalog.Relation, predicates []filter.Predicate) [][]types.Value {
	const fewestIndexed = 32
	if len(s.rows) < fewestIndexed {
		return s.rows
	}
	var columns, wanted []byte
	for _, p := range predicates {
		if p.Kind == filter.Compare && p.Op == types.Equal && int(p.Column) < len(relation.Columns) {
			if t := relation.Columns[p.Column].Type; t.Rep == types.RepInt || t.Is(types.Name) || t.Is(types.Text) {
				columns, wanted = append(columns, byte(p.Column)), types.AppendPacked(wanted, p.Value)
			}
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index, wasWanted := s.indexes[string(columns)]
	switch {
	case columns == nil:
		return s.rows
	case !wasWanted:
		s.indexes = either(s.indexes == nil, map[string]map[string][][]types.Value{}, s.indexes)
		s.indexes[string(columns)] = nil
		return s.rows
	case index == nil:
		index = indexBy(s.rows, columns)
		s.indexes[string(columns)] = index
	}
	return index[string(wanted)]
}

func indexBy(rows [][]types.Value, columns []byte) map[string][][]types.Value {
	index := map[string][][]types.Value{}
	var values []byte
	for _, r := range rows {
		values = values[:0]
		for _, column := range columns {
			values = types.AppendPacked(values, r[column])
		}
		index[string(values)] = append(index[string(values)], r)
	}
	return index
}
