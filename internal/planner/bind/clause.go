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
	inWhere            = &clause{name: "WHERE"}
	inFilter           = &clause{name: "FILTER"}
	inJoinCondition    = &clause{name: "JOIN conditions"}
	inFrom             = &clause{name: "FROM clause of their own query level"}
	inFromFunction     = &clause{name: "functions in FROM", sets: true}
	inSample           = &clause{name: "TABLESAMPLE"}
	inLimit            = &clause{name: "LIMIT"}
	inOffset           = &clause{name: "OFFSET"}
	inFill             = &clause{name: "FILL"}
	inValues           = &clause{name: "VALUES"}
	inInsertedRow      = &clause{name: "VALUES", sets: true}
	inReturning        = &clause{name: "RETURNING"}
	inUpdate           = &clause{name: "UPDATE"}
	inMergeCondition   = &clause{name: "MERGE WHEN conditions"}
	inPartitionKey     = &clause{name: "partition key expressions", standalone: true}
	inPartitionBound   = &clause{name: "partition bound", standalone: true}
	inDefault          = &clause{name: "DEFAULT expressions", standalone: true}
	inCheck            = &clause{name: "check constraints", standalone: true}
	inGenerated        = &clause{name: "column generation expressions", standalone: true}
	inIndexTerm        = &clause{name: "index expressions", standalone: true}
	inIndexPredicate   = &clause{name: "index predicates", standalone: true}
	inTransform        = &clause{name: "transform expressions", standalone: true}
	inCopyWhere        = &clause{name: "COPY FROM WHERE conditions", standalone: true}
	inExecuteParameter = &clause{name: "EXECUTE parameters", standalone: true}
)
