package main

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	fewestMemoryRows = 10_000
	// stride is a prime, so multiplying by it shuffles the numbers below any smaller count of rows.
	stride = 2_147_483_659
	// Wide and long rows are fewer, by these factors.
	wideColumns, wideShare = 100, 10
	longBytes, longShare   = 10_000, 200
)

// memorySteps returns the steps of the memory suite. The first loads the table that others read. Each
// value follows from its row's number, so each answer is checked row by row with no second system.
func memorySteps(rows int) []memoryStep {
	fill := strings.NewReplacer("ROWS_", strconv.Itoa(rows), "STRIDE_",
		strconv.Itoa(stride), "DEVICES_", strconv.Itoa(devices)).Replace
	const (
		columns = "(id bigint, shuffled bigint, device int, label text, reading bigint, final bigint)"
		isRight = "shuffled = id * STRIDE_ % ROWS_ and label = 'key-' || shuffled"
		timed   = "timestamp '2024-01-01' + id / DEVICES_ * interval '1 s' as ts"
	)
	line := func(line []byte, row int) []byte {
		field := func(value int) { line = append(strconv.AppendInt(line, int64(value), 10), ',') }
		field(row)
		field(row * stride % rows)
		field(row % devices)
		line = append(line, "key-"...)
		field(row * stride % rows)
		if row/devices%5 == 0 {
			line = append(line, ',')
		} else {
			field(row)
		}
		if row == rows-1 {
			line = append(line, '1')
		}
		return line
	}
	query := func(name, check string) memoryStep { return memoryStep{name: name, rows: rows, check: fill(check)} }
	load := func(name, create string) memoryStep {
		step := query(name, "select count(*) from other where "+isRight+"; drop table other")
		step.create, step.table, step.load = "create table other "+create, "other", line
		return step
	}
	first := query("COPY", "select count(*) from big where "+isRight)
	first.create, first.table, first.load = "create table big "+columns, "big", line
	return []memoryStep{
		first,
		query("ORDER BY a shuffled key",
			"select count(*) from (select *, row_number() over () as place from (select id, shuffled, label from big order by shuffled) s) n where place = shuffled + 1 and "+isRight),
		query("GROUP BY a unique text",
			"select count(*) from (select label, count(*) as n, min(id) as id, max(shuffled) as shuffled from big group by label) g where n = 1 and "+isRight),
		query("count(DISTINCT) of that text", "select count(distinct label) from big"),
		query("Self-join on a shuffled key",
			"select count(*) from (select a.id, b.id as shuffled, a.label from big a join big b on a.shuffled = b.id) j where "+isRight),
		query("Running sum over one partition",
			"select count(*) from (select shuffled, sum(shuffled) over (order by shuffled) as total from big) w where total = shuffled * (shuffled + 1) / 2"),
		query("ntile and a total over one partition",
			`select count(*) from (select id, ntile(2) over (order by id) as half, max(id) over () as highest from big) w
			where highest = ROWS_ - 1 and half = 1 + id / ((ROWS_ + 1) / 2)`),
		query("FILL NEXT by device",
			"select count(*) from (select id, device, "+timed+`, reading from big fill method next fill_group device) f
			where reading is not distinct from case when id / DEVICES_ % 5 > 0 then id when id + DEVICES_ < ROWS_ then id + DEVICES_ end`),
		query("FILL NEXT over one run of NULLs",
			"select count(*) from (select id, shuffled, label, final from big fill method next) f where final = 1 and "+
				isRight),
		query("Median and string_agg of many groups", `select sum(cardinality(string_to_array(labels, ','))) from
			(select id / 10 as ten, percentile_disc(0.5) within group (order by id) as middle, count(*) as n, string_agg(label, ',' order by shuffled) as labels from big group by 1) g
			where middle = ten * 10 + (n - 1) / 2`),
		query("CREATE TABLE AS",
			"create table other as table big; select count(*) from other where "+isRight+"; drop table other"),
		load("COPY with a primary key", strings.Replace(columns, "shuffled bigint", "shuffled bigint primary key", 1)),
		load("COPY to an upsert table", columns+" unique key (label)"),
		load(fmt.Sprintf("COPY to %d partitions", devices), columns+" auto partition by list (device) ()"),
		wideLoad(rows / wideShare),
		longLoad(rows / longShare),
		query("UPDATE of every row",
			"update big set reading = -id, label = 'key-' || shuffled; select count(*) from big where reading = -id and "+isRight),
		query("DELETE of every other row",
			"delete from big where id % 2 = 1; select ROWS_ / 2 + sum(1 - id % 2 * 2) from big"),
	}
}

func wideLoad(rows int) memoryStep {
	var columns []string
	for i := range wideColumns {
		columns = append(columns, fmt.Sprintf("c%d bigint", i))
	}
	return memoryStep{
		name: fmt.Sprintf("COPY of %d columns", wideColumns), rows: rows, table: "other",
		create: "create table other (" + strings.Join(columns, ", ") + ")",
		load: func(line []byte, row int) []byte {
			for i := range wideColumns {
				line = append(strconv.AppendInt(line, int64(row+i), 10), ',')
			}
			return line[:len(line)-1]
		},
		check: fmt.Sprintf("select count(*) from other where c%d = c0 + %[1]d; drop table other", wideColumns-1),
	}
}

func longLoad(rows int) memoryStep {
	padding := strings.Repeat("x", longBytes)
	return memoryStep{
		name: fmt.Sprintf("COPY of %d-byte strings", longBytes), rows: rows,
		table: "other", create: "create table other (id int, body text)",
		load: func(line []byte, row int) []byte { return fmt.Appendf(line, "%d,%[1]d%s", row, padding) },
		check: fmt.Sprintf("select count(*) from other where body = id || repeat('x', %d); drop table other",
			longBytes),
	}
}
