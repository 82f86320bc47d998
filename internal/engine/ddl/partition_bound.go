package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

var strategyNames = map[catalog.Strategy]string{
	catalog.ByList: "list", catalog.ByRange: "range", catalog.ByHash: "hash",
}

// readBound reads FOR VALUES or DEFAULT, for a partition of parent.
func (c *Context) readBound(parent *catalog.Relation, spec *pg.PartitionBoundSpec) (bound *catalog.Bound, err error) {
	bound = &catalog.Bound{Parent: parent.ID, Default: spec.IsDefault}
	switch strategy := parent.Partitioning.Strategy; {
	case spec.IsDefault && strategy == catalog.ByHash:
		err = pgerr.New(pgerr.InvalidTableDefinition, "a hash-partitioned table may not have a default partition")
	case spec.IsDefault && parent.Partitioning.Auto:
		err = pgerr.New(pgerr.InvalidObjectDefinition,
			`AUTO-partitioned table "%s" may not have a default partition`, parent.Name)
	case spec.IsDefault:
	case spec.Strategy != string(strategy):
		err = pgerr.New(pgerr.InvalidTableDefinition,
			"invalid bound specification for a %s partition", strategyNames[strategy]).At(spec.Location)
	case strategy == catalog.ByList:
		bound.Values, err = c.listedValues(parent, spec.Listdatums)
	case strategy == catalog.ByRange:
		if bound.From, err = c.rangeLimits(parent, spec.Lowerdatums, "FROM"); err == nil {
			bound.To, err = c.rangeLimits(parent, spec.Upperdatums, "TO")
		}
	case spec.Modulus <= 0:
		err = pgerr.New(pgerr.InvalidTableDefinition,
			"modulus for hash partition must be an integer value greater than zero")
	case spec.Remainder >= spec.Modulus:
		err = pgerr.New(pgerr.InvalidTableDefinition, "remainder for hash partition must be less than modulus")
	default:
		bound.Modulus, bound.Remainder = int64(spec.Modulus), int64(spec.Remainder)
	}
	return bound, err
}

func (c *Context) listedValues(parent *catalog.Relation, nodes []*pg.Node) ([]byte, error) {
	var values []types.Value
	for _, node := range nodes {
		value, err := c.definer().PartitionBound(node, parent, 0)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return types.AppendRecord(nil, values), nil
}

var infiniteLimits = map[string]int{"minvalue": -1, "maxvalue": 1}

func (c *Context) rangeLimits(
	parent *catalog.Relation, nodes []*pg.Node, keyword string,
) ([]catalog.RangeLimit, error) {
	if len(nodes) != len(parent.Partitioning.Keys) {
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"%s must specify exactly one value per partitioning column", keyword)
	}
	limits := make([]catalog.RangeLimit, len(nodes))
	for i, node := range nodes {
		if word := names.Strings(node.GetColumnRef().GetFields()); len(word) == 1 {
			limits[i].Infinite = infiniteLimits[word[0]]
		}
		if i > 0 && limits[i-1].Infinite != 0 && limits[i].Infinite != limits[i-1].Infinite {
			return nil, pgerr.New(pgerr.DatatypeMismatch, "every bound following %[1]s must also be %[1]s",
				map[int]string{-1: "MINVALUE", 1: "MAXVALUE"}[limits[i-1].Infinite])
		}
		if limits[i].Infinite != 0 {
			continue
		}
		switch value, err := c.definer().PartitionBound(node, parent, i); {
		case err != nil:
			return nil, err
		case value.Null:
			return nil, pgerr.New(pgerr.InvalidObjectDefinition, "cannot specify NULL in range bound")
		default:
			limits[i].Value = types.AppendPacked(nil, value)
		}
	}
	return limits, nil
}
