package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"qserver/internal/pgerr"
)

const ledgerSchema = `
	create table ledger (id int primary key, owner int, amount numeric, tag text);
	create index on ledger (owner, amount);
	create table notes (owner int, n int) partition by hash (owner);
	create table notes_0 partition of notes for values with (modulus 2, remainder 0);
	create table notes_1 partition of notes for values with (modulus 2, remainder 1);
	insert into ledger select i, i % 8, i, 't' || i % 5 from generate_series(0, 58, 2) i`

// randomLedgerStatement has one right answer, whatever the order in which rows are stored.
func randomLedgerStatement(random *rand.Rand) string {
	id, owner := random.IntN(60), random.IntN(8)
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	where := pick("id = ID_", "id = ID_", "owner = OWNER_", "id between ID_ and ID_ + 3", "id in (ID_, OWNER_)",
		"amount = ID_.00", "owner = OWNER_ and amount > ID_", "tag = 'tOWNER_' and id < ID_", "tag is null",
		"id % 60 = ID_", "id = any (array[ID_, 61])")
	return strings.NewReplacer("ID_", fmt.Sprint(id), "OWNER_", fmt.Sprint(owner)).Replace(pick(
		"select * from ledger where "+where+" order by id",
		"select count(*), min(amount), max(id) from ledger where "+where,
		"select amount from ledger where owner = OWNER_ order by amount desc limit 1",
		"select distinct on (owner) owner, amount from ledger where owner >= OWNER_ order by owner, amount",
		"select id, tag from (values (ID_), (ID_ + 1)) v (id) join ledger using (id) order by 1",
		"select o, (select max(amount) from ledger where owner = o) from (values (OWNER_), (9)) v (o) order by 1",
		`select amount from (values (OWNER_)) v (o),
			lateral (select amount from ledger where owner = o and amount < ID_ order by amount desc limit 1) l`,
		"select count(*) from notes where owner = OWNER_",
		"insert into notes values (OWNER_, ID_)",
		"update ledger set "+pick("amount = amount + 1", "owner = OWNER_", "tag = nullif('tOWNER_', 't0')")+
			" where "+where,
		"update ledger set id = ID_ where id = OWNER_",
		"delete from ledger where id = ID_",
		"insert into ledger values (ID_, OWNER_, ID_, 'tOWNER_') on conflict "+
			pick("do nothing", "(id) do update set amount = ledger.amount + 1 where ledger.owner > 3"),
	))
}

// The writers that commit must get the answers that they would get if each ran alone, at its commit.
func TestSerializableWritersRunAsIfAtTheirCommit(t *testing.T) {
	type step struct {
		sql   string
		lines []string
	}
	e, alone := openEngine(t, Config{}), connect(t, openEngine(t, Config{}))
	sessions, random := make([]*recorder, 4), rand.New(rand.NewPCG(1, 1))
	for i := range sessions {
		sessions[i] = connect(t, e)
		sessions[i].run("set lock_timeout = 1; set default_transaction_isolation = serializable")
	}
	sessions[0].run("set enable_seqscan = off;" + ledgerSchema + "; create table commits (n int)")
	sessions[1].run("set enable_seqscan = off")
	alone.run(ledgerSchema)
	open, committed, refused := make([][]step, len(sessions)), 0, 0
	for range 4000 {
		i := random.IntN(len(sessions))
		s, steps := sessions[i], &open[i]
		if len(*steps) > 0 && random.IntN(2) == 0 {
			err := s.Query("insert into commits values (1); commit")
			if err != nil {
				s.fails(err, pgerr.SerializationFailure)
				refused, *steps = refused+1, nil
			}
			for _, step := range *steps {
				alone.run(step.sql, step.lines...)
			}
			committed, *steps, s.lines = committed+min(len(*steps), 1), nil, nil
			continue
		}
		if len(*steps) == 0 {
			s.run("begin")
		}
		sql := randomLedgerStatement(random)
		switch err := s.Query(sql); codeOf(err) {
		case "":
			*steps, s.lines = append(*steps, step{sql, slices.Clone(s.lines)}), nil
		case pgerr.SerializationFailure, pgerr.LockNotAvailable, pgerr.UniqueViolation:
			*steps = nil
			s.run("rollback")
		default:
			t.Fatalf("%s: %v", sql, err)
		}
	}
	if refused == 0 || committed < 3*refused {
		t.Errorf("%d transactions committed, and %d were refused", committed, refused)
	}
}

func codeOf(err error) pgerr.Code {
	if err == nil {
		return ""
	}
	return pgerr.From(err).Code
}

func TestSerializableClientsOnTheirOwnRowsNeverFail(t *testing.T) {
	const clients, rounds = 8, 25
	e := openEngine(t, Config{})
	first := connect(t, e)
	first.run(`create table banks (id int primary key, visits int);
		create table accounts (id int primary key, bank int references banks, balance int);
		create table entries (account int references accounts, n int); create index on entries (account, n);
		create table totals (account int primary key, n int);
		insert into banks values (1, 0); insert into accounts select i, 1, 0 from generate_series(0, 8) i`)
	var group errgroup.Group
	for client := range clients {
		s := connect(t, e)
		script := strings.ReplaceAll(`begin isolation level serializable;
			select balance from accounts where id = OWN_;
			select n from entries where account = OWN_ order by n desc limit 1;
			insert into entries select OWN_, count(*) from entries where account = OWN_ and n >= 0;
			update accounts set balance = balance + 1 where id = OWN_;
			insert into totals values (OWN_, 1) on conflict (account) do update set n = totals.n + 1;
			insert into accounts values (100 + OWN_, 1, 0); delete from accounts where id = 100 + OWN_;`,
			"OWN_", fmt.Sprint(client))
		// All the others' checks of the foreign key find the row that this one updates.
		if client == 0 {
			script += "update banks set visits = visits + 1 where id = 1;"
		}
		group.Go(func() (err error) {
			for round := 0; round < rounds && err == nil; round++ {
				err = s.Query(script + "commit")
			}
			return err
		})
	}
	first.ok(group.Wait())
	first.run("select sum(balance), (select count(distinct (account, n)) from entries) from accounts",
		"200|200", "SELECT 1")
}

func TestSerializableReadsStaySafeAsTheyGrowCoarse(t *testing.T) {
	manyRanges := ""
	for i := range 200 {
		manyRanges += fmt.Sprintf("select from t where a between %d and %d;", 1000+10*i, 1002+10*i)
	}
	const manyKeys = "insert into keys select i from generate_series(1, 140000) i on conflict do nothing"
	for _, c := range []struct {
		read, write string
		conflicts   bool
	}{
		{manyRanges, "insert into t values (1001)", true},
		{manyRanges, "insert into t values (2501)", true},
		{manyRanges, "insert into t values (2992)", true},
		{manyRanges, "insert into t values (1005), (999), (2993)", false},
		{manyRanges + "select from t where a is null", "insert into t values (null)", true},
		{"select from t where a < 0", "insert into t select generate_series(1, 50000)", false},
		{"select from t where a < 0", "insert into t select generate_series(50000, -1, -1)", true},
		{"select from t where a < 0", "insert into t values (1); truncate t; insert into t values (-1)", true},
		{"select from t where a < 0", "insert into t values (-1); delete from t; commit; vacuum", false},
		{"insert into keys values (0);" + manyKeys, "delete from keys where k = 7", true},
	} {
		reader, writer := twoSessions(t)
		writer.run("create table keys (k int primary key); insert into keys values (7)")
		reader.run("begin isolation level serializable; insert into u values (1);" + c.read)
		for sql := range strings.SplitSeq(c.write, "; commit; ") {
			writer.run(sql)
		}
		if err := reader.Query("commit"); (err != nil) != c.conflicts {
			t.Errorf("after %q the commit gave %v", c.write, err)
		}
	}
}
