package engine

import (
	"testing"

	"qserver/internal/pgerr"
)

// A rewrite refuses a table that has rows newer than its snapshot, which shows whether there is one.
func TestWideningRewritesNothing(t *testing.T) {
	for change, rewrites := range map[string]bool{
		"v type varchar(20)": false, "v type text": false, "v type varchar using v::varchar": false,
		"n type numeric(9, 2)": false, "n type numeric": false, "at type timestamp(6)": false,
		"v type varchar(5)": true, "v type char(20)": true, "n type numeric(9, 3)": true, `v type text collate "C"`: true,
	} {
		t.Run(change, func(t *testing.T) {
			alterer, writer := twoSessions(t)
			alterer.run("create table w (v varchar(10), n numeric(5, 2), at timestamp(0))")
			alterer.run("begin isolation level repeatable read; table w")
			writer.run("insert into w values ('a', 1, now())")
			if err := alterer.Query("alter table w alter " + change); rewrites {
				alterer.fails(err, pgerr.SerializationFailure)
			} else {
				alterer.ok(err)
			}
		})
	}
}

func TestDescribedStatementRestartsWithNewSnapshot(t *testing.T) {
	writer, definer := twoSessions(t)
	writer.run("begin isolation level repeatable read")
	writer.ok(writer.Prepare("s", "table u", nil))
	definer.run("alter table t add b int default 2")
	writer.run("insert into t values (1); table t", "INSERT 0 1", "1|2", "SELECT 1")
}

func TestDDLBetweenParseAndBind(t *testing.T) {
	reader, definer := twoSessions(t)
	reader.ok(reader.Prepare("", "table u", nil))
	definer.run("alter table u add b int; insert into u values (1, 2)")
	reader.ok(reader.Bind("", "", nil, nil))
	_, err := reader.Execute("", 0)
	reader.ok(err, "1|2", "SELECT 1")
	definer.run("alter table u add c int")
	reader.fails(reader.Bind("", "", nil, nil), pgerr.FeatureNotSupported)
}

func TestDDLOverPartitionsSeesCancel(t *testing.T) {
	c, _ := twoSessions(t)
	c.run("create table p (k int) auto partition by list (k) (); insert into p select generate_series(1, 20)")
	for _, sql := range []string{"alter table p add n int", "drop table p", "truncate p"} {
		statement, err := c.parseOne(sql, nil)
		c.ok(err)
		c.fails(c.call(func() error {
			c.begin()
			c.Cancel()
			_, err := statement.start(c.Session, &portal{statement: statement})
			return err
		}), pgerr.QueryCanceled)
	}
}
