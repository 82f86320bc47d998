package conformance

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"qserver/internal/tools/sqldiff"
)

// userDatabase is a PostgreSQL database with things in it that qserver diff must leave alone.
type userDatabase struct {
	*client
	binary, dsn string
}

const userObjects = `create table t (k serial, v text); insert into t (v) values ('mine');
	create schema app; create sequence app.counter`

const userState = `select (select array_agg(nspname order by nspname) from pg_namespace where nspname !~ '^pg_'),
	(select array_agg(oid order by oid) from pg_class where oid > 16383), (select array_agg(t) from t),
	(select array_agg(last_value order by sequencename) from pg_sequences)`

func withUserDatabase(t *testing.T, use func(userDatabase)) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	owner, err := open(interruptible, oracle, Configuration{Mode: sqldiff.Simple})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { must(t, owner.close()) }()
	before, err := sqldiff.Execute(interruptible, owner, userObjects+"; "+userState)
	must(t, err)
	address := owner.database.address()
	use(userDatabase{client: owner, binary: qserver(t).Binary, dsn: fmt.Sprintf("host=%s port=%d user=%s password='%s' dbname=%s",
		address.Host, address.Port, address.User, address.Password, address.Database)})
	after, err := sqldiff.Execute(interruptible, owner, userState)
	must(t, err)
	if difference := sqldiff.Compare(sqldiff.Statement{}, before, after); difference != nil {
		t.Errorf("the database has changed:\n%s", difference)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d userDatabase) diff(script string, arguments ...string) *exec.Cmd {
	command := exec.Command(d.binary, append([]string{"diff", "--against", d.dsn}, arguments...)...)
	command.Stdin = strings.NewReader(script)
	return command
}

func expectExit(t *testing.T, command *exec.Cmd, status int, phrase string) string {
	t.Helper()
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !strings.Contains(string(output), phrase) {
		t.Errorf("want status %d and %q, got %s:\n%s", status, phrase, command.ProcessState, output)
	}
	return string(output)
}

func TestDiffImitatesTransactions(t *testing.T) {
	withUserDatabase(t, func(d userDatabase) {
		expectExit(t, d.diff("", "diffdata/transactions.sql", "diffdata/schemas.sql"), 0, "different: 0, the same error on both: 9, not compared: 2")
	})
}

func TestDiffShowsDifferences(t *testing.T) {
	withUserDatabase(t, func(d userDatabase) {
		expectExit(t, d.diff("select 1;\nselect version() like '%qserver%';", "-"), 1,
			"-:2: select version() like '%qserver%'\n  different rows\n    PostgreSQL: f\n    qserver:    t\n")
		expectExit(t, d.diff("", "--random", "500", "--seed", "3"), 0, "500 queries, no difference")
	})
}

func TestDiffRefusesWhatItCannotUndo(t *testing.T) {
	withUserDatabase(t, func(d userDatabase) {
		for _, sql := range []string{
			"prepare transaction 'x'", "create database other", "do $$ begin end $$", "copy t to 'out.csv'",
			`select pg_catalog."pg_stat_reset" /* */ ()`, "create function f() returns void language sql as 'select pg_stat_reset()'",
		} {
			expectExit(t, d.diff("create table u ();\n"+sql, "-"), 2, "-:2: refused")
		}
		expectExit(t, d.diff(`select 1 \gexec`, "-"), 2, `\gexec is a command of psql`)
		// Here the server sees a COMMIT where the script's reader sees a string.
		expectExit(t, d.diff(`create table u (); set standard_conforming_strings = off; select '\''; commit; --'`, "-"), 1, "42601")
	})
}

func TestDiffKeepsThePasswordToItself(t *testing.T) {
	withUserDatabase(t, func(d userDatabase) {
		for _, arguments := range [][]string{
			{"--against", d.dsn + " password=hunter2 dbname=missing", "-"},
			{"--against", "postgres://me:hunter2@127.0.0.1:port/db", "-"},
			{"--against", "postgres://127.0.0.1:1/hunter2@127.0.0.1/db", "-"},
			{"password=hunter2"},
		} {
			if output := expectExit(t, d.diff("", arguments...), 2, "qserver: "); strings.Contains(output, "hunter2") {
				t.Errorf("the password is in:\n%s", output)
			}
		}
	})
}

func TestDiffLeavesNothingWhenStopped(t *testing.T) {
	withUserDatabase(t, func(d userDatabase) {
		for signal, status := range map[os.Signal]int{os.Interrupt: 2, os.Kill: -1} {
			command := d.diff("begin; create table public.u (); commit; vacuum;\n"+strings.Repeat("select pg_sleep(0.1);", 600), "-")
			output, err := command.StdoutPipe()
			must(t, errors.Join(err, command.Start()))
			_, err = bufio.NewReader(output).ReadString('\n') // the note about VACUUM
			must(t, errors.Join(err, command.Process.Signal(signal)))
			if err := command.Wait(); command.ProcessState.ExitCode() != status {
				t.Errorf("after %s: %v", signal, err)
			}
		}
	})
}
