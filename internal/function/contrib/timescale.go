package contrib

import "strings"

func absent(names, hint string) Absence { return Absence{strings.Fields(names), hint} }

var absentFromTimescaleDB = []Absence{
	absent(`compress_chunk convert_to_columnstore convert_to_rowstore decompress_chunk recompress_chunk`,
		"Leave the call out. Every chunk is compressed, and stays writable."),
	absent(`chunk_columnstore_stats chunk_compression_stats chunks_detailed_size hypertable_approximate_detailed_size
		hypertable_approximate_size hypertable_columnstore_stats hypertable_compression_stats hypertable_detailed_size
		hypertable_index_size`, "hypertable_size gives the bytes of a table, as they are compressed."),
	absent(`add_job alter_job delete_job run_job`,
		"The only jobs are those of retention and roll-ups, which keep their own schedule. See qserver_jobs."),
	absent(`add_reorder_policy remove_reorder_policy reorder_chunk`,
		"Set timescaledb.segmentby and timescaledb.orderby, and the table is kept in that order."),
	absent(`disable_chunk_skipping enable_chunk_skipping`, "Leave the call out. Scans skip blocks by every column."),
	absent(`set_integer_now_func`, "Leave the call out. A roll-up on an integer time needs no current time."),
	absent(`timescaledb_post_restore timescaledb_pre_restore`, "Leave the call out. Jobs wait for a restore."),
	absent(`approximate_row_count`, "Use count(*)."),
	absent(`attach_chunk attach_tablespace cagg_migrate create_distributed_hypertable detach_chunk detach_tablespace
		detach_tablespaces get_telemetry_report merge_chunks move_chunk set_adaptive_chunking set_number_partitions
		set_partitioning_interval show_tablespaces split_chunk`, ""),
}

var absentFromToolkit = []Absence{
	absent(`candlestick candlestick_agg`, "Use first(price, time), max(price), min(price) and last(price, time)."),
	absent(`time_weight`, "Use time_weighted_avg(value, time [, 'linear' | 'locf'])."),
	absent(`counter_agg`, "Use counter_increase(value, time) or counter_rate(value, time)."),
	absent(`stats_agg`, "Use avg, stddev, corr and the regr_ aggregates."),
	absent(`tdigest uddsketch`, "Use percentile_agg(value)."),
	absent(`approx_percentile_array`, "Call approx_percentile for each fraction."),
	absent(`mean num_vals`, "Keep sum(value) and count(value) beside the sketch."),
	absent(`approx_percentile_rank asap_smooth compact_state_agg count_min_sketch freq_agg gauge_agg heartbeat_agg
		max_n max_n_by mcv_agg min_n min_n_by state_agg stderror timevector`, ""),
}
