package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// scheduler runs statements on several named connections to one database, in a set order.
//
// A step sends one statement and ends when the server is quiet: every statement that has been
// sent has either been answered or waits for a lock, as pg_blocking_pids tells. So the outcome
// does not depend on how fast the server is. A cycle of waits is not quiet, as the server is
// about to break it.
type scheduler struct {
	database      database
	configuration Configuration
	connections   map[string]*sqldiff.Conn
	// monitor asks who waits for whom. It is opened when first needed.
	monitor *sqldiff.Conn
	// running has the statements whose answers have not been collected, oldest first.
	running []*call
}

// call is a statement that has been sent. Its result and err are set once done is closed.
type call struct {
	connection string
	done       chan struct{}
	cancel     context.CancelFunc
	result     sqldiff.Result
	err        error
}

func (c *call) isDone() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func newScheduler(scratch database, configuration Configuration) *scheduler {
	return &scheduler{database: scratch, configuration: configuration, connections: map[string]*sqldiff.Conn{}}
}

// waiting returns the connection's unanswered statement, or nil.
func (s *scheduler) waiting(name string) *call {
	index := slices.IndexFunc(s.running, func(c *call) bool { return c.connection == name })
	if index < 0 {
		return nil
	}
	return s.running[index]
}

// connection returns a connection, which is opened at its first use.
func (s *scheduler) connection(ctx context.Context, name string) (*sqldiff.Conn, error) {
	if s.connections[name] == nil {
		conn, err := s.configuration.connect(ctx, s.database.address())
		if err != nil {
			return nil, err
		}
		s.connections[name] = conn
	}
	return s.connections[name], nil
}

// send starts a statement.
func (s *scheduler) send(ctx context.Context, name string, statement sqldiff.Statement) error {
	if s.waiting(name) != nil {
		return fmt.Errorf("the last statement of connection %s still waits", name)
	}
	conn, err := s.connection(ctx, name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	sent := &call{connection: name, done: make(chan struct{}), cancel: cancel}
	s.running = append(s.running, sent)
	go func() {
		defer close(sent.done)
		defer cancel()
		sent.result, sent.err = conn.Run(ctx, statement)
	}()
	return nil
}

// pollInterval is how long a statement may run before the monitor first looks at it. It doubles with each look.
const (
	pollInterval        = 2 * time.Millisecond
	longestPollInterval = 100 * time.Millisecond
)

// collect returns once the server is quiet, with the statements that have ended, oldest first.
func (s *scheduler) collect(ctx context.Context) (ended []*call, err error) {
	// The monitor's query is not atomic, so it is believed when it gives the same answer twice.
	var previous []sqldiff.Row
	for pause := pollInterval; ; pause = min(2*pause, longestPollInterval) {
		var pending []*call
		for _, c := range s.running {
			if !c.isDone() {
				pending = append(pending, c)
			}
		}
		if len(pending) == 0 {
			break
		}
		last := pending[len(pending)-1]
		if len(s.connections) == 1 {
			<-last.done
			continue
		}
		waits, err := s.waitsOf(ctx, pending)
		if err != nil {
			return nil, err
		}
		isQuiet := allWaitForIdle(waits)
		if isQuiet && slices.EqualFunc(waits, previous, slices.Equal) {
			break
		}
		previous = waits
		if !isQuiet {
			select {
			case <-last.done:
			case <-time.After(pause):
			}
		}
	}
	s.running = slices.DeleteFunc(s.running, func(c *call) bool {
		if !c.isDone() {
			return false
		}
		ended, err = append(ended, c), errors.Join(err, c.err)
		return true
	})
	return ended, err
}

// waitsOf gives a row for each call: its process, and the array of those that it waits for.
func (s *scheduler) waitsOf(ctx context.Context, calls []*call) (waits []sqldiff.Row, err error) {
	if s.monitor == nil {
		if s.monitor, err = sqldiff.Connect(ctx, s.database.address(), sqldiff.Simple, nil); err != nil {
			return nil, err
		}
	}
	rows := lists.Map(calls, func(c *call) string {
		return fmt.Sprintf("(%d, pg_blocking_pids(%[1]d))", s.connections[c.connection].ProcessID())
	})
	result, err := sqldiff.Execute(ctx, s.monitor, "values "+strings.Join(rows, ", "))
	return result.Rows, err
}

// allWaitForIdle reports whether each process waits, and each chain of waits ends at one that runs nothing.
func allWaitForIdle(waits []sqldiff.Row) bool {
	blockers := map[string][]string{}
	isPunctuation := func(r rune) bool { return strings.ContainsRune("{,}", r) }
	for _, row := range waits {
		blockers[row[0].Text] = strings.FieldsFunc(row[1].Text, isPunctuation)
	}
	isUnresolved := func(process string) bool { _, found := blockers[process]; return found }
	for range waits {
		for process, others := range blockers {
			if len(others) > 0 && !slices.ContainsFunc(others, isUnresolved) {
				delete(blockers, process)
			}
		}
	}
	return len(blockers) == 0
}

// disconnect gives up the statements that still wait, and closes every connection.
func (s *scheduler) disconnect() (err error) {
	for _, c := range s.running {
		c.cancel()
		<-c.done
	}
	for _, conn := range s.connections {
		err = errors.Join(err, conn.Close())
	}
	if s.monitor != nil {
		err = errors.Join(err, s.monitor.Close())
	}
	clear(s.connections)
	s.running, s.monitor = nil, nil
	return err
}
