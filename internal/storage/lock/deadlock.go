package lock

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

// Deadlocks are found in the wait-for graph, whose nodes are connections and not owners: a connection's
// transaction and its advisory locks are two owners, and neither can let go while the other waits.
//
// An edge leads from a connection that waits to one that holds what it wants (a hard edge), or to one that
// stands ahead of it in a queue (a soft edge). A cycle of hard edges is a deadlock, and the request that
// closes it fails at once. A cycle with a soft edge is broken by letting its members out of turn.

// node is a connection, or else an owner that belongs to none.
type node struct {
	process int32
	owner   *Owner
}

func (o *Owner) node() node {
	if o.Process != 0 {
		return node{process: o.Process}
	}
	return node{owner: o}
}

// edge says that a request waits for an owner.
type edge struct {
	request *request
	blocker *Owner
}

// reachable returns each node that r waits for, directly or through others, with the edge that led to it.
func (r *request) reachable(withQueue bool) map[node]edge {
	reached := map[node]edge{}
	for pending := []*request{r}; len(pending) > 0; pending = pending[1:] {
		for _, blocker := range pending[0].blockers(withQueue) {
			if _, seen := reached[blocker.node()]; !seen {
				reached[blocker.node()] = edge{pending[0], blocker}
				pending = append(pending, r.owner.manager.waiting[blocker.node()]...)
			}
		}
	}
	return reached
}

// checkDeadlock fails if r is on a cycle of hard edges.
func (r *request) checkDeadlock() error {
	reached := r.reachable(false)
	step, isCycle := reached[r.owner.node()]
	if !isCycle {
		return nil
	}
	lines := []string{step.String()}
	for step.request != r {
		step = reached[step.request.owner.node()]
		lines = append(lines, step.String())
	}
	slices.Reverse(lines)
	return pgerr.New(pgerr.DeadlockDetected, "deadlock detected").WithDetail("%s", strings.Join(lines, "\n"))
}

// reorderQueues breaks any cycle that r closes through a queue.
func (r *request) reorderQueues() {
	reached := r.reachable(true)
	if _, isCycle := reached[r.owner.node()]; !isCycle {
		return
	}
	for member := range reached {
		for _, waiting := range r.owner.manager.waiting[member] {
			waiting.jumps = true
			waiting.object.wake()
		}
	}
}

func (e edge) String() string {
	return fmt.Sprintf("Process %d waits for %s; blocked by process %d.",
		e.request.owner.Process, e.request, e.blocker.Process)
}

// String says what a request wants, in PostgreSQL's words where it has the same lock.
func (r *request) String() string {
	if key := r.object.advisory; key != nil {
		return fmt.Sprintf("%s on advisory lock %s", r.mode, key)
	}
	relation := fmt.Sprintf("relation %d of database %d", r.object.id, r.owner.Database)
	switch {
	case r.mode != 0:
		return fmt.Sprintf("%s on %s", r.mode, relation)
	case r.rows != nil:
		return "a row of " + relation
	case r.object.id == 0:
		return "the name of a new object"
	}
	return "a key of " + relation
}
