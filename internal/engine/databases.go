package engine

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// committedAtOnce is CREATE DATABASE or DROP DATABASE, which is alone in its transaction and does not wait for a Sync.
func committedAtOnce(name string, inner command) command {
	return refusedInBlock(name, command{start: func(s *Session, p *portal) (result, error) {
		defer s.engine.sessions.reopen(s)
		outcome, err := inner.start(s, p)
		if err != nil {
			return outcome, err
		}
		return outcome, s.commit()
	}})
}

func (d definer) CloseDatabase(database *catalog.Database, force bool) error {
	sessions := d.session.engine.sessions
	sessions.closeDatabase(database.ID, d.session)
	if !force {
		return nil
	}
	inside, _ := sessions.in(database.ID)
	if slices.ContainsFunc(inside, func(other *Session) bool {
		return !other.isBackground && !maySignal(d.snap, other)
	}) {
		return errMayNotTerminate
	}
	for _, other := range inside {
		other.Terminate(errTerminated)
	}
	return nil
}

// maySignal reports whether the current role may cancel or terminate a session.
func maySignal(snap *statement.Snapshot, other *Session) bool {
	if snap.Names.Catalog.RightsOf(other.loginRole).Superuser {
		return snap.Rights.Superuser
	}
	return snap.Rights.Inherits(other.loginRole) || snap.Rights.Inherits(catalog.SignalBackend)
}

func (d definer) AwaitUnused(database *catalog.Database) error {
	return d.session.engine.sessions.awaitEmpty(d.snap.Kernels.Ctx, database)
}

func (d definer) HasServerPassword() bool { return d.session.engine.serverVerifier != nil }

func (d definer) StoredSettings(stored []string, set *pg.VariableSetStmt) ([]string, error) {
	state := d.session.settings
	var value *string
	switch set.Kind {
	case pg.VariableSetKind_VAR_RESET_ALL:
		// What only a superuser may set, only one may reset.
		return lists.Without(stored, func(line string) bool {
			_, err := state.Storable(storedAssignment(line).Name, nil)
			return err == nil
		}), nil
	case pg.VariableSetKind_VAR_SET_MULTI:
		return nil, pgerr.Unsupported("storing SET %s", set.Name)
	case pg.VariableSetKind_VAR_SET_VALUE, pg.VariableSetKind_VAR_SET_CURRENT:
		text, err := d.session.valueToSet(set)
		if err != nil {
			return nil, err
		}
		value = &text
	default:
	}
	name, err := state.Storable(set.Name, value)
	stored = lists.Without(stored, func(line string) bool {
		return strings.EqualFold(storedAssignment(line).Name, name)
	})
	if value != nil {
		stored = append(stored, name+"="+*value)
	}
	return stored, err
}

func storedAssignment(line string) settings.Assignment {
	name, value, _ := strings.Cut(line, "=")
	return settings.Assignment{Name: name, Value: value}
}
