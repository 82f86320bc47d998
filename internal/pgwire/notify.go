package pgwire

import (
	"github.com/jackc/pgproto3/v2"

	"qserver/internal/pgerr"
)

// sendNotifications adds those that are waiting to the output.
func (c *connection) sendNotifications() {
	for n := range c.session.Mailbox().Take() {
		if err := c.encodeTexts(&n.Channel, &n.Payload); err != nil {
			c.Notice(pgerr.Notice(pgerr.SeverityWarning, pgerr.UntranslatableCharacter, "%s", err).
				WithDetail("A notification from process %d was not delivered.", n.Sender))
		} else {
			c.out.send(&pgproto3.NotificationResponse{PID: uint32(n.Sender), Channel: n.Channel, Payload: n.Payload})
		}
		if c.out.err != nil {
			return
		}
	}
}

// startDelivering lends the output to a goroutine, which sends notifications
// as they come while the connection's own waits for the client's next message.
func (c *connection) startDelivering() {
	stop := make(chan struct{})
	c.delivery.stop = stop
	c.delivery.running.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-c.session.Mailbox().Arrived():
				c.sendNotifications()
				// A failed write ends the socket's life, and so the wait for a message.
				_ = c.out.flush()
			}
		}
	})
}

// stopDelivering takes the output back, if it was lent.
func (c *connection) stopDelivering() {
	if c.delivery.stop != nil {
		close(c.delivery.stop)
		c.delivery.running.Wait()
		c.delivery.stop = nil
	}
}
