package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

// configurations are the ways in which every case file is run on qserver.
var configurations = []Configuration{
	{Mode: sqldiff.Simple},
	{Mode: sqldiff.Extended},
	{Mode: sqldiff.Binary},
	{Mode: sqldiff.Simple, Settings: "qserver.disabled_rules=all"},
	{Mode: sqldiff.Simple, Settings: "qserver.batch_rows=1"},
	{Mode: sqldiff.Simple, Settings: "qserver.batch_rows=3"},
	{Mode: sqldiff.Simple, Settings: "qserver.workers=1"},
	{Mode: sqldiff.Simple, Settings: "qserver.work_memory=1 qserver.batch_rows=3"},
	{Mode: sqldiff.Simple, Indexed: true},
}

var (
	// interruptible ends on an interrupt, so that scratch databases are still dropped.
	interruptible context.Context

	postgres    *launch.Postgres
	postgresErr error
	findOracle  = sync.OnceFunc(func() { postgres, postgresErr = launch.FindOracle(interruptible) })

	buildQserver = sync.OnceValues(func() (string, error) {
		// go test reuses a result until something that the test looked at changes.
		visit := func(_ string, _ fs.DirEntry, err error) error { return err }
		if err := errors.Join(filepath.WalkDir("../cmd", visit), filepath.WalkDir("../internal", visit)); err != nil {
			return "", err
		}
		return launch.BuildQserver(interruptible)
	})
)

func TestMain(m *testing.M) {
	var release context.CancelFunc
	interruptible, release = signal.NotifyContext(context.Background(), os.Interrupt)
	code := m.Run()
	release()
	if postgres != nil {
		fmt.Println("compared with the PostgreSQL of", postgres.Origin)
		if err := postgres.Stop(); err != nil {
			fmt.Println(err)
			code = 1
		}
	} else if errors.Is(postgresErr, launch.ErrNoOracle) {
		fmt.Printf("only the recorded answers were checked, because %v\n", postgresErr)
	}
	os.Exit(code)
}

// liveOracle reports false where there is no PostgreSQL and that is allowed.
func liveOracle(t *testing.T) (Oracle, bool) {
	t.Helper()
	if findOracle(); postgresErr == nil {
		return Oracle{Config: postgres.Config}, true
	}
	if !errors.Is(postgresErr, launch.ErrNoOracle) || os.Getenv("CI") == "true" {
		t.Fatal(postgresErr)
	}
	return Oracle{}, false
}

func qserver(t *testing.T) Qserver {
	t.Helper()
	binary, err := buildQserver()
	if err != nil {
		t.Fatal(err)
	}
	return Qserver{Binary: binary}
}

func TestCases(t *testing.T) { checkFiles(t, qserver(t), configurations) }

// TestRecordedAnswers also tests the binary decoders, against PostgreSQL's encoders.
func TestRecordedAnswers(t *testing.T) {
	if oracle, ok := liveOracle(t); ok {
		checkFiles(t, oracle, []Configuration{{Mode: sqldiff.Simple}, {Mode: sqldiff.Binary}})
	}
}

func checkFiles(t *testing.T, target Target, configurations []Configuration) {
	paths, err := FindFiles("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(path, "testdata/"), ".sql"), func(t *testing.T) {
			t.Parallel()
			file, err := ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, configuration := range configurations {
				failures, err := file.Check(interruptible, target, configuration)
				for _, failure := range failures {
					t.Error(failure)
				}
				if err != nil {
					t.Error(err)
				}
				if t.Failed() {
					t.Fatalf("in configuration %q", configuration)
				}
			}
		})
	}
}

func setting(t *testing.T, name string, fallback int) int {
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}
