package engine

import (
	"cmp"
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/subscription"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Replicator is all of subscriptions that needs a network.
type Replicator interface {
	subscription.Replicator
	// Serve keeps a worker running for each enabled subscription, until ctx ends and all have stopped.
	Serve(ctx context.Context, engine *Engine)
}

// ErrSuperseded says that a worker's subscription has been altered or dropped.
var ErrSuperseded = pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the subscription has changed")

// Subscriptions returns the committed subscriptions of all databases.
func (e *Engine) Subscriptions() []system.SubscriptionState {
	return e.subscriptionsWith(e.store.Catalog())
}

// subscriptionsWith takes one database's subscriptions from the given catalog.
func (e *Engine) subscriptionsWith(own *catalog.Catalog) (states []system.SubscriptionState) {
	for database, objects := range e.store.Catalogs() {
		if database == own.DatabaseID() {
			objects = own
		}
		for _, each := range objects.Subscriptions() {
			state := system.SubscriptionState{
				Subscription: each, Database: database,
				Owner: objects.AccessTo(each).Owner, Applied: objects.Progress(each.ID).Applied,
			}
			if e.replicator != nil {
				state.WorkerStatus = e.replicator.Status(each.ID)
			}
			states = append(states, state)
		}
	}
	slices.SortFunc(states, func(a, b system.SubscriptionState) int { return cmp.Compare(a.ID, b.ID) })
	return states
}

var (
	_ system.Subscriber = inspected{}
	_ subscription.Host = definer{}
)

func (i inspected) Subscriptions() []system.SubscriptionState {
	return i.session.engine.subscriptionsWith(i.Names.Catalog)
}

func (i inspected) ResetSubscriptionErrors(id types.OID) {
	for _, each := range i.Subscriptions() {
		if replicator := i.session.engine.replicator; replicator != nil && (id == 0 || id == each.ID) {
			replicator.ResetErrors(each.ID)
		}
	}
}

func (d definer) Replicator() subscription.Replicator { return d.session.engine.replicator }

// Applier is the session in which a subscription's worker writes.
type Applier struct {
	*Session
	subscription *catalog.Subscription
	// acting is in force, unless its Role is 0.
	acting  settings.Override
	entered settings.Entered
}

// ConnectApplier starts a background session as a subscription's owner.
func (e *Engine) ConnectApplier(state system.SubscriptionState, client Client) (*Applier, error) {
	s, err := e.connectBackground(state.Database, state.Owner, "logical replication apply worker")
	if err != nil {
		return nil, err
	}
	s.client = client
	return &Applier{Session: s, subscription: state.Subscription}, nil
}

// Catalog returns the latest catalog, with the changes of the open transaction.
func (a *Applier) Catalog() *catalog.Catalog { return a.latestCatalog() }

// ActAs gives the open transaction block a role's rights, which its statements cannot leave as they could after SET
// ROLE. The role 0 ends that, and must come before the block ends.
func (a *Applier) ActAs(role types.OID) (err error) {
	if role == a.acting.Role {
		return nil
	}
	if a.acting.Role != 0 {
		a.settings.Leave(&a.acting, a.entered)
	}
	if a.acting = (settings.Override{Role: role}); role != 0 {
		a.entered, err = a.settings.Enter(&a.acting)
	}
	return err
}

// NewOID returns an ID for an object that is to be recorded.
func (a *Applier) NewOID() types.OID { return a.engine.store.NewOID() }

// Record stores one of the subscription's objects in the open transaction block. That locks the subscription, and fails
// with ErrSuperseded if it has changed. So once ALTER or DROP has committed, an old worker commits no more.
func (a *Applier) Record(object catalog.Object) error {
	check := func() error {
		if a.latestCatalog().Object(a.subscription.ID) != a.subscription {
			return ErrSuperseded
		}
		return nil
	}
	return a.call(func() error {
		return a.runner.InSnapshot(func(snap *statement.Snapshot) error {
			if err := check(); err != nil {
				return err
			}
			return cmp.Or(snap.Storage.Put(snap.Kernels.Ctx, object), check())
		})
	})
}
