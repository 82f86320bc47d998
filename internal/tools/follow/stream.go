package follow

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

const (
	// batchTime is how long transactions are gathered for one commit.
	batchTime = 50 * time.Millisecond
	// statusInterval is how often the publisher is told of the position, and asked for its own.
	statusInterval = time.Second
	// mostSilence is how long a publisher may take to answer.
	mostSilence = time.Minute
)

// stream applies what one START_REPLICATION sends.
type stream struct {
	*worker
	ctx       context.Context
	here      *session
	publisher *publisher
	batch     batch
	relations map[uint32]*relation
	// until is when the worker is to try again the first copies that failed, or zero if none has.
	until time.Time

	// durable is the position that is committed here.
	durable atomic.Uint64
	// committed asks for the publisher to be told of it now.
	committed chan struct{}

	// open is the transaction whose changes are coming, or nil.
	open *pglogrepl.BeginMessage
	// last is where the latest transaction to have begun commits.
	last catalog.LSN
	// position follows the last whole transaction, and current is the publisher's time there.
	position catalog.LSN
	current  time.Time
	// due is when position is to be committed, or zero if it has been.
	due time.Time
	// transactions and changes count those since the last commit.
	transactions, changes int64
	// isQuiet says that no transaction has come since the last keepalive.
	isQuiet bool
}

// stream returns only with an error.
func (w *worker) stream(ctx context.Context, here *session, until time.Time) error {
	p, err := dial(ctx, w.Subscription)
	if err != nil {
		return err
	}
	defer p.Close()
	s := &stream{
		worker: w, ctx: ctx, here: here, publisher: p, until: until, relations: map[uint32]*relation{},
		position: here.Catalog().Progress(w.ID).Applied, committed: make(chan struct{}, 1), isQuiet: true,
	}
	s.durable.Store(uint64(s.position))
	if err := s.start(); err != nil {
		return err
	}
	w.show(func(status *system.WorkerStatus) { status.IsReceiving = true })

	// A write here may take long, and the publisher must hear from the worker meanwhile. A PgConn is for one goroutine,
	// so the one that tells gets another on the same socket.
	writer, err := pgconn.Construct(&pgconn.HijackedConn{Conn: p.conn.Conn(), Config: p.config})
	if err != nil {
		return err
	}
	telling, stop := context.WithCancel(ctx)
	var teller sync.WaitGroup
	teller.Go(func() { s.tell(telling, writer) })
	defer teller.Wait()
	defer stop()
	context.AfterFunc(telling, func() { _ = p.conn.Conn().Close() })

	for err == nil {
		err = s.step()
	}
	return s.explain(err)
}

func (s *stream) start() error {
	p := s.publisher
	if err := s.checkSlot(); err != nil {
		return err
	}
	names := strings.Join(lists.Map(s.Publications, alwaysQuoted), ",")
	options := []string{"proto_version '1'", "publication_names '" + strings.ReplaceAll(names, "'", "''") + "'"}
	if strings.EqualFold(s.Origin, "none") && p.version() >= 16 {
		options = append(options, "origin 'none'")
	}
	err := pglogrepl.StartReplication(s.ctx, p.conn, p.slot(), pglogrepl.LSN(s.position),
		pglogrepl.StartReplicationOptions{Mode: pglogrepl.LogicalReplication, PluginArgs: options})
	return p.failure(err, "start WAL streaming")
}

// checkSlot looks for the two ways in which the publisher would pass over transactions and say nothing.
func (s *stream) checkSlot() error {
	p := s.publisher
	server, err := pglogrepl.IdentifySystem(s.ctx, p.conn)
	if err != nil {
		return p.failure(err, "identify the publisher")
	}
	if end := catalog.LSN(server.XLogPos); end < s.position {
		return pgerr.New(pgerr.ConnectionFailure,
			"the publisher's log ends at %s, before the position %s that has been applied here", end, s.position).
			WithHint("It is another server, or was restored from a backup. Create the subscription anew.")
	}
	rows, err := p.query(
		"SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = " + parser.QuoteLiteral(s.Slot))
	if len(rows) > 0 {
		if confirmed, _ := catalog.ParseLSN(string(rows[0][0])); s.position != 0 && confirmed > s.position {
			s.log.Warn("the slot is ahead of this database, so the transactions in between are lost to it",
				zap.Stringer("slot", confirmed), zap.Stringer("applied", s.position))
		}
	}
	return p.failure(err, "look up replication slot %s", p.slot())
}

// tell writes to the connection, while the stream's own goroutine only reads it.
func (s *stream) tell(ctx context.Context, conn *pgconn.PgConn) {
	ticker := time.NewTicker(statusInterval)
	defer ticker.Stop()
	for wantsReply := true; ; {
		status := pglogrepl.StandbyStatusUpdate{
			WALWritePosition: pglogrepl.LSN(s.durable.Load()), ReplyRequested: wantsReply,
		}
		if pglogrepl.SendStandbyStatusUpdate(ctx, conn, status) != nil {
			// The reader will fail too, and with the publisher's last words.
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			wantsReply = true
		case <-s.committed:
			wantsReply = false
		}
	}
}

// step commits if that is due, or else takes one message.
func (s *stream) step() error {
	now := time.Now()
	deadline := now.Add(mostSilence)
	switch {
	case s.open != nil:
	case !s.due.IsZero() && !now.Before(s.due):
		return s.commit()
	case !s.due.IsZero():
		deadline = s.due
	}
	conn := s.publisher.conn
	_ = conn.Conn().SetReadDeadline(deadline) // This fails only on a closed connection, as the read then does.
	// A context that can end would cost a goroutine's wake-up for each message.
	message, err := conn.ReceiveMessage(context.Background())
	if err != nil && deadline.Equal(s.due) && errors.Is(err, os.ErrDeadlineExceeded) {
		return nil
	}
	switch m := message.(type) {
	case *pgproto3.CopyData:
		return s.take(m.Data)
	case *pgproto3.ErrorResponse:
		err = pgconn.ErrorResponseToPgError(m)
	case *pgproto3.CopyDone, *pgproto3.CommandComplete:
		err = errors.New("the publisher has ended it")
	}
	return s.publisher.failure(err, "receive data from WAL stream")
}

func malformed(err error) error { return remoteError(err, "read a message of the WAL stream") }

func (s *stream) take(data []byte) error {
	switch data[0] {
	case pglogrepl.PrimaryKeepaliveMessageByteID:
		keepalive, err := pglogrepl.ParsePrimaryKeepaliveMessage(data[1:])
		if err != nil {
			return malformed(err)
		}
		return s.keepalive(catalog.LSN(keepalive.ServerWALEnd), keepalive.ServerTime)
	case pglogrepl.XLogDataByteID:
		record, err := pglogrepl.ParseXLogData(data[1:])
		if err != nil {
			return malformed(err)
		}
		message, err := pglogrepl.Parse(record.WALData)
		if err != nil {
			return malformed(err)
		}
		if message.Type() == pglogrepl.MessageTypeCommit {
			s.received(catalog.LSN(record.ServerWALEnd), record.ServerTime)
		}
		return s.apply(message)
	}
	return nil
}

func (s *stream) received(position catalog.LSN, sentAt time.Time) {
	s.show(func(status *system.WorkerStatus) {
		status.Received, status.SentAt, status.ReceivedAt = max(status.Received, position), sentAt, time.Now()
	})
}

// keepalive says that every transaction that commits before a position has been sent. Moving past log that has nothing
// for this subscription lets the publisher recycle it.
func (s *stream) keepalive(position catalog.LSN, sentAt time.Time) error {
	s.received(position, sentAt)
	if s.open != nil {
		return nil
	}
	// A publisher that is working through a backlog answers too, but between transactions.
	if s.isQuiet && position > s.exactUntil {
		s.current = sentAt
	}
	s.isQuiet = true
	if position > s.position {
		if s.position = position; s.due.IsZero() {
			s.due = time.Now().Add(statusInterval)
		}
	}
	if s.due.IsZero() {
		return s.settle()
	}
	return nil
}

func (s *stream) isExact() bool { return s.last <= s.exactUntil }

func (s *stream) apply(message pglogrepl.Message) error {
	switch m := message.(type) {
	case *pglogrepl.BeginMessage:
		s.open, s.last, s.isQuiet = m, catalog.LSN(m.FinalLSN), false
		if s.last == s.Skip {
			s.log.Info("skipping a transaction", zap.Stringer("lsn", s.last))
		}
	case *pglogrepl.CommitMessage:
		s.position, s.current = catalog.LSN(m.TransactionEndLSN), m.CommitTime
		if s.open, s.transactions = nil, s.transactions+1; s.isExact() {
			return s.commit()
		}
		if s.transactions == 1 {
			s.due = time.Now().Add(batchTime)
		}
	case *pglogrepl.RelationMessage:
		// The publisher describes a table again after each ANALYZE, say, so this often says nothing new.
		if old := s.relations[m.RelationID]; old == nil || !old.isDescribedBy(m) {
			s.relations[m.RelationID] = newRelation(m)
			if old != nil {
				return s.batch.flush(s.here)
			}
		}
	case *pglogrepl.InsertMessage:
		return s.change(m.RelationID, nil, m.Tuple)
	case *pglogrepl.UpdateMessage:
		if m.OldTuple == nil {
			return s.change(m.RelationID, m.NewTuple, m.NewTuple)
		}
		return s.change(m.RelationID, m.OldTuple, m.NewTuple)
	case *pglogrepl.DeleteMessage:
		return s.change(m.RelationID, m.OldTuple, nil)
	case *pglogrepl.TruncateMessage:
		return s.truncate(m)
	}
	return nil
}

func (s *stream) commit() error {
	if err := s.batch.flush(s.here); err != nil {
		return err
	}
	if err := s.here.commitAt(s.position); err != nil {
		return err
	}
	s.durable.Store(uint64(s.position))
	select {
	case s.committed <- struct{}{}:
	default:
	}
	return s.settle()
}

// settle follows a moment at which all that has come is committed.
func (s *stream) settle() error {
	hasRecovered := s.position > s.exactUntil && s.until.IsZero()
	s.show(func(status *system.WorkerStatus) {
		status.Transactions += s.transactions
		status.Rows += s.changes
		status.Failing = status.Failing && !hasRecovered
		if s.current.After(status.Current) && s.until.IsZero() {
			status.Current = s.current
		}
	})
	s.transactions, s.changes, s.due = 0, 0, time.Time{}
	switch {
	case s.Skip != 0 && s.position > s.Skip:
		return s.alter(s.here, "SKIP (lsn = NONE)")
	case hasRecovered:
		s.backOff = 0
	case !s.until.IsZero() && time.Now().After(s.until):
		return errAgain
	}
	return nil
}

// explain has a batch that failed here applied again exactly, and names the transaction that fails even so.
func (s *stream) explain(err error) error {
	switch {
	case isRemote(err), errors.Is(err, errAgain), errors.Is(err, engine.ErrSuperseded), s.ctx.Err() != nil,
		s.open == nil && s.transactions == 0:
		return err
	case !s.isExact():
		s.exactUntil = s.last
		return errAgain
	}
	return pgerr.From(err).WithContext("processing remote data in the transaction finished at %s", s.last)
}
