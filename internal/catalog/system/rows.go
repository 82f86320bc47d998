package system

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// row has values by the names of their columns. A column that it leaves out
// is NULL or, if it cannot be, zero, false or empty.
type row map[string]types.Value

// with adds the values of another row, and returns r.
func (r row) with(other row) row {
	maps.Copy(r, other)
	return r
}

// table gathers the rows of a relation.
type table struct {
	in       *Inspector
	relation *catalog.Relation
	// subjects are the IDs, in order, of the only objects whose rows are wanted. It is nil if all are.
	subjects []types.OID
	// Each of rows has Hidden after its columns. xmin is 0 until the first is added.
	xmin uint32
	rows [][]types.Value
	err  error
}

// subjects yields those of the database's objects of one kind whose rows are wanted, in the order of their IDs.
func subjects[T catalog.Object](t *table) iter.Seq[T] { return subjectsIn[T](t, t.in.Catalog) }

// builtinSubjects is subjects for the built-in schemas and relations.
func builtinSubjects[T catalog.Object](t *table) iter.Seq[T] { return subjectsIn[T](t, Objects()) }

func subjectsIn[T catalog.Object](t *table, objects *catalog.Catalog) iter.Seq[T] {
	return func(yield func(T) bool) {
		if t.subjects == nil {
			for object := range catalog.All[T](objects) {
				if !objects.IsInternal(object) && !yield(object) {
					return
				}
			}
		}
		for _, id := range t.subjects {
			if object, ok := objects.Object(id).(T); ok && !objects.IsInternal(object) && !yield(object) {
				return
			}
		}
	}
}

func idsOf[T catalog.Object](objects []T) []types.OID {
	return each(objects, func(object T) types.OID { return object.Identity().ID })
}

func (t *table) add(r row) {
	values, found := make([]types.Value, 0, len(t.relation.Columns)+len(Hidden)), 0
	for _, column := range t.relation.Columns {
		value, given := r[column.Name]
		if given {
			found++
		} else {
			value.Null = !column.NotNull
		}
		values = append(values, value)
	}
	if t.xmin == 0 {
		xid, err := t.in.Context.Session.(Host).CatalogXID()
		t.xmin, t.err = uint32(xid), cmp.Or(t.err, err)
	}
	t.rows = append(t.rows, append(values, number(t.relation.ID), number(t.xmin)))
	if found < len(r) {
		t.err = pgerr.New(pgerr.InternalError, `a row has a column that "%s" lacks`, t.relation.Name)
	}
}

// text returns SQL that may have failed to print, and keeps the failure.
func (t *table) text(sql string, err error) types.Value {
	if err != nil {
		t.err = err
	}
	return optional(sql)
}

// producer adds the rows of a relation. If that has keys, it needs to add only those of the subjects.
type producer func(*Inspector, *table)

func fromFacts(_ *Inspector, t *table) {
	for _, r := range recordedRows(t.relation.Name) {
		t.add(r)
	}
}

// producerOf goes by name alone, since no name is in both schemas.
func producerOf(name string) producer {
	return catalog.Derived(Objects(), producersKey{}, func() map[string]producer {
		all := relationCatalogs()
		for _, group := range []map[string]producer{
			extensionCatalogs(), subscriptionCatalogs(),
			triggerCatalogs(), policyCatalogs(), grantViews(),
			typeCatalogs(), routineCatalogs(), serverCatalogs(), roleCatalogs(), summaryViews(), standardViews(),
		} {
			maps.Copy(all, group)
		}
		return all
	})[name]
}

type producersKey struct{}

// unbuilt are the relations that would have rows, but have no producer.
var unbuilt = strings.Fields(`
	pg_config pg_backend_memory_contexts pg_hba_file_rules pg_stat_ssl
	sql_features sql_implementation_info sql_parts sql_sizing data_type_privileges
	column_column_usage view_routine_usage`)

// fill makes the rows of the table's subjects.
func (t *table) fill() {
	if slices.Contains(unbuilt, t.relation.Name) {
		t.err = pgerr.Unsupported(`reading "%s"`, t.relation.Name)
	} else if produce := producerOf(t.relation.Name); produce != nil {
		produce(t.in, t)
	}
}

type integer interface {
	~int | ~int16 | ~int32 | ~int64 | ~uint32 | ~uint8
}

var (
	text = types.TextValue
	flag = types.BoolValue
	null = types.Null()
	yes  = flag(true)
)

// number returns a value of an integer type, an OID or "char".
func number[N integer](n N) types.Value { return types.IntValue(int64(n)) }

// optional returns NULL for the empty string.
func optional(s string) types.Value { return types.Value{Bytes: s, Null: s == ""} }

func when(condition bool, value types.Value) types.Value { return either(condition, value, null) }

func either[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func each[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

// array returns NULL for no items, as the catalogs do.
func array[T any](items []T, convert func(T) types.Value) types.Value {
	return when(len(items) > 0, types.ListOf(each(items, convert)).Value())
}

func intVector[N integer](items []N) types.Value { return types.VectorValue(each(items, number)) }

func idOf(v types.Value) types.OID { return types.OID(v.Word) }
