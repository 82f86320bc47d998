package notify

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

func TestOnlyTheListenerThatDoesNotReadIsEvicted(t *testing.T) {
	const capacity = 100_000
	hub, evicted := NewHub(capacity), []int32(nil)
	open := func(id int32, channel string) *Mailbox {
		m := hub.NewMailbox(1, id, func(*pgerr.Error) { evicted = append(evicted, id) })
		m.Listen(channel)
		m.Commit()
		return m
	}
	sender, reader, stalled := open(1, "other"), open(2, "c"), open(3, "c")
	for i := range 1000 {
		payload := strings.Repeat("x", 1000) + strconv.Itoa(i)
		if err := sender.Notify("c", payload); err != nil {
			t.Fatal(err)
		}
		sender.Commit()
		if got := slices.Collect(reader.Take()); !slices.Equal(got, []Notification{{1, "c", payload}}) {
			t.Fatalf("got %d notifications for number %d", len(got), i)
		}
		if hub.bytes > capacity+2000 {
			t.Fatalf("the queues hold %d bytes", hub.bytes)
		}
	}
	if !slices.Equal(evicted, []int32{3}) || stalled.IsListening() || hub.Usage() != 0 {
		t.Errorf("evicted %v, and the usage is %v", evicted, hub.Usage())
	}
}

func TestTransactionIsBounded(t *testing.T) {
	m := NewHub(10_000).NewMailbox(1, 1, nil)
	fill := func() (sent int) {
		for m.Notify("c", strconv.Itoa(sent)) == nil {
			sent++
		}
		return sent
	}
	m.Listen("c")
	start := m.Mark()
	sent := fill()
	m.RollbackTo(start)
	again := fill()
	m.Commit()
	if taken := len(slices.Collect(m.Take())); sent < 50 || again != sent || taken != sent {
		t.Errorf("sent %d, then %d after a rollback, and took %d", sent, again, taken)
	}
}
