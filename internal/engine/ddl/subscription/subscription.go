// Package subscription runs CREATE, ALTER and DROP SUBSCRIPTION. It reaches publishers and workers only through a
// Replicator, so that the engine has no client of the protocol in it.
//
// A statement that has to wait for a lock may be run again, and a publisher undoes nothing. So each one takes its
// locks, by changing the catalog, before it asks the publisher to change anything.
package subscription

import (
	"context"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/conninfo"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Replicator connects to publishers, and has the workers that follow them. It may be called concurrently.
type Replicator interface {
	Connect(ctx context.Context, subscription *catalog.Subscription) (Publisher, error)
	// Changed says that a transaction has made a subscription, and may commit it.
	Changed()
	// Suspend ends the worker of a subscription, and starts no other until resume is called.
	Suspend(id types.OID) (resume func())
	Status(id types.OID) system.WorkerStatus
	// ResetErrors sets a subscription's counts of errors to zero.
	ResetErrors(id types.OID)
}

// Publisher is a connection to the server that one subscription follows.
type Publisher interface {
	// MissingPublications returns those of the subscription that the publisher lacks.
	MissingPublications() ([]string, error)
	// Tables returns the name of each published table, followed by its ancestors', nearest first.
	Tables() ([][]catalog.PublishedName, error)
	CreateSlot() error
	// AlterSlot gives the slot the subscription's setting of failover.
	AlterSlot() error
	DropSlot() error
	Close()
}

// Host is the part of the statement's Session that only this package needs.
type Host interface {
	// Replicator returns nil in a program that has none.
	Replicator() Replicator
}

// statement is one of this package's, as it runs.
type statement struct{ *edit.Context }

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	switch n := node.Node.(type) {
	case *pg.Node_CreateSubscriptionStmt:
		return runner("CREATE", statement.create, n.CreateSubscriptionStmt)
	case *pg.Node_AlterSubscriptionStmt:
		return runner("ALTER", statement.alter, n.AlterSubscriptionStmt)
	case *pg.Node_DropSubscriptionStmt:
		return runner("DROP", statement.drop, n.DropSubscriptionStmt)
	case *pg.Node_RenameStmt:
		if n.RenameStmt.RenameType == pg.ObjectType_OBJECT_SUBSCRIPTION {
			return runner("ALTER", statement.rename, n.RenameStmt)
		}
	}
	return nil
}

func runner[T any](verb string, run func(statement, T) error, node T) edit.Runner {
	return func(c *edit.Context) (string, error) { return verb + " SUBSCRIPTION", run(statement{c}, node) }
}

// Find is the edit.Finder of subscriptions.
func Find(c *edit.Context, name *pg.Node) (catalog.Object, bool, error) {
	if found := c.Names.Catalog.Subscription(name.GetString_().Sval); found != nil {
		return found, false, nil
	}
	return nil, true, missing(name.GetString_().Sval)
}

func missing(name string) error {
	return pgerr.New(pgerr.UndefinedObject, `subscription "%s" does not exist`, name)
}

// owned returns a copy of a subscription that the role may change. An owner that is no longer a superuser may not,
// since a new connection string would have the server connect anywhere for it.
func (s statement) owned(name string) (*catalog.Subscription, error) {
	found := s.Names.Catalog.Subscription(name)
	if found == nil {
		return nil, missing(name)
	}
	if err := s.Names.Rights().RequireOwner(found); err != nil {
		return nil, err
	}
	if !s.Names.Rights().Superuser {
		return nil, errNotSuperuser("alter")
	}
	return new(*found), nil
}

func errNotSuperuser(verb string) error {
	return pgerr.New(pgerr.InsufficientPrivilege, "permission denied to %s subscription", verb).
		WithDetail("Only roles with the SUPERUSER attribute may %s subscriptions.", verb)
}

func (s statement) requireFree(name string) error {
	if s.Names.Catalog.Subscription(name) != nil {
		return pgerr.New(pgerr.DuplicateObject, `subscription "%s" already exists`, name)
	}
	return nil
}

func (s statement) replicator() Replicator { return s.Session.(Host).Replicator() }

// connect runs some work on a connection to the publisher.
func (s statement) connect(subscription *catalog.Subscription, work func(Publisher) error) error {
	if s.replicator() == nil {
		return pgerr.Unsupported("connecting to a publisher from this program")
	}
	publisher, err := s.replicator().Connect(s.Ctx, subscription)
	if err != nil {
		return err
	}
	defer publisher.Close()
	return work(publisher)
}

func (s statement) create(create *pg.CreateSubscriptionStmt) error {
	subscription := &catalog.Subscription{
		ID: s.Store.NewOID(), Name: create.Subname, Connection: create.Conninfo, Slot: create.Subname,
		Enabled: true, PasswordRequired: true, Origin: "any", Streaming: 'f', SynchronousCommit: "off",
	}
	given, err := readOptions(subscription, create.Options, createOptions)
	if err == nil {
		err = given.settle(subscription)
	}
	if err == nil && given.createSlot {
		err = s.Session.ForbidBlock("CREATE SUBSCRIPTION ... WITH (create_slot = true)")
	}
	if err != nil {
		return err
	}
	if !s.Names.Rights().Superuser {
		return errNotSuperuser("create")
	}
	if err := s.requireFree(create.Subname); err != nil {
		return err
	}
	if _, err := conninfo.Parse(create.Conninfo); err != nil {
		return err
	}
	if subscription.Publications, err = publicationNames(create.Publication); err != nil {
		return err
	}
	if err := s.Put(subscription); err != nil {
		return err
	}
	if replicator := s.replicator(); replicator != nil {
		replicator.Changed()
	}
	if !given.connect {
		s.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.Warning,
			"subscription was created, but is not connected").WithHint("To initiate replication, you must " +
			"manually create the replication slot, enable the subscription, and refresh the subscription."))
		return nil
	}
	return s.connect(subscription, func(publisher Publisher) error {
		if err := s.matchTables(subscription, publisher, given.copyData); err != nil || !given.createSlot {
			return err
		}
		if err := checkSlotName(subscription.Slot); err != nil {
			return err
		}
		if err := publisher.CreateSlot(); err != nil {
			return err
		}
		s.Notice(`created replication slot "%s" on publisher`, subscription.Slot)
		return nil
	})
}

// matchTables makes the subscription's tables those that are published now.
func (s statement) matchTables(subscription *catalog.Subscription, publisher Publisher, copyData bool) error {
	absent, err := publisher.MissingPublications()
	if err != nil {
		return err
	}
	if len(absent) > 0 {
		format := `publications "%s" do not exist on the publisher`
		if len(absent) == 1 {
			format = `publication "%s" does not exist on the publisher`
		}
		s.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.UndefinedObject,
			format, strings.Join(absent, `", "`)))
	}
	lineages, err := publisher.Tables()
	if err != nil {
		return err
	}
	published := map[catalog.PublishedName]bool{}
	for _, lineage := range lineages {
		published[lineage[0]] = true
	}
	// A table that was renamed on the publisher too has its rows already.
	former := map[types.OID]*catalog.SubscribedTable{}
	for _, table := range s.Names.Catalog.SubscribedTables(subscription.ID) {
		if !published[table.Source] {
			former[table.Table] = table
			if err := s.Drop(pg.DropBehavior_DROP_RESTRICT, depend.Whole(table)); err != nil {
				return err
			}
		}
	}
	for _, lineage := range lineages {
		if s.Names.Catalog.SubscribedTable(subscription.ID, lineage[0]) != nil {
			continue
		}
		target, err := s.Names.Catalog.ReplicationTarget(lineage...)
		if err != nil {
			return err
		}
		table := &catalog.SubscribedTable{
			ID: s.Store.NewOID(), Subscription: subscription.ID, Source: lineage[0], Table: target.ID, Ready: !copyData,
		}
		if namesake, _ := s.Names.Catalog.ReplicationTarget(lineage[0]); namesake != nil && former[target.ID] != nil {
			table.Ready, table.CopiedAt = former[target.ID].Ready, former[target.ID].CopiedAt
		}
		if err := s.Put(table); err != nil {
			return err
		}
	}
	return nil
}

func publicationNames(nodes []*pg.Node) ([]string, error) {
	names := lists.Map(nodes, func(node *pg.Node) string { return node.GetString_().Sval })
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, pgerr.New(pgerr.DuplicateObject, `publication name "%s" used more than once`, name)
		}
	}
	return names, nil
}

func (s statement) rename(rename *pg.RenameStmt) error {
	subscription, err := s.owned(rename.Object.GetString_().Sval)
	if err != nil {
		return err
	}
	if err := s.requireFree(rename.Newname); err != nil {
		return err
	}
	subscription.Name = rename.Newname
	return s.Put(subscription)
}

func (s statement) drop(drop *pg.DropSubscriptionStmt) error {
	if s.Names.Catalog.Subscription(drop.Subname) == nil {
		return s.SkipOrFail(drop.MissingOk, pgerr.SuccessfulCompletion, missing(drop.Subname))
	}
	subscription, err := s.owned(drop.Subname)
	if err == nil && subscription.Slot != "" {
		err = s.Session.ForbidBlock("DROP SUBSCRIPTION")
	}
	if err != nil {
		return err
	}
	// A slot that is in use cannot be dropped. A worker that starts later waits for this transaction to end.
	if replicator := s.replicator(); replicator != nil {
		defer replicator.Suspend(subscription.ID)()
	}
	if err := s.Drop(drop.Behavior, depend.Whole(subscription)); err != nil || subscription.Slot == "" {
		return err
	}
	isConnected := false
	err = s.connect(subscription, func(publisher Publisher) error {
		isConnected = true
		return publisher.DropSlot()
	})
	switch {
	case err == nil:
		s.Notice(`dropped replication slot "%s" on publisher`, subscription.Slot)
	case !isConnected && s.Ctx.Err() == nil:
		return pgerr.New(pgerr.ConnectionFailure,
			`could not connect to publisher when attempting to drop replication slot "%s": %s`, subscription.Slot,
			strings.TrimPrefix(err.Error(), "could not connect to the publisher: ")).
			WithHint("Use ALTER SUBSCRIPTION ... DISABLE to disable the subscription, and then use " +
				"ALTER SUBSCRIPTION ... SET (slot_name = NONE) to disassociate it from the slot.")
	}
	return err
}
