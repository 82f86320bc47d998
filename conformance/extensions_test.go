package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/function/builtin"
	"qserver/internal/function/contrib"
	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
	"qserver/internal/types"
)

// These are the walks of registry_test.go and calls_test.go, for the entries of extensions. An extension's types have
// other OIDs in PostgreSQL, so the two servers' catalogs are compared by names.

// withEachExtension has both servers create, in turn, each extension that PostgreSQL has.
func withEachExtension(t *testing.T, use func(t *testing.T, pair sqldiff.Pair, extension *contrib.Definition)) {
	withServers(t, func(pair sqldiff.Pair) {
		mustAgree(t, pair, sampleObjects...)
		for _, extension := range contrib.All {
			if !strings.HasPrefix(extension.Name, contrib.TimescaleDB) && extension.Name != contrib.PLpgSQL {
				t.Run(extension.Name, func(t *testing.T) {
					mustAgree(t, pair, `create extension "`+extension.Name+`"`)
					use(t, pair, extension)
					mustAgree(t, pair, `drop extension "`+extension.Name+`"`)
				})
			}
		}
	})
}

func mustAgree(t *testing.T, pair sqldiff.Pair, statements ...string) {
	for _, sql := range statements {
		if failed, err := compareAnswers(pair, sqldiff.Statement{SQL: sql}); failed || err != nil {
			t.Errorf("%s failed, or the servers differ: %v", sql, err)
		}
	}
}

// TestExtensionSignatures holds an extension's members to be just PostgreSQL's, but for those that serve its indexes.
func TestExtensionSignatures(t *testing.T) {
	const members = " join pg_depend on objid = m.oid and deptype = 'e' and refobjid >= 16384 "
	withEachExtension(t, func(t *testing.T, pair sqldiff.Pair, _ *contrib.Definition) {
		mustAgree(t, pair,
			`select m.oid::regprocedure::text, case when proname !~ '^crosstab.' then prorettype::regtype::text end,
			        proretset, prokind, provolatile, proisstrict, pronargdefaults from pg_proc m`+members+`
			 where m.oid::regprocedure::text !~ 'internal|cstring|gbtreekey|ghstore|gtrgm|version_diag|^citextsend'`,
			`select oprname, oprleft::regtype::text, oprright::regtype::text, oprresult::regtype::text
			 from pg_operator m`+members,
			`select castsource::regtype::text, casttarget::regtype::text, castcontext, castmethod from pg_cast m`+members,
			`select opcname, opcmethod, opcintype::regtype::text, opcdefault from pg_opclass m`+members+
				`where opcname <> 'gist_macaddr8_ops'`)
	})
}

var (
	// extensionsOnlyInCases have effects, run queries, are slow, or give random values. Case files call them.
	extensionsOnlyInCases = strings.Fields(`uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 gen_random_bytes gen_salt
		crypt set_limit crosstab crosstab2 crosstab3 crosstab4 normal_rand pg_stat_statements_reset`)
	// unbuiltPrefixes begin the names of the functions that fail as unsupported, and of those that need a library.
	unbuiltPrefixes = strings.Fields(`pgp_ armor dearmor encrypt decrypt connectby citext_hash hstore_hash pg_stat_statements`)
)

func TestExtensionsWithGeneratedArguments(t *testing.T) {
	calls, seed := setting(t, "QSERVER_RANDOM_CALLS", 8), setting(t, "QSERVER_RANDOM_SEED", 1)
	withEachExtension(t, func(t *testing.T, pair sqldiff.Pair, extension *contrib.Definition) {
		for _, f := range entriesOf(extension) {
			if slices.Contains(extensionsOnlyInCases, f.Name) ||
				slices.ContainsFunc(unbuiltPrefixes, func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) }) {
				continue
			}
			if f.Volatility == function.Volatile && !slices.Contains(ownValues, f.Name) {
				t.Errorf("%s is volatile, so it belongs in ownValues or extensionsOnlyInCases", f.Name)
				continue
			}
			var key [32]byte
			copy(key[:], fmt.Sprint(seed, f.Name, f.Args))
			if err := compareCalls(pair, f, rand.New(rand.NewChaCha8(key)), calls); err != nil {
				t.Error(err)
			}
		}
	})
}

// entriesOf returns an extension's functions, operators and casts, and the casts that are its types' text formats.
func entriesOf(extension *contrib.Definition) []*function.Function {
	entries := builtin.Registry().Members(extension.Name)
	for _, cast := range builtin.Registry().Casts() {
		if cast.Function.Extension == extension.Name {
			entries = append(entries, cast.Function)
		}
	}
	return append(entries, lists.Map(extension.Types, func(t *types.Type) *function.Function {
		return function.ViaText(t, types.Text)
	})...)
}
