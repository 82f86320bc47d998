package pgwire

import (
	"net"
	"slices"
	"sync"

	"qserver/internal/pgerr"
)

// spareLogins is how many more clients may be logging in than may be logged in.
const spareLogins = 100

var errTooManyClients = fatal(pgerr.TooManyConnections, "sorry, too many clients already")

// pendingLogins bounds the clients that have connected and not yet logged in, which could otherwise take all of the
// process's file descriptors. Refusing newcomers would lock the superuser out just the same, so a newcomer
// displaces the client that has waited longest, from the host that has the most waiting.
type pendingLogins struct {
	limit int

	mutex sync.Mutex
	count int
	// byHost has the clients of each host, oldest first.
	byHost map[string][]*socket
}

func newPendingLogins(limit int) *pendingLogins {
	return &pendingLogins{limit: limit, byHost: map[string][]*socket{}}
}

// add counts a client until done is called.
func (p *pendingLogins) add(client *socket) (done func()) {
	// Addresses with no port all count as one host.
	host, _, _ := net.SplitHostPort(client.stream.RemoteAddr().String())
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.shedTo(p.limit - 1)
	p.count, p.byHost[host] = p.count+1, append(p.byHost[host], client)
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if i := slices.Index(p.byHost[host], client); i >= 0 {
			p.remove(host, i)
		}
	}
}

// shedHalf makes room when the system's limit on descriptors is reached before this one.
func (p *pendingLogins) shedHalf() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.shedTo(p.count / 2)
}

func (p *pendingLogins) shedTo(count int) {
	for p.count > count {
		var busiest string
		for host, clients := range p.byHost {
			if len(clients) > len(p.byHost[busiest]) {
				busiest = host
			}
		}
		p.byHost[busiest][0].end(errTooManyClients)
		p.remove(busiest, 0)
	}
}

func (p *pendingLogins) remove(host string, i int) {
	p.count, p.byHost[host] = p.count-1, slices.Delete(p.byHost[host], i, i+1)
	if len(p.byHost[host]) == 0 {
		delete(p.byHost, host)
	}
}
