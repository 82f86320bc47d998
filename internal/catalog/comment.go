package catalog

import (
	"fmt"

	"qserver/internal/types"
)

// Subject is what a comment is about: an object, or a column, check or foreign key of one.
// The constraint of a key has its index's ID as both Object and Constraint.
type Subject struct {
	Object     types.OID `json:"object"`
	Column     ColumnID  `json:"column,omitempty"`
	Constraint types.OID `json:"constraint,omitempty"`
}

// Comment is the text of a COMMENT ON.
type Comment struct {
	ID      types.OID `json:"id"`
	Subject Subject   `json:"subject"`
	Text    string    `json:"text"`
}

// CommentNames is the name space in which a subject has at most one comment.
const CommentNames NameSpace = 'd'

func (s Subject) name() Name {
	return Name{Space: CommentNames, Parent: s.Object, Text: fmt.Sprintf("comment %d.%d", s.Column, s.Constraint)}
}

// Identity implements Object.
func (c *Comment) Identity() Identity { return Identity{ID: c.ID, Name: c.Subject.name()} }

// Dependencies implements Object.
func (c *Comment) Dependencies() []types.OID { return []types.OID{c.Subject.Object} }

// Comment returns the comment on a subject, or nil.
func (c *Catalog) Comment(subject Subject) *Comment {
	comment, _ := c.Named(subject.name()).(*Comment)
	return comment
}

// Comments returns those whose Subject is an object or a part of it.
func (c *Catalog) Comments(id types.OID) []*Comment {
	return namedLike[*Comment](c, Name{Space: CommentNames, Parent: id})
}
