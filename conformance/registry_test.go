package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/sqldiff"
	"qserver/internal/types"
)

// notInCatalog are the functions that PostgreSQL lacks, or has only as syntax.
var notInCatalog = strings.Fields("greatest least first last time_bucket date_bin_gapfill json_tuple")

func registered() []*function.Function {
	all := builtin.Registry().All()
	for _, cast := range builtin.Registry().Casts() {
		all = append(all, cast.Function)
	}
	for _, t := range []*types.Type{types.Bool, types.Int2, types.Int4, types.Int8, types.Numeric, types.Float8, types.Bytea} {
		all = append(all, function.ViaText(types.Text, t))
	}
	return slices.DeleteFunc(all, func(f *function.Function) bool { return slices.Contains(notInCatalog, f.Name) })
}

// catalogSignatures lists PostgreSQL's functions and operators as signatureOf describes qserver's.
const catalogSignatures = `
	select name || '(' || array_to_string(args, ' ') || ') ' || result,
	       case when prokind in ('a', 'w') then '' else provolatile::text || proisstrict::int end
	from (select proname, proargtypes::oid[], prorettype, oid from pg_proc union all
	      select oprname, array_remove(array[oprleft, oprright], 0), oprresult, oprcode from pg_operator) f(name, args, result, oid)
	join pg_proc using (oid)`

func signatureOf(f *function.Function) (signature, traits string) {
	var args []string
	for i, t := range f.Args {
		if f.IsVariadic && i == len(f.Args)-1 && !t.IsPolymorphic() {
			t = types.ArrayOf(t)
		}
		args = append(args, fmt.Sprint(t.OID))
	}
	if f.Kind != function.Aggregate && f.Kind != function.Window {
		traits = fmt.Sprintf("%c%d", "isv"[f.Volatility], function.Bit(!f.SeesNulls))
	}
	return fmt.Sprintf("%s(%s) %d", f.Name, strings.Join(args, " "), f.Result.OID), traits
}

// TestSignatures holds the registry to PostgreSQL's catalog, on which overload resolution and constant folding depend.
func TestSignatures(t *testing.T) {
	withServers(t, func(pair sqldiff.Pair) {
		catalog, err := sqldiff.Execute(interruptible, pair.Oracle, catalogSignatures)
		if err != nil {
			t.Fatal(err)
		}
		known := map[string]string{}
		for _, row := range catalog.Rows {
			known[row[0].Text] = row[1].Text
		}
		for _, f := range registered() {
			signature, traits := signatureOf(f)
			// A comparison has no traits of its own: they are those of the cast that it needs.
			if want, found := known[signature]; f.Kind != function.Conversion && (!found || (want != traits && f.Comparison == 0)) {
				t.Errorf("%s%v has volatility and strictness %q; PostgreSQL's has %q (found: %v)", f.Name, f.Args, traits, want, found)
			}
		}
	})
}

func withServers(t *testing.T, use func(sqldiff.Pair)) {
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	if err := WithPair(interruptible, oracle, qserver(t), Configuration{Mode: sqldiff.Simple}, func(pair sqldiff.Pair) error {
		use(pair)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

// TestGeneratedArguments calls each entry of the registry whose argument types have samplers.
func TestGeneratedArguments(t *testing.T) {
	calls, seed := setting(t, "QSERVER_RANDOM_CALLS", 8), setting(t, "QSERVER_RANDOM_SEED", 1)
	withServers(t, func(pair sqldiff.Pair) {
		for _, f := range registered() {
			if f.Volatility == function.Volatile || isUnbounded(f) || f.Kind == function.Window || f.IsOrderedSet || len(f.Args) == 0 {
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

// isUnbounded reports whether sampled arguments could make a series without end.
func isUnbounded(f *function.Function) bool {
	return f.Name == "generate_series" && f.Result.Category == types.CategoryDateTime
}

// compareCalls tries rows of arguments one by one, and then those that did not fail as one batch with some NULLs.
func compareCalls(pair sqldiff.Pair, f *function.Function, r *rand.Rand, calls int) error {
	var batch [][]string
	for range calls {
		row, ok := sampleArguments(r, f)
		if !ok {
			return nil
		}
		failed, err := compareAnswers(pair, sqldiff.Statement{SQL: "select " + callOf(f, row)})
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
	var rows, columns []string
	for i := range f.Args {
		withNull := slices.Clone(batch[0])
		withNull[i] = "null"
		batch, columns = append(batch, withNull), append(columns, fmt.Sprint("a", i))
	}
	for i, row := range batch {
		rows = append(rows, fmt.Sprintf("(%d, %s)", i, strings.Join(row, ", ")))
	}
	query := "select n, %s from (values %s) v(n, %s)"
	if f.Kind == function.Aggregate {
		query = "select n %% 3, %s from (values %s) v(n, %s) group by 1"
	}
	_, err := compareAnswers(pair, sqldiff.Statement{
		SQL: fmt.Sprintf(query, callOf(f, columns), strings.Join(rows, ", "), strings.Join(columns, ", ")),
		// An aggregate that refuses NULLs may meet another group's fault first.
		Leeway: sqldiff.Leeway{EvaluationOrder: f.Kind == function.Aggregate && f.SeesNulls},
	})
	return err
}

func callOf(f *function.Function, args []string) string {
	last := len(args) - 1
	switch f.Kind {
	case function.Operator:
		return strings.Join(args[:last], "") + " " + f.Name + " " + args[last]
	case function.Conversion:
		return args[0] + `::"` + f.Result.Name + `"`
	}
	return `"` + f.Name + `"(` + strings.Join(args, ", ") + ")"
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
