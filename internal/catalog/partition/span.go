package partition

import (
	"iter"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Span is a partition of a table that is ranged by one time or integer. From and To are words of the key's type, or
// the least and the greatest word for an open end. To is not included.
type Span struct {
	Partition *catalog.Relation
	From, To  int64
}

// RangeColumn returns the time or the integer by whose ranges a table is partitioned, or nil.
func RangeColumn(table *catalog.Relation) *catalog.Column {
	if table.Partitioning == nil || !table.IsRangedBy(table.Partitioning.Keys[0].Column) {
		return nil
	}
	if column := table.ColumnByID(table.Partitioning.Keys[0].Column); IsTime(column.Type) || column.Type.IsInteger() {
		return column
	}
	return nil
}

// Within yields, in order, the partitions that lie wholly from one word to another. The table has a RangeColumn.
func (m *Map) Within(from, to int64) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, each := range m.entries.All() {
			span := Span{each.partition, each.from.word(), each.to.word()}
			if span.To > to || (span.From >= from && !yield(span)) {
				return
			}
		}
	}
}

// WordAt converts a time of any type to a word of a key's type, under some settings. A date is rounded down.
func WordAt(key, of *types.Type, word int64, env *types.Env) (int64, error) {
	if key.Is(of) {
		return word, nil
	}
	// Text is the one form that all three types read, in the connection's zone and with their checks of range.
	iso := *types.DefaultEnv()
	iso.TimeZone = env.TimeZone
	value, err := key.Base().ParseText(of.FormatText(types.IntValue(word), &iso), &iso)
	return value.Word, err
}
