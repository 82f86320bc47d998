package conformance

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/tools/sqldiff"
	"qserver/internal/types"
)

// An entry of the registry is compared with PostgreSQL's by value, unless it is listed here.
// A volatile one must be listed, since calling it with any arguments could do harm.
var (
	// ownValues give what differs between any two servers. Their types, errors and NULLs are
	// compared, as are those of every stable function without arguments.
	ownValues = strings.Fields("random random_normal setseed array_sample array_shuffle gen_random_uuid clock_timestamp timeofday " +
		"unicode_version pg_column_size")
	// onlyInCases have effects, or are not in PostgreSQL's catalog. A case file must call each.
	onlyInCases = append(strings.Fields("pg_sleep pg_sleep_for pg_sleep_until set_config nextval currval lastval setval pg_sequence_last_value "+
		"pg_advisory_lock pg_advisory_lock_shared pg_advisory_unlock pg_advisory_unlock_all pg_advisory_unlock_shared pg_advisory_xact_lock "+
		"pg_advisory_xact_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared pg_try_advisory_xact_lock pg_try_advisory_xact_lock_shared "+
		"current_query pg_notify pg_notification_queue_usage ts_stat ts_rewrite"), notInCatalog...)
)

// TestGeneratedArguments calls each entry of the registry, and each type's text format.
func TestGeneratedArguments(t *testing.T) {
	calls, seed := setting(t, "QSERVER_RANDOM_CALLS", 8), setting(t, "QSERVER_RANDOM_SEED", 1)
	withServers(t, func(pair sqldiff.Pair) {
		for _, definition := range sampleObjects {
			if _, err := compareAnswers(pair, sqldiff.Statement{SQL: definition}); err != nil {
				t.Error(err)
			}
		}
		for _, f := range append(registered(), textCasts()...) {
			if slices.Contains(onlyInCases, f.Name) {
				continue
			}
			if f.Volatility == function.Volatile && !slices.Contains(ownValues, f.Name) {
				t.Errorf("%s is volatile, so it belongs in ownValues or onlyInCases", f.Name)
				continue
			}
			// Each entry has a stream of its own, so adding one changes no other's arguments.
			var key [32]byte
			copy(key[:], fmt.Sprint(seed, f.Name, f.Args))
			if err := compareCalls(pair, f, rand.New(rand.NewChaCha8(key)), calls); err != nil {
				t.Error(err)
			}
		}
	})
}

// textCasts returns the casts to and from text that need no entry.
func textCasts() (casts []*function.Function) {
	for _, t := range types.Builtins() {
		if typeSamplers[t.Name] != nil && t.Category != types.CategoryString {
			casts = append(casts, function.ViaText(types.Text, t), function.ViaText(t, types.Text))
		}
	}
	return casts
}

func TestCaseFilesCallTheRest(t *testing.T) {
	var all []byte
	files := os.DirFS("testdata")
	names, err := fs.Glob(files, "*/*.sql")
	for _, name := range names {
		var text []byte
		if text, err = fs.ReadFile(files, name); err != nil {
			break
		}
		all = append(all, text...)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Concat(onlyInCases, extensionsOnlyInCases) {
		if !regexp.MustCompile(`(?i)\b` + name + `\(`).Match(all) {
			t.Errorf("no case file calls %s", name)
		}
	}
}

// compareCalls tries rows of arguments one by one, and then those that did not fail as one batch.
func compareCalls(pair sqldiff.Pair, f *function.Function, r *rand.Rand, calls int) error {
	var batch [][]string
	for range calls {
		row, err := sampleArguments(r, f)
		if err != nil {
			return err
		}
		failed, err := compareAnswers(pair, sqldiff.Statement{SQL: "select " + callOf(f, row, "")})
		if err != nil {
			return err
		}
		if !failed {
			batch = append(batch, row)
		}
	}
	if len(batch) == 0 {
		return nil
	}
	_, err := compareAnswers(pair, sqldiff.Statement{
		SQL: batchQuery(f, batch),
		// An aggregate that refuses NULLs may meet another group's fault first.
		Leeway: sqldiff.Leeway{EvaluationOrder: f.Kind == function.Aggregate && f.SeesNulls},
	})
	return err
}

// batchQuery calls f on rows of arguments, and on a NULL in each place.
func batchQuery(f *function.Function, batch [][]string) string {
	var rows, args []string
	columns := []string{"n"}
	for i := range f.Args {
		withNull := slices.Clone(batch[0])
		withNull[i] = "null"
		batch, columns = append(batch, withNull), append(columns, fmt.Sprint("a", i))
		if args = append(args, columns[i+1]); f.IsOrderedSet && i < f.DirectArgs || f.DirectArgs < 0 {
			args[i] = batch[0][i]
		}
	}
	for i, row := range batch {
		rows = append(rows, "("+strings.Join(append([]string{fmt.Sprint(i)}, row...), ", ")+")")
	}
	query := "select n, %s from (values %s) v(%s)"
	if f.Kind == function.Aggregate {
		query = "select n %% 3, %s from (values %s) v(%s) group by 1"
	}
	return fmt.Sprintf(query, callOf(f, args, columns[len(columns)-1]), strings.Join(rows, ", "), strings.Join(columns, ", "))
}

// callOf writes a call. lastColumn is empty where the call has no rows to read.
func callOf(f *function.Function, args []string, lastColumn string) string {
	last := len(args) - 1
	call := `"` + f.Name + `"(` + strings.Join(args, ", ") + ")"
	switch {
	case f.Kind == function.Operator:
		return strings.Join(args[:last], "") + " " + f.Name + " " + args[last]
	case f.Kind == function.Conversion && f.Args[0].Category == types.CategoryNumeric && strings.HasPrefix(f.Result.Name, "reg"):
		// A number may be the OID of something that only PostgreSQL has.
		return args[0] + `::"` + f.Result.Name + `"::oid`
	case f.Kind == function.Conversion:
		return args[0] + `::"` + f.Result.Name + `"`
	case f.Extension != "" && strings.HasSuffix(f.Name, "_cmp"):
		// Only the sign means anything.
		return "sign(" + call + ")"
	case f.Kind == function.Window && lastColumn == "":
		return call + " over ()"
	case f.Kind == function.Window && last < 0:
		// Rows tie in pairs, and are sorted already.
		return call + " over (order by n / 2)"
	case f.Kind == function.Window:
		return call + " over (partition by n % 2 order by n)"
	case f.DirectArgs < 0 && lastColumn != "":
		return call + " within group (order by " + lastColumn + ")"
	case f.DirectArgs < 0:
		return call + " within group (order by " + args[last] + ")"
	case f.IsOrderedSet:
		return f.Name + "(" + strings.Join(args[:last], ", ") + ") within group (order by " + args[last] + ")"
	case f.Kind == function.Aggregate && last < 0:
		return f.Name + "(*)"
	case slices.Contains(ownValues, f.Name), last < 0 && f.Volatility == function.Stable:
		return call + " is null"
	}
	return call
}

// compareAnswers reports whether a query failed on both servers, or gives an error if they differ.
func compareAnswers(pair sqldiff.Pair, statement sqldiff.Statement) (failed bool, err error) {
	want, err := pair.Oracle.Run(interruptible, statement)
	if err != nil {
		return false, err
	}
	got, err := pair.Subject.Run(interruptible, statement)
	if difference := sqldiff.Compare(statement, want, got); err == nil && difference != nil {
		err = fmt.Errorf("%s\n%s", statement.SQL, difference)
	}
	return want.Error != nil, err
}
