package pgimport

import (
	"bufio"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	timescaleSchema = regexp.MustCompile(`^(_timescaledb_[a-z]+|timescaledb_(information|experimental))$`)
	chunkName       = regexp.MustCompile(`^_hyper_\d+_\d+_chunk$`)
	// compressedName has the ID of the hypertable that holds compressed rows for another.
	compressedName = regexp.MustCompile(`^compress_hyper_(\d+)_\d+_chunk$`)
)

func (t *table) isChunk() bool {
	return t.into != nil && (timescaleSchema.MatchString(t.name.schema) || chunkName.MatchString(t.name.table))
}

// isMaterialization knows the table behind a continuous aggregate. It may have all that is left of expired rows.
func isMaterialization(n name) bool {
	return timescaleSchema.MatchString(n.schema) && strings.HasPrefix(n.table, "_materialized_hypertable_")
}

// timescale passes over what belongs to TimescaleDB itself, and reads of it only what the report needs.
type timescale struct {
	schemas map[string]bool
	// compressedFor has each hypertable, by the ID of the one that holds its compressed rows.
	compressedFor map[string]name
	compressed    []*compressedChunk
}

// compressedChunk holds rows in batches, in a form that only TimescaleDB reads.
type compressedChunk struct {
	name name
	// rows is 0 if the batches do not say how many they have.
	batches, rows int64
}

func (t *timescale) ownsSchema(schema string) bool {
	if !strings.Contains(schema, "timescaledb_") || !timescaleSchema.MatchString(schema) {
		return false
	}
	if t.schemas == nil {
		t.schemas, t.compressedFor = map[string]bool{}, map[string]name{}
	}
	t.schemas[schema] = true
	return true
}

func (t *timescale) ownsTable(n name) bool { return !isMaterialization(n) && t.ownsSchema(n.schema) }

// owns reports whether a statement is about one of TimescaleDB's objects, or makes one of its triggers.
func (t *timescale) owns(stmt *statement) bool {
	end := stmt.headEnd()
	if stmt.startsWith("create trigger") {
		end = len(stmt.tokens)
	}
	for i := range end {
		if found, _ := stmt.name(i, stmt.value(i)); t.ownsTable(found) {
			return true
		}
	}
	sequenceSchema, _, _ := strings.Cut(stmt.value(5), ".")
	return stmt.startsWith("select pg_catalog . setval") && t.ownsSchema(sequenceSchema)
}

func (t *timescale) readCopy(from name, columns []string, data io.Reader) error {
	lines := bufio.NewScanner(data)
	lines.Buffer(nil, mostStatementBytes)
	for lines.Scan() {
		t.readRow(from, columns, strings.Split(lines.Text(), "\t"))
	}
	return lines.Err()
}

func (t *timescale) readRow(from name, columns, values []string) {
	value := func(column string) string {
		if at := slices.Index(columns, column); at >= 0 && at < len(values) {
			return values[at]
		}
		return ""
	}
	switch {
	case from == name{"_timescaledb_catalog", "hypertable"}:
		t.compressedFor[value("compressed_hypertable_id")] = name{value("schema_name"), value("table_name")}
	case strings.Contains(from.table, "hyper_") || strings.HasPrefix(from.table, "_compressed_hypertable_"):
		if len(t.compressed) == 0 || t.compressed[len(t.compressed)-1].name != from {
			t.compressed = append(t.compressed, &compressedChunk{name: from})
		}
		chunk := t.compressed[len(t.compressed)-1]
		rows, _ := strconv.ParseInt(value("_ts_meta_count"), 10, 64)
		chunk.batches, chunk.rows = chunk.batches+1, chunk.rows+rows
	}
}

func (t *timescale) report(r *report) {
	if len(t.schemas) > 0 {
		r.omit("TimescaleDB's schemas "+strings.Join(slices.Sorted(maps.Keys(t.schemas)), ", "),
			"they hold its own catalog, with its settings of partitioning, compression, retention and jobs")
	}
	for _, chunk := range t.compressed {
		id := compressedName.FindStringSubmatch(chunk.name.table)
		if id == nil {
			r.lose("%s of %s: its hypertable is not in the dump", counted(chunk.batches, "row"), chunk.name)
			continue
		}
		what := "the rows"
		if chunk.rows > 0 {
			what = counted(chunk.rows, "row")
		}
		if hypertable, isKnown := t.compressedFor[id[1]]; isKnown {
			what += " of " + hypertable.String()
		}
		r.lose("%s in the compressed chunk %s: only TimescaleDB reads those, so import from the live server",
			what, chunk.name)
	}
}
