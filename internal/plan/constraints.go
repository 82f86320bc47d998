package plan

import "qserver/internal/catalog"

// Constraints is the bound form of what a table asks of every write to it. It is
// no part of a statement's plan, since a cascade or the routing of a row finds
// its tables only as it runs. No expression here has a subquery or a parameter.
type Constraints struct {
	// Row has a column for each of the table's, which Generated and Checks read.
	Row []*Column
	// Generated has the expression of each generated column, and nil for the others. Those
	// of the keys' hidden columns follow, and HiddenTexts has what errors call them.
	Generated   []Expr
	HiddenTexts []string
	// Checks are in the order in which they are tested: those of domains, and then the table's by name.
	Checks []Check
	// PartitionKeys are those of a partitioned table, and read Row.
	PartitionKeys []Expr
	// References are the table's own foreign keys, and Referrers those that refer to it.
	References, Referrers []*Reference
	Exclusions            []*Exclusion
	// Triggers has all the relation's, enabled or not. Their conditions read OldRow, and Row as the new one.
	Triggers []Trigger
	OldRow   []*Column
}

// Trigger is a trigger with its bound condition, which may be nil.
type Trigger struct {
	*catalog.Trigger
	When Expr
}

// Exclusion is an exclusion constraint, bound over two rows that each have the columns of its key.
type Exclusion struct {
	Key         *catalog.Key
	Left, Right []*Column
	Clash       Expr
	// Series has the positions of the columns in which rows that clash are equal. If the only other is a range
	// that must not overlap, Overlap is its position, and otherwise -1.
	Series  []int
	Overlap int
}

// Check is a check constraint with its bound condition.
type Check struct {
	Constraint *catalog.Check
	Condition  Expr
}

// Reference is a foreign key, with the conversions between the types of its two sides.
// Each list has an entry for each column of the key.
type Reference struct {
	Key           *catalog.ForeignKey
	Child, Parent *catalog.Relation
	// Declarer is Child, or the table above it from which it has the key. An action fires its statement triggers.
	Declarer *catalog.Relation
	// ChildKey and ParentKey stand for the values of the two sides.
	ChildKey, ParentKey []*Column
	// AsParent reads ChildKey, and gives the values to look for in Parent.
	AsParent []Expr
	// AsChild reads ParentKey, and gives the values to look for in Child, or NULL if none could be equal.
	AsChild []Expr
	// Cascaded reads ParentKey, and gives what ON UPDATE CASCADE assigns.
	Cascaded []Expr
	// Defaults are those of the child's columns, if either action is SET DEFAULT.
	Defaults []Expr
}
