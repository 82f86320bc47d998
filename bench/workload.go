package main

import (
	"cmp"
	"context"
	_ "embed" // for the SQL of TPC-H
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"qserver/internal/tools/launch"
)

// workload is a set of tables and queries, ready to run.
type workload struct {
	title  string
	schema string
	// data is the folder with TABLE.csv for each table of the schema.
	data string
	// indexes is what PostgreSQL runs after loading, so that it is at its best.
	indexes string
	// ownIndexes is what qserver runs after loading.
	ownIndexes string
	queries    []query
}

type query struct {
	name, sql string
	// twins has the same query for each system that needs other words.
	twins map[string]string
}

func (q query) wordsFor(system string) string { return cmp.Or(q.twins[system], q.sql) }

// reword gives a system its own words for the queries that the text names.
func (w workload) reword(system, text string) {
	for _, match := range queryBlock.FindAllStringSubmatch(text, -1) {
		if i := slices.IndexFunc(w.queries, func(q query) bool { return q.name == match[1] }); i >= 0 {
			w.queries[i].twins[system] = match[2]
		}
	}
}

var workloads = map[string]func(context.Context, options) (workload, error){
	"tpch": tpch, "timeseries": timeSeries, "asof": asOfJoins,
}

var tableName = regexp.MustCompile(`create table (\w+)`)

func (w workload) tables() []string {
	var names []string
	for _, match := range tableName.FindAllStringSubmatch(w.schema, -1) {
		names = append(names, match[1])
	}
	return names
}

var queryBlock = regexp.MustCompile(`(?m)^-- (\w+)\n([^;]*;)`)

// chooseQueries reads queries that each follow a comment with their name, and
// keeps those with the given numbers, or all.
func chooseQueries(text string, numbers []int) ([]query, error) {
	var all []query
	for _, match := range queryBlock.FindAllStringSubmatch(text, -1) {
		all = append(all, query{name: match[1], sql: match[2], twins: map[string]string{}})
	}
	return chosen(all, numbers)
}

// chosen returns the elements with the given numbers, or all.
func chosen[T any](all []T, numbers []int) (some []T, _ error) {
	if len(numbers) == 0 {
		return all, nil
	}
	for _, number := range numbers {
		if number < 1 || number > len(all) {
			return nil, fmt.Errorf("there is no query %d: choose from 1 to %d", number, len(all))
		}
		some = append(some, all[number-1])
	}
	return some, nil
}

var (
	//go:embed tpch/schema.sql
	tpchSchema string
	//go:embed tpch/postgres-indexes.sql
	tpchIndexes string
	//go:embed tpch/queries.sql
	tpchQueries string
)

func tpch(ctx context.Context, o options) (w workload, err error) {
	w = workload{title: "TPC-H", schema: tpchSchema, indexes: tpchIndexes, data: o.data}
	if w.queries, err = chooseQueries(tpchQueries, o.queries); err != nil || w.data != "" {
		return w, err
	}
	w.title += fmt.Sprint(" at scale factor ", o.scale)
	scale := strconv.Itoa(o.scale)
	w.data, err = cachedData(ctx, "tpch-"+scale, func(root, folder string) error {
		// The generator is a module of its own, so that qserver does not depend on what it needs.
		generator := exec.CommandContext(ctx, "go", "run", "-C",
			filepath.Join(root, "bench", "tpch", "gen"), ".", folder, scale)
		generator.Stdout, generator.Stderr = os.Stderr, os.Stderr
		return generator.Run()
	})
	return w, err
}

// cachedData returns the folder of a generated data set, which it keeps between runs.
func cachedData(ctx context.Context, name string, generate func(root, folder string) error) (string, error) {
	root, err := launch.ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(root, ".cache", name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	log.Println("generating", folder)
	unfinished := folder + ".partial"
	if err := os.MkdirAll(unfinished, 0o755); err != nil {
		return "", err
	}
	if err := generate(root, unfinished); err != nil {
		return "", fmt.Errorf("generating %s: %w", name, err)
	}
	return folder, os.Rename(unfinished, folder)
}
