// Package notify carries the notifications of LISTEN and NOTIFY between sessions. It knows no SQL, and no protocol.
//
// Each session has a Mailbox. What its transaction asks for is only noted there, and Commit hands that to the Hub.
// The caller commits mailboxes in the order of their transactions, so every listener gets notifications in that order.
//
// A sender never waits for a listener. The queues of all listeners share each notification, and together have a
// capacity. A commit that finds them over it evicts the listeners that are furthest behind. So they hold at most the
// capacity and one transaction's notifications, and no listener misses one without being told.
package notify

import (
	"sync"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Notification is what a listener gets.
type Notification struct {
	// Sender is the process ID of the session that sent it.
	Sender           int32
	Channel, Payload string
}

// overheadBytes is about what a notification takes besides its text, and entryBytes what its place in a queue does.
const overheadBytes, entryBytes = 96, 8

func (n *Notification) size() int { return overheadBytes + len(n.Channel) + len(n.Payload) }

// queued is a notification that some listeners have yet to take.
type queued struct {
	Notification
	readers int
}

type topic struct {
	database types.OID
	channel  string
}

// Hub is what the sessions of a server share.
type Hub struct {
	capacity int

	// mu guards all below, and what mailboxes have committed and been sent.
	mu        sync.Mutex
	listeners map[topic]map[*Mailbox]struct{}
	bytes     int
}

// NewHub returns a hub that has room for some bytes of undelivered notifications.
func NewHub(capacity int) *Hub {
	return &Hub{capacity: capacity, listeners: map[topic]map[*Mailbox]struct{}{}}
}

// Usage returns the fraction of the capacity that is in use.
func (h *Hub) Usage() float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return min(float64(h.bytes)/float64(h.capacity), 1)
}

func (h *Hub) listen(m *Mailbox, channel string) {
	key := topic{m.database, channel}
	if h.listeners[key] == nil {
		h.listeners[key] = map[*Mailbox]struct{}{}
	}
	if !h.isListening(m, channel) {
		h.listeners[key][m], m.channels = struct{}{}, append(m.channels, channel)
	}
}

func (h *Hub) isListening(m *Mailbox, channel string) bool {
	_, found := h.listeners[topic{m.database, channel}][m]
	return found
}

// unlisten takes a mailbox off a channel, or off every one.
func (h *Hub) unlisten(m *Mailbox, channel string) {
	kept := m.channels[:0]
	for _, each := range m.channels {
		if channel != everyChannel && each != channel {
			kept = append(kept, each)
			continue
		}
		key := topic{m.database, each}
		if delete(h.listeners[key], m); len(h.listeners[key]) == 0 {
			delete(h.listeners, key)
		}
	}
	m.channels = kept
}

// leave takes a mailbox off every channel, and drops what it has not taken.
func (h *Hub) leave(m *Mailbox) {
	h.unlisten(m, everyChannel)
	h.dequeue(m, len(m.queue))
	m.isListening.Store(false)
}

func (h *Hub) send(database types.OID, n Notification) {
	listeners := h.listeners[topic{database, n.Channel}]
	if len(listeners) == 0 {
		return
	}
	shared := &queued{n, len(listeners)}
	h.bytes += n.size() + entryBytes*len(listeners)
	for m := range listeners {
		m.queue, m.backlog = append(m.queue, shared), m.backlog+n.size()
		m.announce()
	}
}

// dequeue removes the first notifications of a mailbox's queue.
func (h *Hub) dequeue(m *Mailbox, count int) {
	for _, n := range m.queue[:count] {
		m.backlog, h.bytes = m.backlog-n.size(), h.bytes-entryBytes
		if n.readers--; n.readers == 0 {
			h.bytes -= n.size()
		}
	}
	clear(m.queue[:count])
	if m.queue = m.queue[count:]; len(m.queue) == 0 {
		m.queue = nil
	}
}

var errEvicted = pgerr.New(pgerr.ProgramLimitExceeded,
	"terminating connection because it has not read its notifications").
	WithDetail("The NOTIFY queue is full, and this connection is the furthest behind.").
	WithHint("A listener must read from its connection, and must not stay in a transaction for long.")

func (h *Hub) makeRoom() {
	for h.bytes > h.capacity {
		var slowest *Mailbox
		for _, listeners := range h.listeners {
			for m := range listeners {
				if slowest == nil || m.backlog > slowest.backlog {
					slowest = m
				}
			}
		}
		h.leave(slowest)
		slowest.evict(errEvicted)
	}
}
