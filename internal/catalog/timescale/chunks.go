package timescale

import (
	"cmp"
	"math"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerChunks(r *function.Registry) {
	define(r, "show_chunks", function.SetReturning, types.RegClass, showChunks, "relation regclass",
		"older_than any null", "newer_than any null", "created_before any null", "created_after any null")
	administering(define(r, "drop_chunks", function.SetReturning, types.Text, dropChunks, "relation regclass",
		"older_than any null", "newer_than any null", "verbose bool false",
		"created_before any null", "created_after any null"))
}

// instant reads a time, an interval before now, or an integer, as a word of a column's type.
func (in invocation) instant(name string, column *catalog.Column, ifNull int64) (int64, error) {
	value, t := in.arg(name), in.typeOf(name)
	if value.Null {
		return ifNull, nil
	}
	if t.Is(types.Unknown) || t.IsText() {
		var err error
		text := value.Bytes
		t = column.Type.Base()
		if value, err = t.ParseText(text, in.Env); err != nil {
			// A number alone would read as seconds.
			if _, notNumber := types.Float8.ParseText(text, in.Env); notNumber == nil {
				return 0, err
			}
			t = types.Interval
			if value, err = t.ParseText(text, in.Env); err != nil {
				return 0, err
			}
		}
	}
	switch {
	case t.IsInteger() && column.Type.IsInteger():
		return value.Word, nil
	case partition.IsTime(t) && partition.IsTime(column.Type):
		return partition.WordAt(column.Type, t, value.Word, in.Env)
	case t.Is(types.Interval) && partition.IsTime(column.Type):
		return partition.WordAgo(column.Type, value, in.Env)
	}
	return 0, pgerr.New(pgerr.InvalidParameterValue, `invalid time argument type "%s"`, t).
		WithHint(`Try casting the argument to "%s".`, column.Type)
}

// window returns the words between which chunks must wholly lie.
func (in invocation) window(objects *catalog.Catalog, relation *catalog.Relation) (from, to int64, err error) {
	column, err := timeOf(objects, relation)
	if err != nil {
		return 0, 0, err
	}
	from, fromErr := in.instant("newer_than", column, math.MinInt64)
	to, toErr := in.instant("older_than", column, math.MaxInt64)
	if err := cmp.Or(in.refuse("created_before", "created_after"), fromErr, toErr); err != nil {
		return 0, 0, err
	}
	if from >= to && !in.arg("newer_than").Null && !in.arg("older_than").Null {
		return 0, 0, pgerr.New(pgerr.InvalidParameterValue, "invalid time range").
			WithHint("When both are given, older_than must be a later time than newer_than.")
	}
	return from, to, nil
}

// showChunks gives none for a roll-up, which is not partitioned.
func showChunks(in invocation) ([]types.Value, error) {
	table, err := in.relation(in.Catalog())
	if err != nil {
		return nil, err
	}
	from, to, err := in.window(in.Catalog(), table)
	if err != nil || table.Partitioning == nil {
		return nil, err
	}
	return lists.Map(partition.Of(in.Catalog(), table).Within(from, to), func(chunk *catalog.Relation) types.Value {
		return types.IntValue(int64(chunk.ID))
	}), nil
}

func dropChunks(in invocation) (names []types.Value, err error) {
	if in.arg("older_than").Null && in.arg("newer_than").Null {
		return nil, cmp.Or[error](in.refuse("created_before", "created_after"),
			pgerr.New(pgerr.InvalidParameterValue, "invalid time range for dropping chunks").
				WithHint("Give older_than, newer_than or both, as in older_than => interval '90 days'."))
	}
	err = in.administer(func(admin Administrator, table *catalog.Relation) error {
		from, to, err := in.window(admin.Catalog(), table)
		if err != nil {
			return err
		}
		if table.Partitioning == nil {
			if err := in.refuse("newer_than"); err != nil {
				return err
			}
			return admin.DropBuckets(table, to)
		}
		chunks := partition.Of(admin.Catalog(), table).Within(from, to)
		names = lists.Map(chunks, func(chunk *catalog.Relation) types.Value {
			return types.TextValue(in.Qualified(chunk))
		})
		// newer_than is how TimescaleDB's users take out what a wrong clock has written.
		return admin.DropPartitions(chunks, !in.arg("newer_than").Null)
	})
	return names, err
}
