package engine

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var (
	errTerminated      = pgerr.New(pgerr.AdminShutdown, "terminating connection due to administrator command")
	errMayNotTerminate = pgerr.New(pgerr.InsufficientPrivilege, "permission denied to terminate process")
)

// leavingTime is how long DROP DATABASE waits for clients that may be on their way out.
const leavingTime = 5 * time.Second

// restorePause is the longest time that a restore is taken to be without a connection.
const restorePause = 2 * time.Second

// openSessions has every session from Connect to Close.
type openSessions struct {
	mutex sync.Mutex
	byID  map[int32]*Session
	// closedBy has the session that is dropping each database, which none may enter meanwhile.
	closedBy map[types.OID]*Session
	// restored has when each database was last seen to be in a restore.
	restored map[types.OID]time.Time
	// left is closed, and replaced, whenever a session leaves.
	left chan struct{}
}

func newOpenSessions() *openSessions {
	return &openSessions{
		byID: map[int32]*Session{}, closedBy: map[types.OID]*Session{}, restored: map[types.OID]time.Time{},
		left: make(chan struct{}),
	}
}

// enter admits a session, unless its database is going or a connection limit is reached.
func (o *openSessions) enter(s *Session, role *catalog.Role, database *catalog.Database) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closedBy[database.ID] != nil || s.engine.store.Catalog().Object(database.ID) == nil {
		return names.NoSuchDatabase(database.Name).WithDetail("It seems to have just been dropped or renamed.")
	}
	var ofRole, inDatabase int
	for _, other := range o.byID {
		if other.isBackground {
			continue
		}
		if other.loginRole == role.ID {
			ofRole++
		}
		if other.databaseID == database.ID {
			inDatabase++
		}
	}
	reaches := func(count, limit int) bool {
		return !role.Superuser && !s.isBackground && limit != catalog.NoLimit && count >= limit
	}
	switch {
	case reaches(ofRole, role.ConnectionLimit):
		return pgerr.New(pgerr.TooManyConnections, `too many connections for role "%s"`, role.Name)
	case reaches(inDatabase, database.ConnectionLimit):
		return pgerr.New(pgerr.TooManyConnections, `too many connections for database "%s"`, database.Name)
	}
	o.byID[s.id] = s
	return nil
}

func (o *openSessions) all() []*Session {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.Collect(maps.Values(o.byID))
}

func (o *openSessions) leave(s *Session) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.noteRestoring(s)
	delete(o.byID, s.id)
	close(o.left)
	o.left = make(chan struct{})
}

// in returns the sessions in a database, and a channel that is closed when any session leaves.
func (o *openSessions) in(database types.OID) (sessions []*Session, left <-chan struct{}) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, s := range o.byID {
		if s.databaseID == database {
			sessions = append(sessions, s)
		}
	}
	return sessions, o.left
}

// closeDatabase keeps new sessions out of a database, until reopen, and ends its background ones.
func (o *openSessions) closeDatabase(database types.OID, by *Session) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closedBy[database] = by
	for _, s := range o.byID {
		if s.isBackground && s.databaseID == database {
			s.Terminate(errTerminated)
		}
	}
}

// isRestoring reports whether a dump is being restored into a database, or was a moment ago: a parallel restore changes
// its connections between its steps. Dumps are what turn off the checking of functions' bodies.
func (o *openSessions) isRestoring(database types.OID) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, s := range o.byID {
		if s.databaseID == database {
			o.noteRestoring(s)
		}
	}
	maps.DeleteFunc(o.restored, func(_ types.OID, at time.Time) bool { return time.Since(at) > restorePause })
	return !o.restored[database].IsZero()
}

func (o *openSessions) noteRestoring(s *Session) {
	if checks, _ := s.settings.Show("check_function_bodies"); checks.Value == "off" {
		o.restored[s.databaseID] = time.Now()
	}
}

func (o *openSessions) reopen(by *Session) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	maps.DeleteFunc(o.closedBy, func(_ types.OID, closer *Session) bool { return closer == by })
}

// awaitEmpty fails if a database still has sessions after leavingTime.
func (o *openSessions) awaitEmpty(ctx context.Context, database *catalog.Database) error {
	for deadline := time.After(leavingTime); ; {
		sessions, left := o.in(database.ID)
		if len(sessions) == 0 {
			return nil
		}
		select {
		case <-left:
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			inUse := pgerr.New(pgerr.ObjectInUse, `database "%s" is being accessed by other users`, database.Name)
			if len(sessions) == 1 {
				return inUse.WithDetail("There is 1 other session using the database.")
			}
			return inUse.WithDetail("There are %d other sessions using the database.", len(sessions))
		}
	}
}
