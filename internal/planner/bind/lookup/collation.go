package lookup

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

// Collation returns the collation that a clause gives to values of a type.
func (n Names) Collation(clause *pg.CollateClause, t *types.Type) (types.Collation, error) {
	at := clause.Location
	if t.Collation() == "" && !t.Is(types.Unknown) {
		return "", pgerr.New(pgerr.DatatypeMismatch, "collations are not supported by type %s", t).At(at)
	}
	if n.Pinned != nil && n.Pinned.Objects[at] != 0 {
		return types.UserCollation(n.Pinned.Objects[at]), nil
	}
	schema, name, err := n.QualifiedName(clause.Collname, at)
	if err != nil {
		return "", err
	}
	var predefined *locale.Predefined
	if schema == "" || schema == tree.SystemSchema {
		predefined = locale.Named(name)
	}
	if predefined != nil && predefined.IsInstalled() {
		return types.Collation(name), nil
	}
	if n.Definitions != nil && n.Pinned == nil {
		if own := n.Definitions.CollationNamed(schema, name); own != nil {
			if n.Pinning != nil {
				n.Pinning.Objects[at] = own.ID
			}
			return types.UserCollation(own.ID), nil
		}
	}
	if err := n.CheckSchema(schema, at); err != nil {
		return "", err
	}
	missing := pgerr.New(pgerr.UndefinedObject, `collation "%s" for encoding "UTF8" does not exist`,
		tree.Dotted(clause.Collname)).At(at)
	switch {
	case predefined != nil:
		return "", missing.WithHint(locale.InstallHint)
	case strings.HasSuffix(name, locale.ICUSuffix) && locale.IsLanguage(strings.TrimSuffix(name, locale.ICUSuffix)):
		return "", pgerr.Unsupported(`collation "%s"`, name).At(at)
	}
	return "", missing
}
