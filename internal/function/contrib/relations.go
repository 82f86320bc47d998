package contrib

import (
	"fmt"
	"strings"

	"qserver/internal/types"
)

// Crosstabs are the row types of crosstab2, crosstab3 and crosstab4.
var Crosstabs = []Relation{crosstab(2), crosstab(3), crosstab(4)}

func crosstab(categories int) Relation {
	fields := []types.Field{{Name: "row_name", Type: types.Text}}
	for i := range categories {
		fields = append(fields, types.Field{Name: fmt.Sprint("category_", i+1), Type: types.Text})
	}
	return Relation{Name: fmt.Sprint("tablefunc_crosstab_", categories), Fields: fields}
}

// The columns of the views pg_stat_statements and pg_stat_statements_info.
var (
	StatementFields = fields(`userid:oid dbid:oid toplevel:bool queryid:int8 query:text
		plans:int8 total_plan_time:float8 min_plan_time:float8 max_plan_time:float8 mean_plan_time:float8
		stddev_plan_time:float8 calls:int8 total_exec_time:float8 min_exec_time:float8 max_exec_time:float8
		mean_exec_time:float8 stddev_exec_time:float8 rows:int8
		shared_blks_hit:int8 shared_blks_read:int8 shared_blks_dirtied:int8 shared_blks_written:int8
		local_blks_hit:int8 local_blks_read:int8 local_blks_dirtied:int8 local_blks_written:int8
		temp_blks_read:int8 temp_blks_written:int8 shared_blk_read_time:float8 shared_blk_write_time:float8
		local_blk_read_time:float8 local_blk_write_time:float8 temp_blk_read_time:float8 temp_blk_write_time:float8
		wal_records:int8 wal_fpi:int8 wal_bytes:numeric jit_functions:int8 jit_generation_time:float8
		jit_inlining_count:int8 jit_inlining_time:float8 jit_optimization_count:int8 jit_optimization_time:float8
		jit_emission_count:int8 jit_emission_time:float8 jit_deform_count:int8 jit_deform_time:float8
		stats_since:timestamptz minmax_stats_since:timestamptz`)
	StatementsInfoFields = fields("dealloc:int8 stats_reset:timestamptz")
)

func fields(definitions string) (list []types.Field) {
	for definition := range strings.FieldsSeq(definitions) {
		name, t, _ := strings.Cut(definition, ":")
		list = append(list, types.Field{Name: name, Type: types.ByName(t)})
	}
	return list
}
