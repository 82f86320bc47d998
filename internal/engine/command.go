package engine

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/copying"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/currentof"
)

// command is what one kind of statement does.
type command struct {
	// query is the part of the statement that may have parameters, or nil.
	query *pg.Node
	// bind is set if that part is no query or write.
	bind func(*bind.Binder) (*plan.Statement, error)
	// isQuery says that the statement is nothing but that part.
	isQuery bool
	// describe is set for a utility statement that may return rows.
	describe func(*Session) (Description, error)
	// start does all of the work, or readies the rows that do it as they are read.
	start func(*Session, *portal) (result, error)
}

// result is what a started command gives.
type result struct {
	Description
	// rows is set if ReturnsRows.
	rows statement.Rows
	tag  string
	// countsRows says that the tag is followed by the number of rows that were sent.
	countsRows bool
	// Tracked tells of the columns that the rows of a cursor have after those of Description.
	Tracked currentof.Tracked
}

func commandOf(parsed *parser.Statement) command {
	if backup, ok := parsed.Command.(*parser.Backup); ok {
		return plain("BACKUP", (*Session).backup, backup)
	}
	if run := ddl.OwnCommand(parsed.Command); run != nil {
		return definition(run, parsed)
	}
	if run := ddl.Command(parsed.Node); run != nil {
		if parsed.Node.GetIndexStmt().GetConcurrent() || parsed.Node.GetDropStmt().GetConcurrent() {
			return refusedInBlock(statementName(parsed)+" CONCURRENTLY", definition(run, parsed))
		}
		if parsed.Node.GetCreatedbStmt() != nil || parsed.Node.GetDropdbStmt() != nil {
			return committedAtOnce(statementName(parsed), definition(run, parsed))
		}
		return definition(run, parsed)
	}
	switch n := parsed.Node.Node.(type) {
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt:
		return queryCommand(parsed.Node)
	case *pg.Node_ConstraintsSetStmt:
		return plain("SET CONSTRAINTS", (*Session).setConstraints, n.ConstraintsSetStmt)
	case *pg.Node_CallStmt:
		return callCommand(parsed.Node)
	case *pg.Node_DoStmt:
		return command{start: (*Session).do}
	case *pg.Node_ExplainStmt:
		return explainCommand(n.ExplainStmt)
	case *pg.Node_CopyStmt:
		return tagged((*Session).copy, parsed)
	case *pg.Node_TransactionStmt:
		return tagged((*Session).controlTransaction, n.TransactionStmt)
	case *pg.Node_VariableSetStmt:
		return tagged((*Session).set, n.VariableSetStmt)
	case *pg.Node_VariableShowStmt:
		return showCommand(n.VariableShowStmt)
	case *pg.Node_PrepareStmt:
		return unrestricted("PREPARE", plain("PREPARE", (*Session).prepareInSQL, parsed))
	case *pg.Node_ExecuteStmt:
		return executeCommand(n.ExecuteStmt)
	case *pg.Node_DeallocateStmt:
		return unrestricted("DEALLOCATE", tagged((*Session).deallocate, n.DeallocateStmt))
	case *pg.Node_DeclareCursorStmt:
		return command{query: n.DeclareCursorStmt.Query, start: (*Session).declareCursor}
	case *pg.Node_FetchStmt:
		return fetchCommand(n.FetchStmt)
	case *pg.Node_ClosePortalStmt:
		return unrestricted("CLOSE", tagged((*Session).closeCursor, n.ClosePortalStmt))
	case *pg.Node_DiscardStmt:
		return unrestricted("DISCARD", tagged((*Session).discard, n.DiscardStmt))
	case *pg.Node_LockStmt:
		return plain("LOCK TABLE", (*Session).lockTables, n.LockStmt)
	case *pg.Node_VacuumStmt:
		return tagged((*Session).vacuum, n.VacuumStmt)
	case *pg.Node_CheckPointStmt:
		return plain("CHECKPOINT", (*Session).checkpoint, n.CheckPointStmt)
	case *pg.Node_UnlistenStmt:
		return unrestricted("UNLISTEN", plain("UNLISTEN", (*Session).unlisten, n.UnlistenStmt))
	case *pg.Node_ListenStmt:
		return unrestricted("LISTEN", plain("LISTEN", (*Session).listen, n.ListenStmt))
	case *pg.Node_NotifyStmt:
		return plain("NOTIFY", (*Session).notify, n.NotifyStmt)
	}
	return command{start: func(*Session, *portal) (result, error) {
		return result{}, pgerr.Unsupported("%s", statementName(parsed))
	}}
}

// unrestricted keeps a command that changes the session from the functions that maintenance runs as an object's owner.
func unrestricted(name string, inner command) command {
	outer := inner
	outer.start = func(s *Session, p *portal) (result, error) {
		if s.runner.IsRestricted() {
			return result{}, pgerr.New(pgerr.InsufficientPrivilege,
				"cannot execute %s within security-restricted operation", name)
		}
		return inner.start(s, p)
	}
	return outer
}

func queryCommand(query *pg.Node) command {
	return command{query: query, isQuery: true, start: (*Session).startQuery}
}

func (s *Session) startQuery(p *portal) (result, error) {
	started, err := s.runner.Start(&p.statement.Prepared, p.arguments)
	if err != nil {
		return result{}, err
	}
	tag := cmp.Or(queryTags[started.Command], started.Command)
	if started.Rows == nil {
		tag = counted(tag, started.Written)
	}
	return resultOf(started, tag), nil
}

func resultOf(started statement.Result, tag string) result {
	return result{
		Description: started.Description, rows: started.Rows, tag: tag, countsRows: true, Tracked: started.Tracked,
	}
}

// queryTags has the tags that are more than the command's name. The zero was once a row's OID.
var queryTags = map[string]string{"INSERT": "INSERT 0"}

func (s *Session) copy(parsed *parser.Statement) (tag string, err error) {
	rows, err := copying.Run(&s.runner, host{s}, parsed)
	return counted("COPY", rows), err
}

// refusedInBlock is a command that cannot run in a transaction block.
func refusedInBlock(name string, inner command) command {
	return command{start: func(s *Session, p *portal) (result, error) {
		if err := s.forbidBlock(name); err != nil {
			return result{}, err
		}
		return inner.start(s, p)
	}}
}

// tagged is a command that returns only a tag.
func tagged[T any](run func(*Session, T) (string, error), stmt T) command {
	return command{start: func(s *Session, _ *portal) (result, error) {
		tag, err := run(s, stmt)
		return result{tag: tag}, err
	}}
}

// plain is a command whose tag is always the same.
func plain[T any](tag string, run func(*Session, T) error, stmt T) command {
	return tagged(func(s *Session, stmt T) (string, error) { return tag, run(s, stmt) }, stmt)
}

var grantOrRevoke = map[bool]string{true: "GRANT", false: "REVOKE"}

// statementName returns the words that begin a statement, which are the command tag of most.
func statementName(parsed *parser.Statement) string {
	switch n := parsed.Node.Node.(type) {
	case nil:
		return "ALTER TABLE"
	case *pg.Node_DropStmt:
		return "DROP " + parser.ObjectName(n.DropStmt.RemoveType)
	case *pg.Node_GrantStmt:
		return grantOrRevoke[n.GrantStmt.IsGrant]
	case *pg.Node_GrantRoleStmt:
		return grantOrRevoke[n.GrantRoleStmt.IsGrant] + " ROLE"
	case *pg.Node_CreateFunctionStmt:
		if n.CreateFunctionStmt.IsProcedure {
			return "CREATE PROCEDURE"
		}
	case *pg.Node_AlterFunctionStmt:
		return "ALTER " + parser.ObjectName(n.AlterFunctionStmt.Objtype)
	case *pg.Node_DefineStmt:
		return "CREATE " + parser.ObjectName(n.DefineStmt.Kind)
	case *pg.Node_AlterTableStmt:
		return "ALTER " + parser.ObjectName(n.AlterTableStmt.Objtype)
	case *pg.Node_CreateTableAsStmt:
		if n.CreateTableAsStmt.Objtype != pg.ObjectType_OBJECT_TABLE {
			return "CREATE " + parser.ObjectName(n.CreateTableAsStmt.Objtype)
		}
	case *pg.Node_SelectStmt:
		if ddl.TableFromQuery(parsed.Node) != nil {
			return "SELECT INTO"
		}
	}
	return statement.NodeName(parsed.Node)
}
