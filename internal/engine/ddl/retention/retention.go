// Package retention drops the partitions of a table that have grown too old, once its roll-ups no longer need them.
package retention

import (
	"math"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// Option is the parameter of WITH and SET.
const Option = "retention"

const example = "Give a length of time, as in (retention = '90 days')."

// Read checks the parameter for a relation, and returns it in a form that means the same under any settings.
func Read(c *edit.Context, relation *catalog.Relation, given option.Option) (string, error) {
	text, err := given.Text()
	if err != nil {
		return "", err
	}
	value, err := types.Interval.ParseText(text, c.Kernels.Env)
	if err != nil {
		return "", pgerr.From(err).At(given.Location).WithHint(example)
	}
	// An interval that is only a number means seconds, and would drop nearly every row.
	_, isNotNumber := types.Float8.ParseText(text, c.Kernels.Env)
	months, days, micros := value.Interval()
	length := datetime.Interval{Months: months, Days: days, Micros: micros}
	switch column := partition.TimeColumn(c.Names.Catalog, relation); {
	case isNotNumber == nil || !length.IsFinite() || length.Sign() <= 0 || months < 0 || days < 0 || micros < 0:
		return "", given.Fail(pgerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, Option, text).
			WithHint(example)
	case c.Names.Catalog.IsTemporary(relation):
		return "", pgerr.Unsupported("retention on a temporary table")
	case column == nil || !partition.IsTime(column.Type):
		return "", pgerr.New(pgerr.InvalidParameterValue,
			`retention needs a table that is partitioned by a range of time, or a roll-up, and "%s" is neither`,
			relation.Name).
			WithHint("Partition it too, as in (auto_partition = 'day', retention = '90 days').")
	}
	return types.Interval.FormatText(value, types.DefaultEnv()), nil
}

// Cutoff returns the word of a relation's time before which its rows have expired, at the start of a transaction.
func Cutoff(objects *catalog.Catalog, relation *catalog.Relation, env *types.Env) (int64, error) {
	length, err := types.Interval.ParseText(relation.Retention, types.DefaultEnv())
	if err != nil {
		return 0, err
	}
	return partition.WordAgo(partition.TimeColumn(objects, relation).Type, length, env)
}

// Expired returns the partitions of a table that its retention no longer keeps, oldest first.
func Expired(objects *catalog.Catalog, table *catalog.Relation, env *types.Env) ([]*catalog.Relation, error) {
	if table.Retention == "" {
		return nil, nil
	}
	cutoff, err := Cutoff(objects, table, env)
	if err != nil {
		return nil, err
	}
	return partition.Of(objects, table).Within(math.MinInt64, cutoff), nil
}

// Drop drops some partitions of a table. The buckets of its roll-ups that they have a part in are stored first, and
// frozen. A transaction that is writing to one of the partitions is waited for, and its rows count.
func Drop(c *edit.Context, future rollups.FutureRows, partitions ...*catalog.Relation) error {
	if len(partitions) == 0 {
		return nil
	}
	// The caller has the table's rights, whoever owns a partition.
	defer c.OnBehalfOf(c.Names.Role)()
	var parts []depend.Part
	for _, dropped := range partitions {
		for _, member := range c.Names.Catalog.Family(dropped) {
			if err := c.Storage.LockTable(c.Ctx, member, lock.AccessExclusive, lock.Wait); err != nil {
				return err
			}
		}
		parts = append(parts, depend.Whole(dropped))
	}
	if err := rollups.Freeze(c, partitions, future); err != nil {
		return err
	}
	// A foreign key to the table depends on each of its partitions, until that is detached.
	for _, dropped := range partitions {
		for range c.Names.Catalog.Referrers(dropped.ID) {
			if err := c.Detach(dropped); err != nil {
				return err
			}
			break
		}
	}
	return c.Drop(pg.DropBehavior_DROP_RESTRICT, parts...)
}
