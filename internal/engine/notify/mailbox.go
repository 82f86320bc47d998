package notify

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

const (
	// PostgreSQL's limits.
	maxChannelBytes, maxPayloadBytes = 63, 7999
	// takenBytes is about how much leaves a queue at once.
	// It no longer counts, however long the client takes to read it.
	takenBytes = 32 << 10
	// everyChannel is the * of UNLISTEN, which no channel can be named.
	everyChannel = ""
)

// Mailbox is one session's end of a Hub. Its methods may be called concurrently.
type Mailbox struct {
	hub      *Hub
	database types.OID
	sender   int32
	evict    func(reason *pgerr.Error)
	arrived  chan struct{}

	// channels are in the order of LISTEN, and backlog is the size of queue. The hub's mutex guards these three.
	channels []string
	queue    []*queued
	backlog  int
	// isListening spares the many sessions that never listen a turn at that mutex after each statement.
	isListening atomic.Bool

	mu      sync.Mutex
	pending pending
}

// pending is what the open transaction has asked for.
type pending struct {
	changes []change
	// sent has no duplicates. isSent has the same notifications, and bytes is their size.
	sent   []Notification
	isSent map[Notification]bool
	bytes  int
}

// change is a LISTEN or an UNLISTEN.
type change struct {
	channel string
	listens bool
}

// NewMailbox returns the mailbox of a session. evict must end the session, and must not block.
func (h *Hub) NewMailbox(database types.OID, processID int32, evict func(reason *pgerr.Error)) *Mailbox {
	return &Mailbox{hub: h, database: database, sender: processID, evict: evict, arrived: make(chan struct{}, 1)}
}

// Listen is LISTEN.
func (m *Mailbox) Listen(channel string) { m.note(change{channel, true}) }

// Unlisten is UNLISTEN.
func (m *Mailbox) Unlisten(channel string) { m.note(change{channel: channel}) }

// UnlistenAll is UNLISTEN *.
func (m *Mailbox) UnlistenAll() { m.Unlisten(everyChannel) }

func (m *Mailbox) note(c change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending.changes = append(m.pending.changes, c)
}

// Notify is NOTIFY. It keeps no memory of its arguments.
func (m *Mailbox) Notify(channel, payload string) error {
	switch {
	case channel == "":
		return pgerr.New(pgerr.InvalidParameterValue, "channel name cannot be empty")
	case len(channel) > maxChannelBytes:
		return pgerr.New(pgerr.InvalidParameterValue, "channel name too long")
	case len(payload) > maxPayloadBytes:
		return pgerr.New(pgerr.InvalidParameterValue, "payload string too long")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p, n := &m.pending, Notification{m.sender, strings.Clone(channel), strings.Clone(payload)}
	switch {
	case p.isSent[n]:
		return nil
	case p.bytes+n.size() > m.hub.capacity:
		return pgerr.New(pgerr.ProgramLimitExceeded, "too many notifications in the NOTIFY queue").
			WithDetail("One transaction may send %d MB of notifications.", m.hub.capacity>>20)
	case p.isSent == nil:
		p.isSent = map[Notification]bool{}
	}
	p.sent, p.isSent[n], p.bytes = append(p.sent, n), true, p.bytes+n.size()
	return nil
}

// Mark is a point in a transaction. The zero value is its start.
type Mark struct{ changes, sent int }

// Mark returns the present point.
func (m *Mailbox) Mark() Mark {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Mark{len(m.pending.changes), len(m.pending.sent)}
}

// RollbackTo forgets what was asked for since a point.
func (m *Mailbox) RollbackTo(point Mark) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &m.pending
	if point == (Mark{}) {
		*p = pending{}
		return
	}
	// A procedure may have committed since the point.
	kept := min(point.sent, len(p.sent))
	for _, n := range p.sent[kept:] {
		delete(p.isSent, n)
		p.bytes -= n.size()
	}
	p.changes, p.sent = p.changes[:min(point.changes, len(p.changes))], slices.Delete(p.sent, kept, len(p.sent))
}

// HasPending reports whether Commit has anything to do.
func (m *Mailbox) HasPending() bool { return m.Mark() != Mark{} }

// Commit carries out what the transaction asked for. It hears its own notifications on the channels that it ends with.
func (m *Mailbox) Commit() {
	m.mu.Lock()
	p := m.pending
	m.pending = pending{}
	m.mu.Unlock()

	h := m.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range p.changes {
		if c.listens {
			h.listen(m, c.channel)
		} else {
			h.unlisten(m, c.channel)
		}
	}
	if m.isListening.Store(true); len(m.channels) == 0 {
		h.leave(m)
	}
	if len(p.sent) > 0 {
		h.makeRoom()
	}
	for _, n := range p.sent {
		h.send(m.database, n)
	}
}

// Close stops listening.
func (m *Mailbox) Close() {
	m.hub.mu.Lock()
	defer m.hub.mu.Unlock()
	m.hub.leave(m)
}

// Channels returns those that the session listens on, as of its last commit.
func (m *Mailbox) Channels() []string {
	m.hub.mu.Lock()
	defer m.hub.mu.Unlock()
	return slices.Clone(m.channels)
}

// QueueUsage is Hub.Usage.
func (m *Mailbox) QueueUsage() float64 { return m.hub.Usage() }

// IsListening reports whether a notification may come.
func (m *Mailbox) IsListening() bool { return m.isListening.Load() }

// Arrived has a value when there may be something to Take.
func (m *Mailbox) Arrived() <-chan struct{} { return m.arrived }

func (m *Mailbox) announce() {
	select {
	case m.arrived <- struct{}{}:
	default:
	}
}

// Take yields the notifications that are waiting as it starts. Any that it has not yielded when it is stopped are lost.
func (m *Mailbox) Take() iter.Seq[Notification] {
	return func(yield func(Notification) bool) {
		m.hub.mu.Lock()
		left := len(m.queue)
		m.hub.mu.Unlock()
		for left > 0 {
			var taken []Notification
			taken, left = m.takeSome(left)
			for _, n := range taken {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// takeSome removes the first few of so many notifications, and returns those whose channels are still listened on.
func (m *Mailbox) takeSome(most int) (taken []Notification, left int) {
	m.hub.mu.Lock()
	defer m.hub.mu.Unlock()
	most, count := min(most, len(m.queue)), 0
	for bytes := 0; count < most && bytes < takenBytes; count++ {
		n := m.queue[count]
		if bytes += n.size(); m.hub.isListening(m, n.Channel) {
			taken = append(taken, n.Notification)
		}
	}
	m.hub.dequeue(m, count)
	return taken, most - count
}
