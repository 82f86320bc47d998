package parser

import (
	"math"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// Shape is a statement without its constants, as pg_stat_statements groups statements. It is found from the tokens
// alone, in one pass, which costs far less than a walk of the tree.
type Shape struct {
	text string
	// ID is the same for statements that differ only in their constants' values, blanks, comments and case.
	ID int64
	// constants are the parts of the text that stand for any value, and lastParameter is the highest $n in it.
	constants     []Span
	lastParameter int
}

// Normalizing says which tokens of a statement stand for any value.
type Normalizing uint8

const (
	// AllConstants suits a query. The numbers that name an output column or modify a type are not constants.
	AllConstants Normalizing = iota
	NoConstants
	// Strings keeps a secret out of both the text and the ID.
	Strings
	// LastName suits a statement such as SAVEPOINT, for which drivers make up names.
	LastName
)

// ShapeOf returns the shape of a valid statement.
func ShapeOf(text string, normalizing Normalizing) Shape {
	s := shaper{Shape: Shape{text: text}, source: lexer{text: text}}
	s.levels = append(make([]level, 0, 8), level{})
	var id uint64
	for s.next = s.source.next(); s.next.kind != tokenEnd; s.before = s.current {
		s.advance()
		start, spelling := s.current.start, s.current.key
		if normalizing == AllConstants && s.isSign() {
			s.advance()
		}
		if s.isReplaced(normalizing) {
			s.constants, spelling = append(s.constants, Span{start, s.current.end}), s.constantType()
		} else if s.follow(); spelling == "" {
			spelling = s.spelling()
			if s.current.kind == tokenWord {
				spelling = lowerASCII(spelling)
			}
		}
		id = xxh3.HashStringSeed(spelling, id)
	}
	s.ID = int64(id)
	return s.Shape
}

// Text returns the statement with a parameter in place of each constant.
func (s Shape) Text() string {
	var text strings.Builder
	var done int32
	for i, constant := range s.constants {
		text.WriteString(s.text[done:constant.Start] + "$" + strconv.Itoa(s.lastParameter+i+1))
		done = constant.End
	}
	return text.String() + s.text[done:]
}

type shaper struct {
	Shape
	source                lexer
	before, current, next token
	// levels has one for each open parenthesis, after one for the statement.
	levels []level
}

type level struct {
	// isModifier is set in the parentheses after a type's name, and listsColumns after ORDER BY or GROUP BY.
	isModifier, listsColumns bool
}

func (s *shaper) advance() { s.current, s.next = s.next, s.source.next() }

func (s *shaper) spelling() string { return s.text[s.current.start:s.current.end] }

// isSign reports whether the token is a minus that belongs to the number after it.
func (s *shaper) isSign() bool {
	if s.current.key != "-" || s.next.kind != tokenNumber {
		return false
	}
	switch s.before.key {
	case "(", "[", ",", "select", "where", "and", "or", "not", "when", "then", "else", "between", "limit", "offset":
		return true
	}
	return s.before.kind == tokenOperator
}

func (s *shaper) isReplaced(normalizing Normalizing) bool {
	switch kind := s.current.kind; {
	case normalizing == LastName:
		return s.next.kind == tokenEnd
	case normalizing == NoConstants:
		return false
	case kind == tokenString || normalizing == Strings:
		return kind == tokenString
	case kind == tokenNumber:
		within := s.levels[len(s.levels)-1]
		isColumn := within.listsColumns && (s.before.key == "by" || s.before.key == ",") && s.next.kind != tokenOperator
		return !within.isModifier && !isColumn
	}
	isValue := s.current.key == "null" || s.current.key == "true" || s.current.key == "false"
	return isValue && s.before.key != "is" && s.before.key != "not" && s.before.key != "as"
}

// constantType tells apart the constants that PostgreSQL gives different types.
func (s *shaper) constantType() string {
	switch {
	case s.current.key == "true" || s.current.key == "false":
		return " boolean"
	case s.current.kind != tokenNumber:
		return " unknown"
	}
	switch n, err := strconv.ParseInt(s.spelling(), 10, 64); {
	case err != nil:
		return " numeric"
	case n > math.MaxInt32:
		return " bigint"
	}
	return " integer"
}

// follow notes what a token that is no constant says about those after it.
func (s *shaper) follow() {
	within := &s.levels[len(s.levels)-1]
	switch s.current.key {
	case "(", "[":
		s.levels = append(s.levels, level{isModifier: s.current.key == "(" && takesModifier(s.before.key)})
	case ")", "]":
		s.levels = s.levels[:max(len(s.levels)-1, 1)]
	case "by":
		within.listsColumns = s.before.key != "partition"
	case "select", "limit", "offset", "having", "returning", "values":
		within.listsColumns = false
	}
	if s.current.kind == tokenParameter {
		number, _ := strconv.Atoi(s.spelling()[1:]) // The statement is valid, so the number is.
		s.lastParameter = max(s.lastParameter, number)
	}
}

func takesModifier(word string) bool {
	switch word {
	case "varchar", "char", "character", "varying", "bpchar", "numeric", "decimal", "float", "bit", "varbit",
		"timestamp", "timestamptz", "time", "timetz", "interval":
		return true
	}
	return false
}
