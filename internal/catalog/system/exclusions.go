package system

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// OperatorFamily returns the name of the family of an operator class or, for none, of a type's default class.
// It returns "" if there is no such class.
func (n Namer) OperatorFamily(method, class string, t *types.Type) string {
	id := n.operatorClass(methodNamed(method), class, t)
	for _, members := range n.allMembers() {
		for _, each := range members.classes {
			if idOf(each["oid"]) == id {
				return each["opcname"].Bytes
			}
		}
	}
	for _, each := range operatorClasses() {
		if idOf(each["oid"]) != id {
			continue
		}
		for _, family := range recordedRows("pg_opfamily") {
			if idOf(family["oid"]) == idOf(each["opcfamily"]) {
				return family["opfname"].Bytes
			}
		}
	}
	return ""
}

// exclusionOperators returns the ID of each operator of a constraint, or 0 for one of an extension.
func exclusionOperators(table *catalog.Relation, key *catalog.Key) []types.OID {
	ids := make([]types.OID, len(key.Operators))
	for i, name := range key.Operators {
		input := IndexedAs(table.ColumnByID(key.Columns[i]).Type).OID
		for id, operator := range recordedOperators() {
			if operator["oprname"].Bytes == name && idOf(operator["oprleft"]) == input &&
				idOf(operator["oprright"]) == input {
				ids[i] = id
			}
		}
	}
	return ids
}

func (in *Inspector) exclusionDefinition(table *catalog.Relation, key *catalog.Key, pretty bool) (string, error) {
	index := in.object(key.ID).(*catalog.Index)
	terms := make([]string, len(index.Terms))
	for i, term := range index.Terms {
		sql, err := in.keyText(table, term.Column, term.Expression, pretty)
		if err != nil {
			return "", err
		}
		terms[i] = sql + in.termOptions(term) + " WITH " +
			in.spellOperator(key.Operators[i], table.ColumnByID(key.Columns[i]).Type)
	}
	sql := "EXCLUDE USING " + index.Method + " (" + strings.Join(terms, ", ") + ")" + includeClause(table, index)
	if index.Predicate == nil {
		return sql, nil
	}
	predicate, _, err := in.Server.Expression(index.Predicate, table, nil, pretty)
	return sql + " WHERE (" + predicate + ")", err
}

// spellOperator names the schema of an extension's type's operator if the search path would not find it.
func (n Namer) spellOperator(name string, t *types.Type) string {
	if own, ok := n.object(t.OID).(*catalog.ExtensionType); ok && !n.isSearched(own.Identity().Name.Parent) {
		return "OPERATOR(" + n.NameSchema(own.Identity().Name.Parent) + "." + name + ")"
	}
	return name
}
