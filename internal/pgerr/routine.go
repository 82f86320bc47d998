package pgerr

// The functions of PostgreSQL's source by whose names, in the Routine field,
// drivers know that preparing a statement again will help.
const (
	// FetchPreparedStatement says that the statement is gone.
	FetchPreparedStatement = "FetchPreparedStatement"
	// RevalidateCachedQuery says that its result has changed.
	RevalidateCachedQuery = "RevalidateCachedQuery"
	// TransformAssignedExpr says that a value, which may be a parameter, does not fit its column's type.
	TransformAssignedExpr = "transformAssignedExpr"
)

// InRoutine returns a copy with the Routine field set.
func (e *Error) InRoutine(routine string) *Error {
	changed := *e
	changed.Routine = routine
	return &changed
}
