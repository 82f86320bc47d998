package follow

import (
	"slices"
	"strings"

	"github.com/jackc/pglogrepl"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// fullIdentity is REPLICA IDENTITY FULL, under which a change has the whole old row, and rows need not differ.
const fullIdentity = 'f'

// relation is a published table, as the stream has last described it.
type relation struct {
	message *pglogrepl.RelationMessage
	name    catalog.PublishedName
	// target is nil while the table's changes are passed over.
	target *target
	// resolved is the version of the catalog for which target was worked out.
	resolved uint64
	// isNoted says that the log has told of changes that were passed over.
	isNoted bool
}

// target is the table here that takes a published table's changes.
type target struct {
	table *catalog.Relation
	// columns are those that the publisher sends, in its order.
	columns []*catalog.Column
	// identity has the positions of the columns by which a change finds its row.
	identity []int
	// isUnique says that a key here lets no two rows have the same identity, and hasTwins that the publisher does.
	isUnique, hasTwins bool
	// firesTriggers says that a trigger must see each change, in order.
	firesTriggers bool
	copiedAt      catalog.LSN
	// casts is filled in by the first statement that needs it.
	casts []cast
}

func newRelation(m *pglogrepl.RelationMessage) *relation {
	return &relation{message: m, name: catalog.PublishedName{Schema: m.Namespace, Name: m.RelationName}}
}

func (r *relation) isDescribedBy(m *pglogrepl.RelationMessage) bool {
	return r.name == newRelation(m).name && r.message.ReplicaIdentity == m.ReplicaIdentity &&
		slices.EqualFunc(r.message.Columns, m.Columns, func(a, b *pglogrepl.RelationMessageColumn) bool {
			return *a == *b
		})
}

// targetOf returns where the open transaction's changes to a published table go, or nil if nowhere.
func (s *stream) targetOf(id uint32) (*target, error) {
	r := s.relations[id]
	if r == nil || s.open == nil {
		return nil, pgerr.New(pgerr.ProtocolViolation, "the publisher has sent a change out of turn")
	}
	if s.last == s.Skip {
		return nil, nil
	}
	// A batch keeps one target for each table, since it must know of every change to a row that it has.
	if objects := s.here.Catalog(); r.resolved != objects.Version() && !s.batch.has(r.target) {
		if err := s.resolve(r, objects); err != nil {
			return nil, err
		}
		r.resolved = objects.Version()
	}
	if r.target == nil || s.last < r.target.copiedAt {
		return nil, nil
	}
	return r.target, nil
}

func (s *stream) resolve(r *relation, objects *catalog.Catalog) (err error) {
	subscribed := objects.SubscribedTable(s.ID, r.name)
	if subscribed == nil {
		if subscribed, err = s.adopt(r, objects); err != nil {
			return err
		}
	}
	if subscribed == nil || !subscribed.Ready {
		r.target = nil
		return nil
	}
	table := objects.RelationByID(subscribed.Table)
	if r.target == nil || r.target.table != table {
		if r.target, err = newTarget(r, table); err != nil {
			return err
		}
	}
	r.target.copiedAt = subscribed.CopiedAt
	r.target.firesTriggers = objects.FiresForRows(table, catalog.OnInsert|catalog.OnUpdate|catalog.OnDelete, true)
	return nil
}

// adopt deals with a table that is published under a name that the subscription does not know.
func (s *stream) adopt(r *relation, objects *catalog.Catalog) (*catalog.SubscribedTable, error) {
	subscribedTo := func(table *catalog.Relation) *catalog.SubscribedTable {
		all := objects.SubscribedTables(s.ID)
		if at := slices.IndexFunc(all, func(t *catalog.SubscribedTable) bool { return t.Table == table.ID }); at >= 0 {
			return all[at]
		}
		return nil
	}
	// One that is here too has been renamed on both sides, or else waits for REFRESH PUBLICATION.
	if namesake, _ := objects.ReplicationTarget(r.name); namesake != nil {
		subscribed := subscribedTo(namesake)
		if subscribed == nil && !r.isNoted {
			r.isNoted = true
			s.log.Warn("passing over a table's changes until ALTER SUBSCRIPTION ... REFRESH PUBLICATION",
				zap.Stringer("table", r.name))
		}
		return subscribed, nil
	}
	// A new partition or child of a table that is here gets a first copy into that, as any other table does.
	p, err := dial(s.ctx, s.Subscription)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	tables, err := p.published()
	if err != nil {
		return nil, err
	}
	var ancestor *catalog.Relation
	if source := findPublished(tables, r.name); source != nil {
		ancestor, _ = objects.ReplicationTarget(source.Lineage...)
	}
	if ancestor == nil {
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`logical replication target relation "%s" does not exist`, r.name)
	}
	if err := s.here.rollback(); err != nil {
		return nil, err
	}
	adopted := &catalog.SubscribedTable{ID: s.here.NewOID(), Subscription: s.ID, Source: r.name, Table: ancestor.ID}
	if err := s.here.commitWith(adopted); err != nil {
		return nil, err
	}
	return nil, errAgain
}

func newTarget(r *relation, table *catalog.Relation) (_ *target, err error) {
	t := &target{table: table, hasTwins: r.message.ReplicaIdentity == fullIdentity}
	names := lists.Map(r.message.Columns, func(c *pglogrepl.RelationMessageColumn) string { return c.Name })
	if t.columns, err = matchColumns(r.name, table, names); err != nil {
		return nil, err
	}
	for i, column := range r.message.Columns {
		if column.Flags&1 != 0 {
			t.identity = append(t.identity, i)
		}
	}
	for _, key := range table.Keys {
		positions := lists.Filter(t.identity, func(i int) bool {
			return slices.Contains(key.Columns, t.columns[i].ID) && (t.columns[i].NotNull || !t.hasTwins)
		})
		if len(key.Hidden) == 0 && !key.Deferrable && len(positions) == len(key.Columns) {
			if t.hasTwins {
				t.identity = positions
			}
			t.isUnique, t.hasTwins = true, false
			break
		}
	}
	return t, nil
}

// matchColumns returns the columns here that have the names of a published table's.
func matchColumns(source catalog.PublishedName, table *catalog.Relation, names []string) ([]*catalog.Column, error) {
	missing := lists.Filter(names, func(name string) bool {
		return table.Column(name) == nil || table.Column(name).Generated != nil
	})
	if len(missing) == 0 {
		return lists.Map(names, table.Column), nil
	}
	noun := "column"
	if len(missing) > 1 {
		noun = "columns"
	}
	return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
		`logical replication target relation "%s" is missing replicated %s: "%s"`,
		source, noun, strings.Join(missing, `", "`))
}

// change takes an INSERT, which has no old row, an UPDATE, or a DELETE, which has no new one.
func (s *stream) change(id uint32, before, after *pglogrepl.TupleData) error {
	t, err := s.targetOf(id)
	if t == nil {
		return err
	}
	var c change
	if before != nil {
		c.old = before.Columns
	}
	if after != nil {
		c.new = after.Columns
	}
	if before != nil && (len(c.old) != len(t.columns) || len(t.identity) == 0) ||
		after != nil && len(c.new) != len(t.columns) {
		return pgerr.New(pgerr.ProtocolViolation, "the publisher has sent a row that does not fit its table")
	}
	s.changes++
	return s.batch.add(s.here, t, c, s.isExact() || t.firesTriggers)
}

func (s *stream) truncate(m *pglogrepl.TruncateMessage) error {
	var tables []*catalog.Relation
	sources := map[types.OID]int{}
	for _, id := range m.RelationIDs {
		t, err := s.targetOf(id)
		if err != nil {
			return err
		}
		if t == nil {
			continue
		}
		if sources[t.table.ID]++; sources[t.table.ID] == 1 {
			tables = append(tables, t.table)
		}
	}
	// Rows do not say which of several published tables they came from.
	for _, subscribed := range s.here.Catalog().SubscribedTables(s.ID) {
		if count, isTruncated := sources[subscribed.Table]; isTruncated && subscribed.Ready {
			if count == 0 {
				return pgerr.New(pgerr.FeatureNotSupported, `cannot truncate only some of the tables that go into "%s"`,
					s.here.Catalog().RelationByID(subscribed.Table).Name).
					WithHint("Delete the rows here, and then use ALTER SUBSCRIPTION ... SKIP.")
			}
			sources[subscribed.Table]--
		}
	}
	if err := s.batch.flush(s.here); err != nil || len(tables) == 0 {
		return err
	}
	s.changes++
	return s.here.truncate(tables, m.Option&pglogrepl.TruncateOptionRestartIdentity != 0)
}
