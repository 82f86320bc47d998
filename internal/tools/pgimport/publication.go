package pgimport

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// publishableQuery lists the tables to publish, each with whether it has a replica identity. A partitioned table stands
// for partitions that are yet to come, so it has one only if they will.
const publishableQuery = `, identified AS (
	SELECT c.oid, relkind, relpersistence, relreplident = 'f' AND relkind = 'r' OR EXISTS (
		SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
		AND (relreplident = 'd' AND indisprimary OR relreplident = 'i' AND indisreplident AND relkind = 'r')
	) AS has_identity
	FROM pg_class c WHERE relkind IN ('r', 'p')
	AND (oid IN (SELECT oid FROM rel) OR oid IN (SELECT oid FROM chunk WHERE inhparent IN (SELECT oid FROM rel)))
)
SELECT oid::regclass, CASE WHEN relpersistence <> 'p' THEN 'unlogged'
	WHEN has_identity AND NOT EXISTS (
		SELECT FROM pg_partition_tree(t.oid) JOIN identified leaf ON leaf.oid = relid
		WHERE isleaf AND NOT leaf.has_identity)
	THEN 'whole' WHEN relkind = 'p' THEN 'partitioned' ELSE 'inserts' END,
	relkind = 'r' AND oid IN (SELECT inhparent FROM pg_inherits)
FROM identified t ORDER BY oid::regclass::text`

// publication is what --follow makes on the source: a slot and two publications. The second is for the tables without
// a replica identity, and leaves out UPDATE and DELETE, which the source would otherwise start to refuse on them.
type publication struct {
	Source
	// name is that of the slot, the first publication and the subscription.
	name string
	// keeper holds the snapshot that the slot starts from.
	keeper   *source
	snapshot string
	isMade   bool
}

func newPublication(from Source) *publication {
	const randomLetters = 8
	return &publication{Source: from, name: "qserver_" + strings.ToLower(rand.Text()[:randomLetters])}
}

func (p *publication) names() string { return p.name + ", " + p.name + "_inserts" }

func (p *publication) createSubscription() string {
	return fmt.Sprintf(
		"CREATE SUBSCRIPTION %s CONNECTION %s PUBLICATION %s WITH (create_slot = false, copy_data = false)",
		p.name, parser.QuoteLiteral(p.Follow), p.names())
}

func (p *publication) publish(ctx context.Context, l *live) error {
	// The target may be unable to reach the source, which is best found out before the copy.
	if refusal, err := l.probe(p.createSubscription()); err != nil {
		return err
	} else if refusal != nil {
		return refusal
	}
	tables, err := l.from.query(scope + publishableQuery)
	if err != nil {
		return err
	}
	those := func(wanted func(row []string) bool) []string {
		return lists.Map(lists.Filter(tables, wanted), func(row []string) string { return row[0] })
	}
	ofKind := func(kind string) []string { return those(func(row []string) bool { return row[1] == kind }) }
	forTables := func(names []string) string {
		if len(names) == 0 {
			return ""
		}
		return " FOR TABLE ONLY " + strings.Join(names, ", ONLY ")
	}
	if p.keeper, err = dial(ctx, p.Config, map[string]string{
		"replication": "database", "idle_in_transaction_session_timeout": "0",
	}); err != nil {
		return err
	}
	partial := append(ofKind("inserts"), ofKind("partitioned")...)
	if err := l.from.exec(fmt.Sprintf(
		"CREATE PUBLICATION %s%s; CREATE PUBLICATION %[1]s_inserts%[3]s WITH (publish = 'insert, truncate')",
		p.name, forTables(ofKind("whole")), forTables(partial))); err != nil {
		return err
	}
	p.isMade = true
	slot, err := p.keeper.query("CREATE_REPLICATION_SLOT " + p.name + " LOGICAL pgoutput EXPORT_SNAPSHOT")
	if err != nil {
		return err
	}
	p.snapshot = slot[0][2]

	l.note("subscription %s follows the source, which now has a slot of that name and the publications %s",
		p.name, p.names())
	for _, table := range ofKind("inserts") {
		l.omit("later updates and deletes of "+table, "it has no primary key or other replica identity")
	}
	for _, table := range ofKind("unlogged") {
		l.omit("later changes to "+table, "it is unlogged")
	}
	for _, table := range those(func(row []string) bool { return row[2] == "t" }) {
		l.omit("later children or chunks of "+table, "each is followed only once it is added to the publication")
	}
	l.omit("later changes to definitions and sequences", "logical replication does not send them")
	return nil
}

func (p *publication) subscribe(l *live) error {
	if l.lacksRows {
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "a source cannot be followed from a copy that lacks rows").
			WithDetail("%s", strings.Join(l.Lost, "\n"))
	}
	return l.db.Exec(p.createSubscription())
}

func (p *publication) close() {
	if p.keeper != nil {
		p.keeper.close()
	}
}

// withdraw removes what a failed import has made, since a slot that no one reads fills the source's disk.
func (p *publication) withdraw(ctx context.Context, cause error) error {
	if !p.isMade {
		return cause
	}
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	s, err := dial(ctx, p.Config, map[string]string{"replication": "database"})
	if err == nil {
		defer s.close()
		err = s.exec("DROP_REPLICATION_SLOT " + p.name + " WAIT")
		if err == nil || pgerr.Is(err, pgerr.UndefinedObject) {
			err = s.exec("DROP PUBLICATION " + p.names())
		}
	}
	if err != nil {
		return pgerr.From(cause).WithHint("The source may still have the slot %s and the publications %s. Drop them.",
			p.name, p.names())
	}
	return cause
}
