// Command bench times qserver beside DuckDB and PostgreSQL in one run, compares
// their answers, and prints a Markdown table.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

type options struct {
	suite       string
	queries     []int
	peers       []string
	runs        int
	scale       int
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
	flags.StringVar(&o.suite, "suite", "tpch", "tpch or timeseries")
	flags.IntSliceVar(&o.queries, "queries", nil, "query numbers (default all)")
	flags.StringSliceVar(&o.peers, "peers", []string{"duckdb", "postgres"}, "what to measure beside qserver")
	flags.IntVar(&o.runs, "runs", 5, "timed runs of each query")
	flags.IntVar(&o.scale, "scale", 1, "scale factor of the generated data")
	flags.StringVar(&o.data, "data", "", "folder of CSV files to use instead of generating them")
	flags.StringVar(&o.duckdbBin, "duckdb-bin", os.Getenv("QSERVER_DUCKDB_BIN"), "folder that holds duckdb (default: install it)")
	flags.StringVar(&o.postgresBin, "postgres-bin", os.Getenv("QSERVER_POSTGRES_BIN"), "folder that holds postgres and psql (default: install them)")

	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	if o.runs < 1 || o.scale < 1 {
		return errors.New("--runs and --scale must be at least 1")
	}
	starters := []starter{startQserver}
	for _, name := range o.peers {
		if peers[name] == nil {
			return fmt.Errorf("unknown peer %q: choose from duckdb and postgres", name)
		}
		starters = append(starters, peers[name])
	}
	if suites[o.suite] == nil {
		return fmt.Errorf("unknown suite %q: choose from tpch and timeseries", o.suite)
	}
	work, err := suites[o.suite](ctx, o)
	if err != nil {
		return err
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
	results, err := measure(ctx, systems, work, o.runs)
	if err != nil {
		return err
	}
	fmt.Print(results)
	return errors.Join(results.problems...)
}
