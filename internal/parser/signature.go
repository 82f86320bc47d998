package parser

import "qserver/internal/pgerr"

// SplitSignature cuts text such as f(int, numeric(10, 2)) into the name and each type.
func SplitSignature(text string) (name string, argTypes []string, err error) {
	l, err := tokenize(text)
	if err != nil {
		return "", nil, err
	}
	open := l.qualifiedEnd(0)
	switch {
	case !l.is(open, "("):
		return "", nil, pgerr.New(pgerr.InvalidTextRepresentation, "expected a left parenthesis")
	case l.at(open).partner < 0 || l.after(open) != len(l.tokens):
		return "", nil, pgerr.New(pgerr.InvalidTextRepresentation, "expected a right parenthesis")
	}
	for first, i := open+1, open+1; i < len(l.tokens); i = l.after(i) {
		if l.is(i, ",") || (i == len(l.tokens)-1 && i > open+1) {
			argTypes, first = append(argTypes, text[l.at(first).start:l.at(i).start]), i+1
		}
	}
	return text[:l.at(open).start], argTypes, nil
}
