package partition

import (
	"cmp"
	"fmt"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// maxPartitions is the most direct partitions that a table has.
const maxPartitions = 10_000

// CheckNew refuses the bound of a new partition if it is empty, overlaps another's or is one too many.
func (m *Map) CheckNew(name string, bound *catalog.Bound, env *types.Env) error {
	var other *catalog.Relation
	switch {
	case m.count >= maxPartitions:
		return pgerr.New(pgerr.ProgramLimitExceeded,
			`table "%s" cannot have more than %d partitions`, m.Table.Name, maxPartitions)
	case bound.Default && m.Default != nil:
		return pgerr.New(pgerr.InvalidObjectDefinition,
			`partition "%s" conflicts with existing default partition "%s"`, name, m.Default.Name)
	case bound.Default:
	case m.strategy == catalog.ByList:
		for _, value := range ListedValues(bound) {
			other = cmp.Or(other, m.claimant([]types.Value{value}))
		}
	case m.strategy == catalog.ByHash:
		for _, modulus := range m.moduli {
			if max(modulus, bound.Modulus)%min(modulus, bound.Modulus) != 0 {
				return pgerr.New(pgerr.InvalidObjectDefinition,
					"every hash partition modulus must be a factor of the next larger modulus")
			}
			other = cmp.Or(other, m.sharingHashes(modulus, bound))
		}
	default:
		from, to := positionOf(bound.From), positionOf(bound.To)
		if m.compare(from, to) >= 0 {
			return pgerr.New(pgerr.InvalidObjectDefinition, `empty range bound specified for partition "%s"`, name).
				WithDetail("Specified lower bound %s is greater than or equal to upper bound %s.",
					m.limitsText(from, env), m.limitsText(to, env))
		}
		for _, existing := range m.near(from) {
			if m.compare(existing.from, to) >= 0 {
				break
			}
			if m.compare(from, existing.to) < 0 {
				other = existing.partition
				break
			}
		}
	}
	if other != nil {
		return pgerr.New(pgerr.InvalidObjectDefinition, `partition "%s" would overlap partition "%s"`, name, other.Name)
	}
	return nil
}

// sharingHashes returns the first partition with a modulus that has some of the rows of a bound, or nil.
func (x *index) sharingHashes(modulus int64, bound *catalog.Bound) *catalog.Relation {
	for _, each := range x.entries.From(residue(modulus, bound.Remainder%modulus)) {
		switch existing, smaller := each.partition.Bound, min(modulus, bound.Modulus); {
		case existing.Modulus == modulus && existing.Remainder%smaller == bound.Remainder%smaller:
			return each.partition
		case existing.Modulus != modulus || modulus <= bound.Modulus:
			return nil
		}
	}
	return nil
}

// BoundText returns a partition's bound as CREATE TABLE would have it.
func (m *Map) BoundText(bound *catalog.Bound, env *types.Env) string {
	switch {
	case bound.Default:
		return "DEFAULT"
	case m.strategy == catalog.ByHash:
		return fmt.Sprintf("FOR VALUES WITH (modulus %d, remainder %d)", bound.Modulus, bound.Remainder)
	case m.strategy == catalog.ByRange:
		return "FOR VALUES FROM " + m.limitsText(positionOf(bound.From), env) +
			" TO " + m.limitsText(positionOf(bound.To), env)
	}
	var texts []string
	for _, value := range ListedValues(bound) {
		texts = append(texts, literal(value, m.KeyTypes[0], env))
	}
	return "FOR VALUES IN (" + strings.Join(texts, ", ") + ")"
}

func (m *Map) limitsText(at position, env *types.Env) string {
	texts := make([]string, len(m.KeyTypes))
	for i := range texts {
		switch end := at.limit(i); {
		case end.infinite < 0:
			texts[i] = "MINVALUE"
		case end.infinite > 0:
			texts[i] = "MAXVALUE"
		default:
			texts[i] = literal(end.value, m.KeyTypes[i], env)
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// literal leaves out the quotes only where the text reads back as its own type.
func literal(value types.Value, t *types.Type, env *types.Env) string {
	switch {
	case value.Null:
		return "NULL"
	case t.Is(types.Bool):
		return fmt.Sprint(value.Bool())
	}
	text := t.FormatText(value, env)
	if text != "" && text[0] != '-' && (t.Is(types.Int4) || (t.Is(types.Numeric) && strings.Contains(text, "."))) {
		return text
	}
	return parser.QuoteLiteral(text)
}
