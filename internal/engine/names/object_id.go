package names

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// objectKinds says how each of regclass and its like finds and names its objects.
var objectKinds = map[types.OID]struct {
	find func(*Scope, string) (types.OID, error)
	name func(*Scope, types.OID) string
}{
	types.RegClass.OID: {(*Scope).findRelationID, (*Scope).nameRelation},
}

// FindObject implements types.ObjectNames.
func (s *Scope) FindObject(kind *types.Type, name string) (types.OID, error) {
	return objectKinds[kind.OID].find(s, name)
}

// NameObject implements types.ObjectNames.
func (s *Scope) NameObject(kind *types.Type, id types.OID) string {
	return objectKinds[kind.OID].name(s, id)
}

func (s *Scope) findRelationID(text string) (types.OID, error) {
	relation, err := s.Written(text)
	if err != nil {
		return 0, err
	}
	return relation.ID, nil
}

func (s *Scope) nameRelation(id types.OID) string {
	if relation := catalog.AsRelation(s.Catalog.Object(id)); relation != nil {
		return s.Spell(relation)
	}
	return ""
}

// Written returns the relation whose name a string holds, quoted and qualified as in SQL.
func (s *Scope) Written(text string) (*catalog.Relation, error) {
	parts, ok := parser.SplitIdentifiers(text, '.')
	if !ok || len(parts) == 0 {
		return nil, pgerr.New(pgerr.InvalidName, "invalid name syntax")
	}
	name, err := Dotted(parts)
	if err != nil {
		return nil, err
	}
	return s.Existing(name)
}

// Dotted returns the name that has some parts, of which there is at least one.
func Dotted(parts []string) (*pg.RangeVar, error) {
	if len(parts) > 3 {
		return nil, pgerr.New(pgerr.SyntaxError, "improper relation name (too many dotted names): %s", strings.Join(parts, "."))
	}
	parts = append(make([]string, 3-len(parts)), parts...)
	return &pg.RangeVar{Catalogname: parts[0], Schemaname: parts[1], Relname: parts[2], Inh: true, Location: -1}, nil
}
