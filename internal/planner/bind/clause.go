package bind

// clause is a place where expressions stand, and says what they may hold there.
type clause struct {
	// name completes "... are not allowed in".
	name                      string
	aggregates, windows, sets bool
	// standalone forbids subqueries.
	standalone bool
}

var (
	inSelectList       = &clause{name: "SELECT", aggregates: true, windows: true, sets: true}
	inOrderBy          = &clause{name: "ORDER BY", aggregates: true, windows: true, sets: true}
	inDistinctOn       = &clause{name: "DISTINCT ON", aggregates: true, windows: true, sets: true}
	inGroupBy          = &clause{name: "GROUP BY", sets: true}
	inHaving           = &clause{name: "HAVING", aggregates: true}
	inWindow           = &clause{name: "window definitions", aggregates: true, sets: true}
	inRowsFrame        = &clause{name: "window ROWS"}
	inRangeFrame       = &clause{name: "window RANGE"}
	inGroupsFrame      = &clause{name: "window GROUPS"}
	inFilter           = &clause{name: "FILTER"}
	inFromFunction     = &clause{name: "functions in FROM", sets: true}
	inSample           = &clause{name: "TABLESAMPLE"}
	inLimit            = &clause{name: "LIMIT"}
	inOffset           = &clause{name: "OFFSET"}
	inFill             = &clause{name: "FILL"}
	inPartitionKey     = &clause{name: "partition key expressions", standalone: true}
	inPartitionBound   = &clause{name: "partition bound", standalone: true}
	inDefault          = &clause{name: "DEFAULT expressions", standalone: true}
	inCheck            = &clause{name: "check constraints", standalone: true}
	inPolicy           = &clause{name: "policy expressions"}
	inGenerated        = &clause{name: "column generation expressions", standalone: true}
	inTransform        = &clause{name: "transform expressions", standalone: true}
	inCallArgument     = &clause{name: "CALL arguments", standalone: true}
	inSupportFunction  = &clause{name: "the functions of aggregates", standalone: true}
	inExecuteParameter = &clause{name: "EXECUTE parameters", standalone: true}
)

// The clauses that a write has too.
var (
	InWhere          = &clause{name: "WHERE"}
	InJoinCondition  = &clause{name: "JOIN conditions"}
	InFrom           = &clause{name: "FROM clause of their own query level"}
	InValues         = &clause{name: "VALUES"}
	InInsertedRow    = &clause{name: "VALUES", sets: true}
	InReturning      = &clause{name: "RETURNING"}
	InUpdate         = &clause{name: "UPDATE"}
	InMergeCondition = &clause{name: "MERGE WHEN conditions"}
	InIndexTerm      = &clause{name: "index expressions", standalone: true}
	InIndexPredicate = &clause{name: "index predicates", standalone: true}
	InCopyWhere      = &clause{name: "COPY FROM WHERE conditions", standalone: true}
)
