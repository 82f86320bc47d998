package names

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// objectKinds says how each of regtype and its like finds and names its objects.
var objectKinds = map[types.OID]struct {
	find func(system.Namer, string) (types.OID, error)
	name func(system.Namer, types.OID) string
}{
	types.RegType.OID:      {system.Namer.FindType, system.Namer.NameType},
	types.RegProc.OID:      {system.Namer.FindFunction, system.Namer.NameFunction},
	types.RegProcedure.OID: {system.Namer.FindProcedure, system.Namer.NameProcedure},
	types.RegNamespace.OID: {system.Namer.FindSchema, system.Namer.NameSchema},
	types.RegRole.OID:      {system.Namer.FindRole, system.Namer.NameRole},

	types.RegConfig.OID:     {system.Namer.FindSearchConfig, system.Namer.NameSearchConfig},
	types.RegDictionary.OID: {system.Namer.FindDictionary, system.Namer.NameDictionary},
}

// FindObject implements types.ObjectNames.
func (s *Scope) FindObject(kind *types.Type, name string) (types.OID, error) {
	if kind.Is(types.RegClass) {
		return s.findRelationID(name)
	}
	return objectKinds[kind.OID].find(s.Namer(), name)
}

// NameObject implements types.ObjectNames.
func (s *Scope) NameObject(kind *types.Type, id types.OID) string {
	if kind.Is(types.RegClass) {
		return s.nameRelation(id)
	}
	return objectKinds[kind.OID].name(s.Namer(), id)
}

func (s *Scope) findRelationID(text string) (types.OID, error) {
	relation, err := s.Written(text)
	if err != nil {
		return 0, err
	}
	return relation.ID, nil
}

func (s *Scope) nameRelation(id types.OID) string {
	if relation := catalog.AsRelation(s.Object(id)); relation != nil {
		return s.Spell(relation)
	}
	return ""
}

// Written returns the relation whose name a string holds, quoted and qualified as in SQL.
func (s *Scope) Written(text string) (*catalog.Relation, error) {
	parts, err := system.SplitName(text)
	if err != nil {
		return nil, err
	}
	name, err := Dotted(parts)
	if err != nil {
		return nil, err
	}
	return s.Readable(name)
}

// Dotted returns the name that has some parts, of which there is at least one.
func Dotted(parts []string) (*pg.RangeVar, error) {
	if len(parts) > 3 {
		return nil, pgerr.New(pgerr.SyntaxError,
			"improper relation name (too many dotted names): %s", strings.Join(parts, "."))
	}
	parts = append(make([]string, 3-len(parts)), parts...)
	return &pg.RangeVar{Catalogname: parts[0], Schemaname: parts[1], Relname: parts[2], Inh: true, Location: -1}, nil
}
