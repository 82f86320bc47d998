package follow

import (
	"cmp"
	"io"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// workerSettings turn row_security off, so that a policy that would hide a row from a change is an error.
const workerSettings = `RESET ALL; SET session_replication_role = replica; SET search_path = ''; SET row_security = off;
	SET log_min_duration_statement = -1`

// session is a worker's session here.
type session struct {
	*engine.Applier
	state  system.SubscriptionState
	client *client
	// role is the one that the open transaction has taken, or 0.
	role types.OID
}

// client holds what goes into and comes out of a statement.
type client struct {
	local.Silent
	in io.Reader
	// texts has the first column of a result, which must be of the type text.
	texts []string
	tag   string
}

func (c *client) CopyIn(engine.CopyFormat) (io.Reader, error) { return c.in, nil }

func (c *client) Rows(_ []engine.Column, batch *vector.Batch) error {
	for row := range batch.Rows {
		c.texts = append(c.texts, string([]byte(batch.Columns[0].Value(row).Bytes)))
	}
	return nil
}

func (c *client) Complete(tag string) error {
	c.tag = tag
	return nil
}

func connectHere(e *engine.Engine, state system.SubscriptionState) (*session, error) {
	s := &session{state: state, client: &client{}}
	var err error
	if s.Applier, err = e.ConnectApplier(state, s.client); err != nil {
		return nil, err
	}
	err = s.checkOwner()
	if err == nil {
		err = s.Query(workerSettings)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) checkOwner() error {
	if rights := s.Catalog().RightsOf(s.state.Owner); !rights.Superuser {
		return pgerr.New(pgerr.InsufficientPrivilege,
			`the owner of subscription "%s" is no longer a superuser`, s.state.Name)
	}
	return nil
}

// begin opens a transaction block, unless one is open.
func (s *session) begin() error {
	if s.Status() != engine.Idle {
		return nil
	}
	if err := s.checkOwner(); err != nil {
		return err
	}
	return s.Query("BEGIN")
}

func (s *session) rollback() error {
	s.role = 0
	return cmp.Or(s.ActAs(0), s.Query("ROLLBACK"))
}

// commitWith commits the rows that were written together with an object that says which they are.
func (s *session) commitWith(object catalog.Object) error {
	if err := s.begin(); err != nil {
		return err
	}
	if err := s.leaveRole(); err != nil {
		return err
	}
	if err := s.Record(object); err != nil {
		return err
	}
	return s.Query("COMMIT")
}

func (s *session) commitAt(position catalog.LSN) error {
	progress := s.Catalog().Progress(s.state.ID)
	if progress.ID == 0 {
		progress.ID = s.NewOID()
	}
	progress.Applied = position
	return s.commitWith(&progress)
}

// beginOn readies the session to write a table. It takes the role of the table's owner, so that the triggers, defaults
// and checks that this role has chosen do not run as a superuser.
func (s *session) beginOn(table *catalog.Relation) error {
	owner := s.Catalog().AccessTo(table).Owner
	if s.state.RunAsOwner {
		owner = s.state.Owner
	}
	return s.beginAs(owner)
}

func (s *session) beginAs(role types.OID) error {
	if err := s.begin(); err != nil {
		return err
	}
	if s.role != 0 && s.role != role {
		if err := s.leaveRole(); err != nil {
			return err
		}
	}
	s.role = role
	return s.ActAs(role)
}

// leaveRole first fires the triggers that were deferred, which would otherwise run with the next role's rights. It also
// undoes the settings that the role's functions have made, such as a search path.
func (s *session) leaveRole() error {
	if s.role == 0 {
		return nil
	}
	s.role = 0
	if err := s.Query("SET CONSTRAINTS ALL IMMEDIATE"); err != nil {
		return err
	}
	return cmp.Or(s.ActAs(0), s.Query(workerSettings))
}

// run runs a statement whose parameters are given as text, and returns the number in its tag.
func (s *session) run(sql string, arguments ...engine.Argument) (int64, error) {
	s.client.texts = nil
	if err := s.Prepare("", sql, nil); err != nil {
		return 0, err
	}
	if err := s.Bind("", "", arguments, nil); err != nil {
		return 0, err
	}
	_, err := s.Execute("", 0)
	return pgconn.NewCommandTag(s.client.tag).RowsAffected(), err
}

func (s *session) texts(sql string) ([]string, error) {
	s.client.texts = nil
	err := s.Query(sql)
	return s.client.texts, err
}

// copyInto adds rows in COPY's text format.
func (s *session) copyInto(table *catalog.Relation, columns []string, rows io.Reader) (int64, error) {
	s.client.in = rows
	err := s.Query("COPY " + s.nameOf(table) + columnList(columns) + " FROM STDIN")
	s.client.in = nil
	return pgconn.NewCommandTag(s.client.tag).RowsAffected(), err
}

func (s *session) nameOf(table *catalog.Relation) string {
	schema := s.Catalog().SchemaByID(table.Schema)
	if schema == nil {
		// It has just been dropped, and the statement will say so.
		return parser.QuoteIdentifier(table.Name)
	}
	return quoteName(catalog.PublishedName{Schema: schema.Name, Name: table.Name})
}

func quoteName(name catalog.PublishedName) string {
	return parser.QuoteIdentifier(name.Schema) + "." + parser.QuoteIdentifier(name.Name)
}
