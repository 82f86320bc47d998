package conformance

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"testing"

	"qserver/internal/tools/sqldiff"
	"qserver/internal/tools/sqldiff/generate"
)

func TestRandomQueries(t *testing.T) {
	families := generate.Families
	if name := os.Getenv("QSERVER_RANDOM_FAMILY"); name != "" {
		index := slices.IndexFunc(families, func(family generate.Family) bool { return family.Name == name })
		if index < 0 {
			t.Fatalf("there is no family %q", name)
		}
		families = families[index : index+1]
	}
	search(t, setting(t, "QSERVER_RANDOM_QUERIES", 2000), false, families...)
}

func TestRandomJoins(t *testing.T) {
	search(t, setting(t, "QSERVER_RANDOM_JOINS", 3000), false, generate.Joins)
}

func TestRandomHistories(t *testing.T) {
	search(t, setting(t, "QSERVER_RANDOM_WRITES", 1500), false, generate.Histories)
}

func TestRandomWithIndexes(t *testing.T) {
	count := setting(t, "QSERVER_RANDOM_INDEXED", 1000)
	t.Run("queries", func(t *testing.T) { search(t, count, true, generate.Families...) })
	t.Run("histories", func(t *testing.T) { search(t, count/2, true, generate.Histories) })
}

func TestRandomQueriesInEnglish(t *testing.T) {
	t.Setenv("QSERVER_RANDOM_LOCALE", libcEnglish)
	search(t, setting(t, "QSERVER_RANDOM_ENGLISH", 500), true, generate.Families...)
}

// search runs the queries on a pair of servers for each core.
func search(t *testing.T, queries int, indexed bool, families ...generate.Family) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	const mostPairs = 8
	search := generate.Search{Families: families, Seed: uint64(setting(t, "QSERVER_RANDOM_SEED", 1)), Queries: queries}
	configuration := Configuration{Mode: cmp.Or(sqldiff.Mode(os.Getenv("QSERVER_RANDOM_MODE")), sqldiff.Simple), Settings: os.Getenv("QSERVER_RANDOM_SETTINGS")}
	configuration.Indexed, configuration.Locale = indexed, os.Getenv("QSERVER_RANDOM_LOCALE")
	var report generate.Report
	var runWith func(runners ...generate.Runner) error
	runWith = func(runners ...generate.Runner) (err error) {
		if len(runners) == min(runtime.GOMAXPROCS(0), mostPairs) {
			report, err = search.Run(interruptible, runners...)
			return err
		}
		return WithPair(interruptible, oracle, qserver(t), configuration, func(pair sqldiff.Pair) error {
			return runWith(append(runners, pair)...)
		})
	}
	err := runWith()
	t.Log(report)
	if err != nil || report.Difference != nil {
		t.Fatalf("failed with seed %d: %v", search.Seed, err)
	}
	if report.WithRows < report.Queries/15 || report.Errors > report.Queries/2 {
		t.Error("too few queries succeeded for the run to show much")
	}
}
