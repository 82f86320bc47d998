package timescale

import (
	"cmp"
	"fmt"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerPolicies(r *function.Registry) {
	policy := func(name string, result *types.Type, run body, parameters ...string) {
		administering(define(r, name, function.Scalar, result, run, parameters...))
	}
	procedure := func(name string, run body, parameters ...string) {
		administering(define(r, name, function.Procedure, types.Void, run, parameters...))
	}
	policy("add_retention_policy", types.Int4, addRetention,
		"relation regclass", "drop_after any null", "if_not_exists bool false", "schedule_interval interval null",
		"initial_start timestamptz null", "timezone text null", "drop_created_before interval null")
	policy("remove_retention_policy", types.Void, removeRetention, "relation regclass", "if_exists bool false")

	procedure("refresh_continuous_aggregate", refresh,
		"continuous_aggregate regclass", "window_start any", "window_end any", "force bool false", "options jsonb null")
	policy("add_continuous_aggregate_policy", types.Int4, standing(requireRollup),
		"continuous_aggregate regclass", "start_offset any", "end_offset any", "schedule_interval interval",
		"if_not_exists bool false", "initial_start timestamptz null", "timezone text null",
		"include_tiered_data bool null", "buckets_per_batch int4 null", "max_batches_per_execution int4 null",
		"refresh_newest_first bool null")
	policy("remove_continuous_aggregate_policy", types.Void, standing(requireRollup),
		"continuous_aggregate regclass", "if_not_exists bool false", "if_exists bool null")

	policy("add_compression_policy", types.Int4, standing(requireTime),
		"hypertable regclass", "compress_after any null", "if_not_exists bool false", "schedule_interval interval null",
		"initial_start timestamptz null", "timezone text null", "compress_created_before interval null")
	policy("remove_compression_policy", types.Bool,
		standing(requireTime), "hypertable regclass", "if_exists bool false")
	procedure("add_columnstore_policy", standing(requireTime),
		"hypertable regclass", "after any null", "if_not_exists bool false", "schedule_interval interval null",
		"initial_start timestamptz null", "timezone text null", "created_before interval null")
	procedure("remove_columnstore_policy", standing(requireTime), "hypertable regclass", "if_exists bool false")
}

func requireTime(objects *catalog.Catalog, relation *catalog.Relation) error {
	_, err := timeOf(objects, relation)
	return err
}

func requireRollup(_ *catalog.Catalog, relation *catalog.Relation) error {
	if relation.Rollup == nil {
		return pgerr.New(pgerr.InvalidParameterValue, `"%s" is not a continuous aggregate`, relation.Name).
			WithHint("Make one with CREATE MATERIALIZED VIEW ... WITH (timescaledb.continuous).")
	}
	return nil
}

// standing is a policy for what is always done here, so that it has only its relation to check.
func standing(check func(*catalog.Catalog, *catalog.Relation) error) body {
	return func(in invocation) (result []types.Value, err error) {
		err = in.administer(func(admin Administrator, relation *catalog.Relation) error {
			if in.Result.Is(types.Int4) {
				result = []types.Value{idOf(relation)}
			} else if in.Result.Is(types.Bool) {
				result = []types.Value{types.BoolValue(true)}
			}
			return check(admin.Catalog(), relation)
		})
		return result, err
	}
}

// refresh stores every changed bucket, which includes those of the window.
func refresh(in invocation) ([]types.Value, error) {
	return nil, in.administer(func(admin Administrator, view *catalog.Relation) error {
		if err := requireRollup(admin.Catalog(), view); err != nil {
			return err
		}
		return admin.Run("REFRESH MATERIALIZED VIEW " + in.Qualified(view))
	})
}

// addRetention gives -1 for a policy that it has left as it was.
func addRetention(in invocation) (job []types.Value, err error) {
	if start := in.arg("initial_start"); !start.Null && start.Word > in.Env.StatementStart {
		return nil, pgerr.Unsupported("a retention policy that starts later")
	}
	err = in.administer(func(admin Administrator, relation *catalog.Relation) error {
		column, err := timeOf(admin.Catalog(), relation)
		err = cmp.Or(err, in.refuse("drop_created_before"))
		switch {
		case err != nil:
			return err
		case column.Type.IsInteger():
			return pgerr.Unsupported("a retention policy on an integer time").WithHint("Call drop_chunks instead.")
		case relation.Retention != "":
			job = []types.Value{types.IntValue(-1)}
			return in.skipOrFail("if_not_exists",
				pgerr.New(pgerr.DuplicateObject, `retention policy already exists for hypertable "%s"`, relation.Name))
		}
		job = []types.Value{idOf(relation)}
		return admin.Run(fmt.Sprintf("ALTER TABLE %s SET (retention = %s)",
			in.Qualified(relation), parser.QuoteLiteral(in.text("drop_after"))))
	})
	return job, err
}

func removeRetention(in invocation) ([]types.Value, error) {
	return nil, in.administer(func(admin Administrator, relation *catalog.Relation) error {
		if relation.Retention == "" {
			return cmp.Or(requireTime(admin.Catalog(), relation), in.skipOrFail("if_exists",
				pgerr.New(pgerr.UndefinedObject, `retention policy not found for hypertable "%s"`, relation.Name)))
		}
		return admin.Run(fmt.Sprintf("ALTER TABLE %s RESET (retention)", in.Qualified(relation)))
	})
}
