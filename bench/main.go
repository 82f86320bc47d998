// Command bench times qserver beside DuckDB and PostgreSQL in one run, compares
// their answers, and prints a Markdown table.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

type options struct {
	suite       string
	queries     []int
	peers       []string
	runs        int
	scale       int
	seconds     int
	rows        int
	readings    int
	memoryLimit string
	chart       string
	data        string
	duckdbBin   string
	postgresBin string
}

func main() {
	var o options
	command := &cobra.Command{
		Use:          "bench",
		Short:        "Time qserver beside DuckDB and PostgreSQL",
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(command *cobra.Command, _ []string) error { return run(command.Context(), o) },
	}
	flags := command.Flags()
	flags.StringVar(&o.suite, "suite", "tpch", "one of "+suiteNames())
	flags.IntSliceVar(&o.queries, "queries", nil, "query numbers (default all)")
	flags.StringSliceVar(&o.peers, "peers", []string{"duckdb", "postgres"}, "what to measure beside qserver")
	flags.IntVar(&o.runs, "runs", 5, "timed runs of each query")
	flags.IntVar(&o.scale, "scale", 1, "scale factor of the generated data")
	flags.IntVar(&o.seconds, "seconds", 5, "length of each run of pgbench")
	flags.IntVar(&o.rows, "rows", 30_000_000, "rows of the memory suite")
	flags.IntVar(&o.readings, "readings", 10_000_000, "readings of the fleet, history, asof and rollup suites")
	flags.StringVar(&o.memoryLimit, "memory-limit", "256MB", "qserver's limit in the memory and wide suites")
	flags.StringVar(&o.chart, "chart", "", "SVG file to draw each query's ratio to DuckDB in")
	flags.StringVar(&o.data, "data", "", "folder of CSV files to use instead of generating them")
	flags.StringVar(&o.duckdbBin, "duckdb-bin", os.Getenv("QSERVER_DUCKDB_BIN"),
		"folder that holds duckdb (default: install it)")
	flags.StringVar(&o.postgresBin, "postgres-bin", os.Getenv("QSERVER_POSTGRES_BIN"),
		"folder that holds postgres and psql (default: install them)")

	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if o.runs < 1 || o.scale < 1 || o.seconds < 1 {
		return errors.New("--runs, --scale and --seconds must be at least 1")
	}
	if o.chart != "" && (workloads[o.suite] == nil || !slices.Contains(o.peers, "duckdb")) {
		return errors.New("--chart needs the suite tpch or timeseries, and duckdb among the peers")
	}
	if suites[o.suite] == nil {
		return fmt.Errorf("unknown suite %q: choose from %s", o.suite, suiteNames())
	}
	return suites[o.suite](ctx, o)
}

var suites = map[string]func(context.Context, options) error{
	"tpch": compare, "timeseries": compare, "asof": compare, "fleet": fleet, "history": history,
	"bytes": bytesOnDisk, "pgbench": shortStatements, "memory": withinMemory, "wide": wideValues,
	"growth": withManyObjects,
	"year":   simulatedYear,
	"rollup": rollups,
}

func suiteNames() string { return strings.Join(slices.Sorted(maps.Keys(suites)), ", ") }

// compare times the queries of a workload on qserver and its peers.
func compare(ctx context.Context, o options) error {
	work, err := workloads[o.suite](ctx, o)
	if err != nil {
		return err
	}
	return withSystems(ctx, o, work, func(systems []system) error {
		loaded, err := loadAll(ctx, systems)
		if err != nil {
			return err
		}
		results := method{runs: o.runs}.measure(ctx, work.title, systems, work.queries)
		results.load = loaded
		fmt.Println(results)
		if err := errors.Join(append(results.problems, ctx.Err())...); err != nil {
			return err
		}
		if err := printFootprint(ctx, work.title, systems); err != nil || o.chart == "" {
			return err
		}
		return os.WriteFile(o.chart, []byte(results.chart(duckDBName)), 0o644)
	})
}

// withSystems runs qserver and its peers, in that order, for the length of some work.
func withSystems(ctx context.Context, o options, work workload, use func([]system) error) (err error) {
	starters := []starter{starterOf(startQserver)}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(o.peers))) {
		if peers[name] == nil {
			return fmt.Errorf("unknown peer %q: choose from duckdb and postgres", name)
		}
		starters = append(starters, peers[name])
	}
	var systems []system
	for _, start := range starters {
		started, startErr := start(ctx, o, work)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, started.stop()) }()
		systems = append(systems, started)
	}
	return use(systems)
}
