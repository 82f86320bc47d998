package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"qserver/internal/pgerr"
)

type booking struct{ room, from, to int }

func randomBooking(r *rand.Rand, span int) booking {
	from := r.IntN(span)
	return booking{r.IntN(3), from, from + r.IntN(4)*r.IntN(6)}
}

func (b booking) overlaps(other booking) bool {
	return b.room == other.room && max(b.from, other.from) < min(b.to, other.to)
}

func (b booking) String() string { return fmt.Sprintf("(%d, int4range(%d, %d))", b.room, b.from, b.to) }

func anyOverlap(all []booking) bool {
	for i, b := range all {
		if slices.ContainsFunc(all[:i], b.overlaps) {
			return true
		}
	}
	return false
}

func insertBookings(some []booking) string {
	rows := make([]string, len(some))
	for i, b := range some {
		rows[i] = b.String()
	}
	return "insert into t values " + strings.Join(rows, ", ")
}

func createBookings(r *recorder, timing string) {
	r.run("create extension btree_gist")
	r.run("create table t (room int, during int4range, exclude using gist (room with =, during with &&) " + timing + ")")
}

// Only a row's neighbours are tried, which must refuse just what trying every pair would.
func TestExclusionAgreesWithTryingEveryPair(t *testing.T) {
	for _, timing := range []string{"", "initially deferred"} {
		c, r := connect(t, openEngine(t, Config{})), rand.New(rand.NewPCG(1, 2))
		createBookings(c, timing)
		var stored []booking
		for range 300 {
			next, script, isRefused := slices.Clone(stored), []string{}, false
			for range 1 + r.IntN(4) {
				added := []booking{randomBooking(r, 400), randomBooking(r, 400)}[:1+r.IntN(2)]
				next, script = append(next, added...), append(script, insertBookings(added))
				isRefused = isRefused || (timing == "" && anyOverlap(next))
				if gone := next[len(next)-1-r.IntN(min(len(next), 6))]; r.IntN(3) == 0 && gone.from < gone.to {
					next = slices.DeleteFunc(next, func(b booking) bool { return b == gone })
					script = append(script, "delete from t where (room, during) = "+gone.String())
				}
			}
			if err := c.Query(strings.Join(script, "; ")); isRefused || anyOverlap(next) {
				c.fails(err, pgerr.ExclusionViolation)
			} else {
				c.ok(err)
				stored = next
			}
		}
		c.run("select count(*) from t", strconv.Itoa(len(stored)), "SELECT 1")
	}
}

// race has several sessions run random transactions, which may fail only by breaking a constraint or by a deadlock.
func race(t *testing.T, e *Engine, violation pgerr.Code, statement func(*rand.Rand) string) {
	var writers sync.WaitGroup
	for seed := range uint64(4) {
		c, r := connect(t, e), rand.New(rand.NewPCG(seed, 3))
		writers.Go(func() {
			for range 80 {
				for _, sql := range []string{"begin", statement(r), statement(r), "commit"} {
					err := c.Query(sql)
					if err != nil && !pgerr.Is(err, violation) && !pgerr.Is(err, pgerr.DeadlockDetected) &&
						!pgerr.Is(err, pgerr.InFailedSQLTransaction) {
						t.Errorf("%s: %v", sql, err)
					}
				}
			}
		})
	}
	writers.Wait()
}

func TestRacingWritersKeepAnExclusionConstraint(t *testing.T) {
	for _, timing := range []string{"", "deferrable", "initially deferred"} {
		e := openEngine(t, Config{})
		c := connect(t, e)
		createBookings(c, timing)
		// The check runs with each commit, since a later delete could hide what an earlier race let in.
		const overlaps = `select 1 / (1 - sign(count(*)))::int from (select *, row_number() over () n from t) a
			join (select *, row_number() over () n from t) b on a.room = b.room and a.during && b.during and a.n < b.n`
		var checking sync.Mutex
		race(t, e, pgerr.ExclusionViolation, func(r *rand.Rand) string {
			checking.Lock()
			defer checking.Unlock()
			if err := c.Query(overlaps); err != nil {
				t.Errorf("two committed rows overlap under %q: %v", timing, err)
			}
			switch b := randomBooking(r, 40); r.IntN(4) {
			case 0:
				return fmt.Sprintf("delete from t where room = %d and during && int4range(%d, %d)", b.room, b.from,
					b.to+9)
			case 1:
				return fmt.Sprintf("update t set room = (room + 1) %% 3 where room = %d and during @> %d", b.room,
					b.from)
			default:
				return insertBookings([]booking{b})
			}
		})
	}
}

func TestRacingWritersKeepADeferrableKey(t *testing.T) {
	for _, timing := range []string{"deferrable", "initially deferred"} {
		e := openEngine(t, Config{})
		c := connect(t, e)
		c.run("create table t (id int primary key " + timing + ")")
		var checking sync.Mutex
		race(t, e, pgerr.UniqueViolation, func(r *rand.Rand) string {
			checking.Lock()
			defer checking.Unlock()
			if err := c.Query("select 1 / (count(*) = count(distinct id))::int from t"); err != nil {
				t.Errorf("two committed rows share a key under %q: %v", timing, err)
			}
			return fmt.Sprintf([]string{
				"insert into t values (%[1]d)", "delete from t where id = %[1]d", "update t set id = %d where id = %d",
			}[r.IntN(3)], r.IntN(8), r.IntN(8))
		})
	}
}

func TestALargeWriteIsCheckedAtItsEnd(t *testing.T) {
	const load = "insert into t select n % 3, int4range(n * 7919 % 6007 * 2, n * 7919 % 6007 * 2 + 1) " +
		"from generate_series(1, 6000) n"
	for _, timing := range []string{"", "initially deferred"} {
		c := connect(t, openEngine(t, Config{}))
		createBookings(c, timing)
		c.fails(c.Query(load+" union all select 1, int4range(3824, 3826)"), pgerr.ExclusionViolation)
		c.run(load, "INSERT 0 6000")
		// The last row that was loaded grows over all the others.
		c.fails(c.Query("update t set during = int4range(lower(during), case when lower(during) <> "+
			"6000 * 7919 % 6007 * 2 then upper(during) + 1 end)"), pgerr.ExclusionViolation)
		c.run("update t set during = int4range(lower(during), upper(during) + 1)", "UPDATE 6000")
	}
}
