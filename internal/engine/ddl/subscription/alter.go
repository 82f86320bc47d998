package subscription

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/conninfo"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

func (s statement) alter(alter *pg.AlterSubscriptionStmt) error {
	subscription, err := s.owned(alter.Subname)
	if err != nil {
		return err
	}
	switch alter.Kind {
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_OPTIONS:
		return s.alterOptions(subscription, alter.Options)
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_CONNECTION:
		subscription.Connection = alter.Conninfo
		_, err = conninfo.Parse(alter.Conninfo)
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_ENABLED:
		_, err = readOptions(subscription, alter.Options, "enabled")
		if subscription.Enabled && subscription.Slot == "" {
			err = notNow("cannot enable subscription that does not have a slot name")
		}
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_SKIP:
		_, err = readOptions(subscription, alter.Options, "lsn")
		applied := s.Names.Catalog.Progress(subscription.ID).Applied
		if err == nil && subscription.Skip != 0 && subscription.Skip < applied {
			err = pgerr.New(pgerr.InvalidParameterValue,
				"skip WAL location (LSN %s) must be greater than origin LSN %s", subscription.Skip, applied)
		}
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_REFRESH:
		if !subscription.Enabled {
			return notNow("ALTER SUBSCRIPTION ... REFRESH is not allowed for disabled subscriptions")
		}
		given, err := readOptions(subscription, alter.Options, "copy_data")
		if err != nil {
			return err
		}
		return s.refresh(subscription, "ALTER SUBSCRIPTION ... REFRESH", given.copyData)
	default:
		return s.alterPublications(subscription, alter)
	}
	if err != nil {
		return err
	}
	return s.Put(subscription)
}

func notNow(message string) *pgerr.Error {
	return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "%s", message)
}

func (s statement) alterOptions(subscription *catalog.Subscription, options []*pg.Node) error {
	given, err := readOptions(subscription, options, alterOptions)
	switch {
	case err != nil:
		return err
	case subscription.Enabled && subscription.Slot == "":
		return notNow("cannot set slot_name = NONE for enabled subscription")
	case !given.named["failover"]:
		return s.Put(subscription)
	case subscription.Slot == "":
		return notNow(`cannot set option "failover" for a subscription that does not have a slot name`)
	case subscription.Enabled:
		return notNow(`cannot set option "failover" for enabled subscription`)
	}
	if err := s.Session.ForbidBlock("ALTER SUBSCRIPTION ... SET (failover)"); err != nil {
		return err
	}
	if err := s.Put(subscription); err != nil {
		return err
	}
	return s.connect(subscription, Publisher.AlterSlot)
}

func (s statement) alterPublications(subscription *catalog.Subscription, alter *pg.AlterSubscriptionStmt) error {
	given, optionErr := readOptions(subscription, alter.Options, "refresh copy_data")
	names, err := publicationNames(alter.Publication)
	if err := cmp.Or(optionErr, err); err != nil {
		return err
	}
	has := func(name string) bool { return slices.Contains(subscription.Publications, name) }
	alternative := "SET PUBLICATION ... WITH (refresh = false)"
	switch alter.Kind {
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_ADD_PUBLICATION:
		if at := slices.IndexFunc(names, has); at >= 0 {
			return pgerr.New(pgerr.DuplicateObject,
				`publication "%s" is already in subscription "%s"`, names[at], subscription.Name)
		}
		names = slices.Concat(subscription.Publications, names)
		alternative = "ADD PUBLICATION ... WITH (refresh = false) instead"
	case pg.AlterSubscriptionType_ALTER_SUBSCRIPTION_DROP_PUBLICATION:
		if absent := lists.Without(names, has); len(absent) > 0 {
			return pgerr.New(pgerr.InvalidObjectDefinition,
				`publication "%s" is not in subscription "%s"`, absent[0], subscription.Name)
		}
		names = lists.Without(subscription.Publications, func(name string) bool { return slices.Contains(names, name) })
		if len(names) == 0 {
			return pgerr.New(pgerr.InvalidObjectDefinition, "cannot drop all the publications from a subscription")
		}
		alternative = "DROP PUBLICATION ... WITH (refresh = false) instead"
	default:
	}
	subscription.Publications = names
	switch {
	case !given.refresh:
		return s.Put(subscription)
	case !subscription.Enabled:
		return notNow("ALTER SUBSCRIPTION with refresh is not allowed for disabled subscriptions").
			WithHint("Use ALTER SUBSCRIPTION ... %s.", alternative)
	}
	return s.refresh(subscription, "ALTER SUBSCRIPTION with refresh", given.copyData)
}

// refresh stores the subscription even if it is unchanged, which starts its worker afresh.
func (s statement) refresh(subscription *catalog.Subscription, what string, copyData bool) error {
	if err := s.Session.ForbidBlock(what); err != nil {
		return err
	}
	if err := s.Put(subscription); err != nil {
		return err
	}
	return s.connect(subscription, func(publisher Publisher) error {
		return s.matchTables(subscription, publisher, copyData)
	})
}
