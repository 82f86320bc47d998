package partition

import (
	"math"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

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

// TimeColumn returns the column by which a relation's rows grow old: a roll-up's bucket, or a RangeColumn.
func TimeColumn(objects *catalog.Catalog, relation *catalog.Relation) *catalog.Column {
	if relation.Rollup != nil {
		return objects.BucketOf(relation)
	}
	return RangeColumn(relation)
}

// Within returns, in order, the partitions that lie wholly from one word to another, of the table's RangeColumn. An
// open end counts as the least or the greatest word.
func (m *Map) Within(from, to int64) (partitions []*catalog.Relation) {
	for _, each := range m.entries.All() {
		if each.to.word() > to {
			break
		}
		if each.from.word() >= from {
			partitions = append(partitions, each.partition)
		}
	}
	return partitions
}

// WordAgo is WordAt for the time that lies an interval before the start of the transaction.
func WordAgo(key *types.Type, interval types.Value, env *types.Env) (int64, error) {
	var length datetime.Interval
	length.Months, length.Days, length.Micros = interval.Interval()
	at, err := datetime.SubtractInterval(env.TransactionStart, length, env.TimeZone)
	switch {
	case pgerr.Is(err, pgerr.DatetimeFieldOverflow) && length.Sign() > 0:
		// No time is that old.
		return math.MinInt64, nil
	case err != nil:
		return 0, err
	}
	return WordAt(key, types.TimestampTZ, at, env)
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
