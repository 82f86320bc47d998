package system

import (
	"slices"
	"time"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

const subscriptionCatalog types.OID = 6100

// WorkerStatus is what the worker of a subscription has seen since the server started.
type WorkerStatus struct {
	// ProcessID is 0 while it is not running, as between two attempts.
	ProcessID int32
	// Copying is the table whose first copy is under way, or 0.
	Copying     types.OID
	IsReceiving bool
	// Received is the latest position that the publisher has told of, at SentAt by its clock.
	Received           catalog.LSN
	SentAt, ReceivedAt time.Time
	// Current is the publisher's time up to which all that it committed is here.
	Current time.Time

	Transactions, Rows      int64
	ApplyErrors, SyncErrors int64
	// LastError may quote a row. Failing says that the worker has not got past it.
	LastError   string
	LastErrorAt time.Time
	Failing     bool
	ResetAt     time.Time
}

// SubscriptionState is a subscription of any database, with how far it has come.
type SubscriptionState struct {
	*catalog.Subscription
	Database, Owner types.OID
	Applied         catalog.LSN
	WorkerStatus
}

// State returns one word for what the subscription is doing.
func (s SubscriptionState) State() string {
	switch {
	case !s.Enabled:
		return "disabled"
	case s.Failing:
		return "failing"
	case s.Copying != 0:
		return "copying"
	case s.IsReceiving:
		return "streaming"
	}
	return "starting"
}

// Lag returns how old the data here may be, if that is known.
func (s SubscriptionState) Lag() (_ time.Duration, isKnown bool) {
	return max(time.Since(s.Current), 0), !s.Current.IsZero()
}

// Subscriber is the part of a Server that knows of subscriptions.
type Subscriber interface {
	Subscriptions() []SubscriptionState
	// ResetSubscriptionErrors sets the counts of errors to zero: of one subscription, or for 0 of all.
	ResetSubscriptionErrors(id types.OID)
}

func (in *Inspector) subscriptions() []SubscriptionState {
	return in.Server.(Subscriber).Subscriptions()
}

func subscriptionCatalogs() map[string]producer {
	return map[string]producer{
		"pg_subscription": subscriptionRows, "pg_subscription_rel": subscribedTableRows,
		"pg_stat_subscription": workerRows, "pg_stat_subscription_stats": workerErrorRows,
		"pg_replication_origin_status": originRows, "qserver_subscriptions": subscriptionSummaries,
	}
}

func registerSubscriptions(r *function.Registry) {
	describe(r, "pg_stat_reset_subscription_stats", types.Void,
		func(in *Inspector, args []types.Value) (types.Value, error) {
			switch {
			case !in.rights().Superuser:
				return null, pgerr.New(pgerr.InsufficientPrivilege,
					"permission denied for function pg_stat_reset_subscription_stats")
			case !args[0].Null && args[0].Word == 0:
				return null, pgerr.New(pgerr.InvalidParameterValue, "invalid subscription OID 0")
			}
			in.Server.(Subscriber).ResetSubscriptionErrors(either(args[0].Null, 0, idOf(args[0])))
			return text(""), nil
		}, types.Oid).OnNulls().Volatile()
}

// checkSecretColumns fails a scan of subconninfo by anyone but a superuser.
func (in *Inspector) checkSecretColumns(relation *catalog.Relation, positions []int) error {
	isSecret := func(at int) bool { return at < len(relation.Columns) && relation.Columns[at].Name == "subconninfo" }
	if relation.ID == subscriptionCatalog && slices.ContainsFunc(positions, isSecret) && !in.rights().Superuser {
		return catalog.Denied(relation)
	}
	return nil
}

func lsnValue(position catalog.LSN) types.Value { return when(position != 0, text(position.String())) }

func timeValue(t time.Time) types.Value { return when(!t.IsZero(), number(datetime.FromTime(t))) }

func subscriptionRows(in *Inspector, t *table) {
	for _, s := range in.subscriptions() {
		t.add(row{
			"oid": number(s.ID), "subdbid": number(s.Database), "subskiplsn": text(s.Skip.String()),
			"subname": text(s.Name), "subowner": number(s.Owner), "subenabled": flag(s.Enabled),
			"subbinary": flag(s.Binary), "substream": number(s.Streaming), "subtwophasestate": number('d'),
			"subdisableonerr": flag(s.DisableOnError), "subpasswordrequired": flag(s.PasswordRequired),
			"subrunasowner": flag(s.RunAsOwner), "subfailover": flag(s.Failover),
			// A scan's predicates are tested on this value even where the column is not read.
			"subconninfo": text(either(in.rights().Superuser, s.Connection, "")),
			"subslotname": optional(s.Slot), "subsynccommit": text(s.SynchronousCommit),
			"subpublications": array(s.Publications, text), "suborigin": text(s.Origin),
		})
	}
}

// subscribedTableRows has one row for a table that several published ones lead to, which is ready when all are.
func subscribedTableRows(in *Inspector, t *table) {
	for _, s := range in.subscriptions() {
		var order []types.OID
		waits, copiedAt := map[types.OID]bool{}, map[types.OID]catalog.LSN{}
		for _, each := range in.Catalog.SubscribedTables(s.ID) {
			if _, isSeen := waits[each.Table]; !isSeen {
				order = append(order, each.Table)
			}
			waits[each.Table] = waits[each.Table] || !each.Ready
			copiedAt[each.Table] = max(copiedAt[each.Table], each.CopiedAt)
		}
		for _, id := range order {
			t.add(row{
				"srsubid": number(s.ID), "srrelid": number(id), "srsublsn": lsnValue(copiedAt[id]),
				"srsubstate": number(either(waits[id], either(s.Copying == id, 'd', 'i'), 'r')),
			})
		}
	}
}

func workerRows(in *Inspector, t *table) {
	for _, s := range in.subscriptions() {
		shown := row{"subid": number(s.ID), "subname": text(s.Name)}
		if s.ProcessID != 0 {
			shown.with(row{
				"worker_type": text(either(s.Copying != 0, "table synchronization", "apply")),
				"pid":         number(s.ProcessID), "relid": when(s.Copying != 0, number(s.Copying)),
				"received_lsn": lsnValue(s.Received), "latest_end_lsn": lsnValue(s.Applied),
				"last_msg_send_time": timeValue(s.SentAt), "last_msg_receipt_time": timeValue(s.ReceivedAt),
				"latest_end_time": timeValue(s.Current),
			})
		}
		t.add(shown)
	}
}

func workerErrorRows(in *Inspector, t *table) {
	for _, s := range in.subscriptions() {
		t.add(row{
			"subid": number(s.ID), "subname": text(s.Name), "stats_reset": timeValue(s.ResetAt),
			"apply_error_count": number(s.ApplyErrors), "sync_error_count": number(s.SyncErrors),
		})
	}
}

func originRows(in *Inspector, t *table) {
	if !in.rights().Superuser {
		t.err = catalog.Denied(t.relation)
		return
	}
	for _, s := range in.subscriptions() {
		if s.Applied != 0 {
			t.add(row{
				"local_id": number(s.ID), "external_id": text("pg_" + types.Oid.FormatText(number(s.ID), nil)),
				"remote_lsn": lsnValue(s.Applied), "local_lsn": text(catalog.LSN(0).String()),
			})
		}
	}
}

// subscriptionsView returns qserver_subscriptions, which has what PostgreSQL's views have no columns for.
func subscriptionsView() builtinRelation {
	view := &catalog.Relation{
		ID: catalog.FirstUserOID - 40, Schema: Schema.ID, Name: "qserver_subscriptions", Kind: catalog.View,
	}
	view.Columns = []*catalog.Column{
		{ID: 1, Name: "subid", Type: types.Oid},
		{ID: 2, Name: "subname", Type: types.Name},
		{ID: 3, Name: "state", Type: types.Text},
		{ID: 4, Name: "lag", Type: types.Interval},
		{ID: 5, Name: "transactions", Type: types.Int8},
		{ID: 6, Name: "changes", Type: types.Int8},
		{ID: 7, Name: "last_error", Type: types.Text},
		{ID: 8, Name: "last_error_time", Type: types.TimestampTZ},
	}
	return builtinRelation{Relation: view, rowType: view.ID + 1}
}

func subscriptionSummaries(in *Inspector, t *table) {
	for _, s := range in.subscriptions() {
		lag, isKnown := s.Lag()
		if s.LastError != "" && !in.rights().Superuser {
			s.LastError = "<insufficient privilege>"
		}
		t.add(row{
			"subid": number(s.ID), "subname": text(s.Name), "state": text(s.State()),
			"lag":          when(isKnown, types.IntervalValue(0, 0, lag.Microseconds())),
			"transactions": number(s.Transactions), "changes": number(s.Rows),
			"last_error": optional(s.LastError), "last_error_time": timeValue(s.LastErrorAt),
		})
	}
}
