package system

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/parser"
	"qserver/internal/types"
)

// partitionConstraintDefinition prints the condition that the bounds of a partition, and of those above it, put on its
// rows.
func partitionConstraintDefinition(in *Inspector, id types.OID, _ bool) (string, error) {
	var terms []string
	for table := in.relation(id); table != nil && table.Bound != nil; table = in.Catalog.Parent(table) {
		parent := in.Catalog.Parent(table)
		keys, err := in.partitionKeyTexts(parent)
		if err != nil {
			return "", err
		}
		terms = append(boundPrinter{in, parent, keys}.terms(table.Bound), terms...)
	}
	return joinTerms(terms, "AND"), nil
}

func joinTerms(terms []string, operator string) string {
	joined := strings.Join(terms, " "+operator+" ")
	return either(len(terms) > 1, "("+joined+")", joined)
}

// boundPrinter turns the bounds of a table's partitions into conditions on its keys.
type boundPrinter struct {
	*Inspector
	parent *catalog.Relation
	keys   []string
}

func (p boundPrinter) terms(bound *catalog.Bound) []string {
	switch {
	case bound.Default:
		var others []string
		for _, sibling := range p.Catalog.Partitions(p.parent.ID) {
			if !sibling.Bound.Default {
				others = append(others, joinTerms(p.terms(sibling.Bound), "AND"))
			}
		}
		return either(len(others) > 0, []string{"(NOT " + joinTerms(others, "OR") + ")"}, nil)
	case p.parent.Partitioning.Strategy == catalog.ByHash:
		return []string{
			fmt.Sprintf("satisfies_hash_partition('%d'::oid, %d, %d, %s)",
				p.parent.ID, bound.Modulus, bound.Remainder, strings.Join(p.keys, ", ")),
		}
	case p.parent.Partitioning.Strategy == catalog.ByList:
		return p.listTerms(partition.ListedValues(bound))
	}
	terms := each(p.keys, func(key string) string { return "(" + key + " IS NOT NULL)" })
	return slices.DeleteFunc(append(terms, p.limitTerm(bound.From, ">"), p.limitTerm(bound.To, "<")),
		func(term string) bool { return term == "" })
}

func (p boundPrinter) constant(key int, value types.Value) string {
	t := p.parent.PartitionKeyTypes()[key]
	shown := t.FormatText(value, p.Context.Env)
	return either(t.Is(types.Int4) && value.Word >= 0, shown, parser.QuoteLiteral(shown)+"::"+p.SpellType(t))
}

func (p boundPrinter) listTerms(values []types.Value) []string {
	var constants []string
	for _, value := range values {
		if !value.Null {
			constants = append(constants, p.constant(0, value))
		}
	}
	listed := strings.Join(constants, ", ")
	test := "(" + p.keys[0] + " = " + either(len(constants) > 1, "ANY (ARRAY["+listed+"])", listed) + ")"
	isNull := "(" + p.keys[0] + " IS NULL)"
	switch len(constants) {
	case 0:
		return []string{isNull}
	case len(values):
		return []string{"(" + p.keys[0] + " IS NOT NULL)", test}
	}
	return []string{"(" + isNull + " OR " + test + ")"}
}

// limitTerm compares the keys, in order, with one end of a range. It is "" for no limit.
func (p boundPrinter) limitTerm(limits []catalog.RangeLimit, operator string) string {
	var equal, ways []string
	for i, limit := range limits {
		if limit.Infinite != 0 {
			break
		}
		isIncluded := operator == ">" && i == len(limits)-1
		if i+1 < len(limits) {
			isIncluded = limits[i+1].Infinite == either(operator == ">", -1, 1)
		}
		value, _ := types.CutPacked(string(limit.Value))
		compare := func(by string) string { return "(" + p.keys[i] + " " + by + " " + p.constant(i, value) + ")" }
		ways = append(ways, joinTerms(append(slices.Clip(equal), compare(operator+either(isIncluded, "=", ""))), "AND"))
		equal = append(equal, compare("="))
	}
	return joinTerms(ways, "OR")
}

// ancestors returns a table or index that is partitioned or a partition, and those above it.
func (n Namer) ancestors(id types.OID) (chain []types.OID) {
	if parentOf(n.object(id)) == 0 && !n.isPartitioned(id) {
		return nil
	}
	for ; id != 0; id = parentOf(n.object(id)) {
		chain = append(chain, id)
	}
	return chain
}

func (n Namer) isPartitioned(id types.OID) bool {
	if index, ok := n.object(id).(*catalog.Index); ok {
		id = index.Table
	}
	table := n.Catalog.RelationByID(id)
	return table != nil && table.ShowsPartitions()
}

func partitionAncestors(in *Inspector, args []types.Value) ([]types.Value, error) {
	return each(in.ancestors(idOf(args[0])), number), nil
}

func partitionRoot(in *Inspector, args []types.Value) (types.Value, error) {
	if chain := in.ancestors(idOf(args[0])); chain != nil {
		return number(chain[len(chain)-1]), nil
	}
	return null, nil
}

func partitionTree(in *Inspector, args []types.Value) (values []types.Value, _ error) {
	if in.ancestors(idOf(args[0])) == nil {
		return nil, nil
	}
	for level, members := 0, []types.OID{idOf(args[0])}; len(members) > 0; level++ {
		var next []types.OID
		for _, id := range members {
			parent := parentOf(in.object(id))
			values = append(values, number(id), when(parent != 0, number(parent)),
				flag(!in.isPartitioned(id)), number(level))
			next = append(next, idsOf(in.Catalog.PartitionObjects(id))...)
		}
		members = next
	}
	return values, nil
}
