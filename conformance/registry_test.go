package conformance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/tools/sqldiff"
	"qserver/internal/types"
)

// notInCatalog are the functions that PostgreSQL lacks, or has only as syntax.
var notInCatalog = strings.Fields("greatest least first last time_bucket date_bin_gapfill json_tuple " +
	"locf nocb interpolate time_weighted_avg counter_increase counter_rate percentile_agg rollup approx_percentile " +
	"hyperloglog distinct_count approx_count_distinct histogram lttb")

func registered() []*function.Function {
	all := builtin.Registry().All()
	for _, cast := range builtin.Registry().Casts() {
		if cast.Function.Extension == "" {
			all = append(all, cast.Function)
		}
	}
	return all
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
		// A multirange's constructor is strict in its array, but sees a NULL among the elements, and refuses it.
		isStrict := !f.SeesNulls || (f.IsVariadic && f.Result.IsMultirange())
		traits = fmt.Sprintf("%c%d", "isv"[f.Volatility], function.Bit(isStrict))
	}
	return fmt.Sprintf("%s(%s) %d", f.Name, strings.Join(args, " "), f.Result.OID), traits
}

// TestSignatures holds the registry to PostgreSQL's catalog, on which overload resolution and constant folding depend.
func TestSignatures(t *testing.T) {
	withServers(t, func(pair sqldiff.Pair) {
		known := map[string]string{}
		for _, row := range askOracle(t, pair, catalogSignatures) {
			known[row[0].Text] = row[1].Text
		}
		for _, f := range registered() {
			if slices.Contains(notInCatalog, f.Name) {
				continue
			}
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

// catalogCasts lists PostgreSQL's casts between different types.
const catalogCasts = `select castsource || ' ' || casttarget, castcontext from pg_cast where castsource <> casttarget`

// TestCastContexts holds the casts between qserver's types to be just PostgreSQL's, applied as readily.
func TestCastContexts(t *testing.T) {
	withServers(t, func(pair sqldiff.Pair) {
		ours := map[string]string{}
		for _, cast := range builtin.Registry().Casts() {
			if f := cast.Function; f.Extension == "" {
				ours[fmt.Sprint(f.Args[0].OID, f.Result.OID)] = string("iae"[cast.Coercion])
			}
		}
		for _, row := range askOracle(t, pair, catalogCasts) {
			if between := row[0].Text; areBuiltin(between) && ours[between] != row[1].Text {
				t.Errorf("the cast between types %s has context %q; PostgreSQL's has %q", between, ours[between], row[1].Text)
			}
			delete(ours, row[0].Text)
		}
		for between := range ours {
			t.Errorf("PostgreSQL has no cast between types %s", between)
		}
	})
}

// catalogCallables lists the functions that a query can call, and the operators. A cast of one argument is called by its type's name.
const catalogCallables = `
	select proname, array_to_string(proargtypes, ' '), prorettype from pg_proc
	where pronamespace = 'pg_catalog'::regnamespace and 'internal'::regtype <> all(proargtypes)
	  and not (pronargs = 1 and oid in (select castfunc from pg_cast))
	union all
	select oprname, array_to_string(array_remove(array[oprleft, oprright], 0), ' '), oprresult from pg_operator
	where oprcode <> 'ts_match_tt'::regproc`

// TestNothingPassesForMisspelled finds what PostgreSQL has for qserver's types, and qserver would say does not exist.
func TestNothingPassesForMisspelled(t *testing.T) {
	withServers(t, func(pair sqldiff.Pair) {
		ours := map[string]bool{}
		for _, f := range registered() {
			signature, _ := signatureOf(f)
			ours[signature] = true
		}
		for _, row := range askOracle(t, pair, catalogCallables) {
			name, args, result := row[0].Text, row[1].Text, row[2].Text
			if signature := fmt.Sprintf("%s(%s) %s", name, args, result); areBuiltin(args+" "+result) && !ours[signature] && !builtin.Registry().Lacks(name) {
				t.Errorf("%s is neither registered nor listed as absent", signature)
			}
		}
	})
}

// areBuiltin reports whether qserver has each type in a list of OIDs, with its operations.
func areBuiltin(oids string) bool {
	return !slices.ContainsFunc(strings.Fields(oids), func(text string) bool {
		oid, err := strconv.ParseUint(text, 10, 32)
		return err != nil || types.ByOID(types.OID(oid)) == nil || types.ByOID(types.OID(oid)).IsCatalogOnly()
	})
}

func askOracle(t *testing.T, pair sqldiff.Pair, query string) []sqldiff.Row {
	answer, err := sqldiff.Execute(interruptible, pair.Oracle, query)
	if err != nil {
		t.Fatal(err)
	}
	return answer.Rows
}
