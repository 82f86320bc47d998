package catalog

import (
	"fmt"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// The name spaces of subscriptions, and of the objects that each one holds.
const (
	SubscriptionNames     NameSpace = 'B'
	subscribedTableNames  NameSpace = 'b'
	subscriptionMarkNames NameSpace = 'L'
)

// LSN is a position in a publisher's write-ahead log. Zero is none.
type LSN uint64

func (l LSN) String() string { return fmt.Sprintf("%X/%X", uint64(l)>>32, uint32(l)) }

// ParseLSN reads what String writes.
func ParseLSN(text string) (LSN, error) {
	before, after, _ := strings.Cut(text, "/")
	high, highErr := strconv.ParseUint(before, 16, 32)
	low, lowErr := strconv.ParseUint(after, 16, 32)
	if highErr != nil || lowErr != nil {
		return 0, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type pg_lsn: "%s"`, text)
	}
	return LSN(high<<32 | low), nil
}

// Subscription follows some publications of a PostgreSQL server.
//
// Only statements change it, and its worker starts afresh whenever one has. What the worker itself changes is in other
// objects, a Progress and a SubscribedTable for each table, which commit together with the rows that they describe.
type Subscription struct {
	ID   types.OID `json:"id"`
	Name string    `json:"name"`
	// Connection may hold a password.
	Connection   string   `json:"connection"`
	Publications []string `json:"publications"`
	// Slot is empty for none.
	Slot           string `json:"slot,omitempty"`
	Enabled        bool   `json:"enabled,omitempty"`
	DisableOnError bool   `json:"disableOnError,omitempty"`
	RunAsOwner     bool   `json:"runAsOwner,omitempty"`
	Failover       bool   `json:"failover,omitempty"`
	// Origin is "any", or "none" to leave out what the publisher has itself replicated.
	Origin string `json:"origin"`
	// Skip is where a transaction commits whose changes are not to be applied.
	Skip LSN `json:"skip,omitempty"`

	// The rest only tune PostgreSQL, or concern owners that are no superusers. They are kept to be shown.
	Binary            bool   `json:"binary,omitempty"`
	PasswordRequired  bool   `json:"passwordRequired,omitempty"`
	Streaming         byte   `json:"streaming"`
	SynchronousCommit string `json:"synchronousCommit"`
}

// Identity implements Object.
func (s *Subscription) Identity() Identity {
	return Identity{ID: s.ID, Name: Name{Space: SubscriptionNames, Text: s.Name}}
}

// Dependencies implements Object.
func (s *Subscription) Dependencies() []types.OID { return nil }

// Progress says that each of the publisher's transactions that committed before Applied is here, and no other.
type Progress struct {
	ID           types.OID `json:"id"`
	Subscription types.OID `json:"subscription"`
	Applied      LSN       `json:"applied"`
}

// Identity implements Object.
func (p *Progress) Identity() Identity {
	return Identity{ID: p.ID, Name: Name{Space: subscriptionMarkNames, Parent: p.Subscription}}
}

// Dependencies implements Object.
func (p *Progress) Dependencies() []types.OID { return []types.OID{p.Subscription} }

// PublishedName is the name of a table on a publisher.
type PublishedName struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

func (n PublishedName) String() string { return n.Schema + "." + n.Name }

// SubscribedTable leads a published table to the one that takes its rows. Several may lead to the same, as the
// partitions or the children of one table do.
type SubscribedTable struct {
	ID           types.OID     `json:"id"`
	Subscription types.OID     `json:"subscription"`
	Source       PublishedName `json:"source"`
	Table        types.OID     `json:"table"`
	// Ready says that the first copy is done, or was not wanted.
	Ready bool `json:"ready,omitempty"`
	// CopiedAt is the position of the first copy, which has the transactions that committed before it.
	CopiedAt LSN `json:"copiedAt,omitempty"`
}

// Identity implements Object.
func (t *SubscribedTable) Identity() Identity {
	name := Name{Space: subscribedTableNames, Parent: t.Subscription, Text: t.Source.Schema + "\x00" + t.Source.Name}
	return Identity{ID: t.ID, Name: name}
}

// Dependencies implements Object.
func (t *SubscribedTable) Dependencies() []types.OID { return []types.OID{t.Subscription, t.Table} }

// Subscription returns the subscription with a name, or nil.
func (c *Catalog) Subscription(name string) *Subscription {
	found, _ := c.Named(Name{Space: SubscriptionNames, Text: name}).(*Subscription)
	return found
}

// Subscriptions returns those of the database.
func (c *Catalog) Subscriptions() []*Subscription {
	return namedLike[*Subscription](c, Name{Space: SubscriptionNames})
}

// Progress returns a copy of a subscription's. Its ID is 0 if none is stored.
func (c *Catalog) Progress(subscription types.OID) Progress {
	none := Progress{Subscription: subscription}
	if stored, ok := c.Named(none.Identity().Name).(*Progress); ok {
		return *stored
	}
	return none
}

// SubscribedTables returns those of a subscription, in the order of their names on the publisher.
func (c *Catalog) SubscribedTables(subscription types.OID) []*SubscribedTable {
	return namedLike[*SubscribedTable](c, Name{Space: subscribedTableNames, Parent: subscription})
}

// SubscribedTable returns the one for a published table, or nil.
func (c *Catalog) SubscribedTable(subscription types.OID, source PublishedName) *SubscribedTable {
	wanted := SubscribedTable{Subscription: subscription, Source: source}
	found, _ := c.Named(wanted.Identity().Name).(*SubscribedTable)
	return found
}

// ReplicationTarget returns the table that takes the rows of a published one. The lineage is that table's name and
// then its ancestors', nearest first, and the first of them that is here decides.
func (c *Catalog) ReplicationTarget(lineage ...PublishedName) (*Relation, error) {
	for _, name := range lineage {
		var relation *Relation
		if schema := c.Schema(name.Schema); schema != nil {
			relation = AsRelation(c.Named(Name{Space: RelationNames, Parent: schema.ID, Text: name.Name}))
		}
		switch {
		case relation == nil:
		case relation.Kind != Table && relation.Kind != PartitionedTable:
			return nil, pgerr.New(pgerr.WrongObjectType,
				`cannot use relation "%s" as logical replication target`, name).
				WithDetail("%s", relation.Kind.Refusal())
		default:
			return relation, nil
		}
	}
	if c.Schema(lineage[0].Schema) == nil {
		return nil, pgerr.New(pgerr.InvalidSchemaName, `schema "%s" does not exist`, lineage[0].Schema)
	}
	return nil, pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, lineage[0])
}
