package engine

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/settings"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// background is the work that a server does for no client.
type background struct {
	stop    context.CancelFunc
	running sync.WaitGroup
}

// StartBackground starts that work, which goes on until Close. A program that only runs some statements does without.
func (e *Engine) StartBackground() {
	var ctx context.Context
	ctx, e.background.stop = context.WithCancel(context.Background())
	e.background.running.Go(func() { e.jobs.Serve(ctx) })
	if e.replicator != nil {
		e.background.running.Go(func() { e.replicator.Serve(ctx, e) })
	}
}

func (b *background) end() {
	if b.stop != nil {
		b.stop()
	}
	b.running.Wait()
}

// connectBackground starts a session with a role's rights, which need not include logging in. It counts toward no
// limit, and is ended by a statement that needs its database to itself. backendType is what pg_stat_activity calls it.
func (e *Engine) connectBackground(databaseID, roleID types.OID, backendType string) (*Session, error) {
	shared := e.store.Catalog()
	database, _ := shared.Object(databaseID).(*catalog.Database)
	role := shared.RoleByID(roleID)
	if database == nil || role == nil {
		return nil, names.NoSuchDatabase("").WithDetail("It or its role has just been dropped.")
	}
	s := e.newSession(database.Name, noClient{})
	s.isBackground = true
	s.logIn(role, database)
	return s, s.enter(role, database, backendType, timeZoneOf(role, database), nil)
}

// timeZoneOf returns the one stored setting that holds in the background. Timeouts and the like are meant for clients.
func timeZoneOf(role *catalog.Role, database *catalog.Database) []settings.Assignment {
	return slices.DeleteFunc(storedSettings(role, database), func(stored settings.Assignment) bool {
		return !strings.EqualFold(stored.Name, "timezone")
	})
}

// noClient is the Client of a background session.
type noClient struct{}

var errNoClient = pgerr.Unsupported("COPY with a client in background work")

func (noClient) Notice(*pgerr.Error)                        {}
func (noClient) StartRows([]Column) error                   { return nil }
func (noClient) Rows([]Column, *vector.Batch) error         { return nil }
func (noClient) Complete(string) error                      { return nil }
func (noClient) CopyIn(CopyFormat) (io.Reader, error)       { return nil, errNoClient }
func (noClient) CopyOut(CopyFormat) (io.WriteCloser, error) { return nil, errNoClient }
