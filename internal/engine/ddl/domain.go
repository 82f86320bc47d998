package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) createDomain(create *pg.CreateDomainStmt) (err error) {
	domain := &catalog.Domain{ID: c.Store.NewOID(), ArrayType: c.Store.NewOID()}
	if domain.Schema, domain.Name, err = c.newName(create.Domainname); err != nil {
		return err
	}
	over, err := c.Session.Binder().TypeName(create.TypeName)
	if err != nil {
		return pgerr.From(err).Unlocated()
	}
	domain.Value = catalog.NewDomainValue(over)
	domain.Value.Default = catalog.DefaultOf(domain.Value, c.Names.Object)
	switch err := c.setCollation(domain.Value, create.CollClause); {
	case err != nil:
		return err
	case over.Category == types.CategoryPseudo || over.Is(types.Unknown):
		return pgerr.New(pgerr.DatatypeMismatch, `"%s" is not a valid base type for a domain`, over)
	}
	clauses := map[pg.ConstrType]int{}
	for _, node := range create.Constraints {
		declared := node.GetConstraint()
		clauses[declared.Contype]++
		switch {
		case clauses[pg.ConstrType_CONSTR_DEFAULT] > 1:
			return pgerr.New(pgerr.SyntaxError, "multiple default expressions")
		case clauses[pg.ConstrType_CONSTR_NULL] > 0 && clauses[pg.ConstrType_CONSTR_NOTNULL] > 0:
			return pgerr.New(pgerr.SyntaxError, "conflicting NULL/NOT NULL constraints")
		}
		if err := c.addDomainClause(domain, declared); err != nil {
			return err
		}
	}
	return c.put(domain)
}

// tableClauses are those of a column that a domain cannot have.
var tableClauses = map[pg.ConstrType]string{
	pg.ConstrType_CONSTR_UNIQUE: "unique", pg.ConstrType_CONSTR_PRIMARY: "primary key",
	pg.ConstrType_CONSTR_FOREIGN:  "foreign key",
	pg.ConstrType_CONSTR_IDENTITY: "identity", pg.ConstrType_CONSTR_GENERATED: "generation",
}

func (c *Context) addDomainClause(domain *catalog.Domain, declared *pg.Constraint) error {
	switch kind := declared.Contype; {
	case kind == pg.ConstrType_CONSTR_DEFAULT:
		return c.setDomainDefault(domain, declared.RawExpr)
	case kind == pg.ConstrType_CONSTR_CHECK:
		return c.addDomainCheck(domain, declared)
	case kind == pg.ConstrType_CONSTR_NULL || kind == pg.ConstrType_CONSTR_NOTNULL:
		domain.Value.NotNull = kind == pg.ConstrType_CONSTR_NOTNULL
		return nil
	case tableClauses[kind] != "":
		return pgerr.New(pgerr.SyntaxError, "%s constraints not possible for domains", tableClauses[kind])
	}
	return pgerr.New(pgerr.FeatureNotSupported, "specifying constraint deferrability not supported for domains")
}

func (c *Context) setDomainDefault(domain *catalog.Domain, value *pg.Node) error {
	// Errors name the domain where they would name a column.
	named := &catalog.Column{Name: domain.Name, Type: domain.Value.Type}
	err := c.setDefault(named, value)
	domain.Value.Default = named.Default
	return err
}

func (c *Context) addDomainCheck(domain *catalog.Domain, declared *pg.Constraint) (err error) {
	table := domain.AsTable()
	check := &catalog.Check{ID: c.Store.NewOID(), Name: declared.Conname, NotValid: declared.SkipValidation}
	switch {
	case declared.IsNoInherit:
		return pgerr.New(pgerr.InvalidObjectDefinition, "check constraints for domains cannot be marked NO INHERIT")
	case check.Name == "":
		check.Name = chooseName(domain.Name, nil, "check", c.constraintNameTaken(table))
	case table.HasConstraint(check.Name):
		return pgerr.New(pgerr.DuplicateObject,
			`constraint "%s" for domain "%s" already exists`, check.Name, domain.Name)
	}
	check.Condition, err = c.definer().StoreCheck(declared.RawExpr, table)
	domain.Checks = append(domain.Checks, check)
	return err
}

// findDomain takes the name of a domain as DROP or as ALTER has it.
func findDomain(c *Context, node *pg.Node) (catalog.Object, bool, error) {
	t, err := c.Session.Binder().TypeName(cmp.Or(node.GetTypeName(), &pg.TypeName{Names: node.GetList().GetItems()}))
	switch {
	case err != nil:
		return nil, pgerr.Is(err, pgerr.UndefinedObject), pgerr.From(err).Unlocated()
	case t.Domain == nil:
		return nil, false, pgerr.New(pgerr.WrongObjectType, "%s is not a domain", t)
	}
	return c.Names.Object(t.Domain.OID), false, nil
}

// alteredDomain returns a clone of a domain that the role owns.
func (c *Context) alteredDomain(name *pg.Node) (*catalog.Domain, error) {
	object, _, err := findDomain(c, name)
	if err != nil {
		return nil, err
	}
	return object.(*catalog.Domain).Clone(), c.requireOwner(object)
}

// The actions of ALTER DOMAIN, with the letters of the parse tree.
const (
	domainDefault            = "T"
	domainDropNotNull        = "N"
	domainSetNotNull         = "O"
	domainAddConstraint      = "C"
	domainDropConstraint     = "X"
	domainValidateConstraint = "V"
)

func (c *Context) alterDomain(alter *pg.AlterDomainStmt) error {
	domain, err := c.alteredDomain(pg.MakeListNode(alter.TypeName))
	if err != nil {
		return err
	}
	// added has just the constraint that stored values are not yet known to meet.
	added := &catalog.Domain{
		ID: domain.ID, Schema: domain.Schema, Name: domain.Name, Value: catalog.NewDomainValue(domain.Value.Type),
	}
	check, declared := domain.AsTable().Check(alter.Name), alter.Def.GetConstraint()
	switch action := alter.Subtype; {
	case action == domainDefault:
		err = c.setDomainDefault(domain, alter.Def)
	case action == domainDropNotNull:
		domain.Value.NotNull = false
	case action == domainSetNotNull || declared.GetContype() == pg.ConstrType_CONSTR_NOTNULL:
		domain.Value.NotNull, added.Value.NotNull = true, true
	case action == domainAddConstraint:
		if err = c.addDomainCheck(domain, declared); err == nil && !declared.SkipValidation {
			added.Checks = domain.Checks[len(domain.Checks)-1:]
		}
	case check == nil:
		return c.skipOrFail(alter.MissingOk, pgerr.SuccessfulCompletion,
			pgerr.New(pgerr.UndefinedObject, `constraint "%s" of domain "%s" does not exist`, alter.Name, domain.Name))
	case action == domainDropConstraint:
		return c.dropParts(alter.Behavior, depend.Part{Object: domain.ID, Constraint: check.ID})
	case action == domainValidateConstraint:
		check.NotValid, added.Checks = false, []*catalog.Check{check}
	}
	if err != nil {
		return err
	}
	if err := c.put(domain); err != nil || (len(added.Checks) == 0 && !added.Value.NotNull) {
		return err
	}
	return c.validateDomain(added)
}

func (c *Context) renameDomainCheck(rename *pg.RenameStmt) error {
	domain, err := c.alteredDomain(rename.Object)
	if err != nil {
		return err
	}
	check := domain.AsTable().Check(rename.Subname)
	switch {
	case check == nil:
		return pgerr.New(pgerr.UndefinedObject,
			`constraint "%s" for domain %s does not exist`, rename.Subname, domain.Name)
	case domain.AsTable().HasConstraint(rename.Newname):
		return pgerr.New(pgerr.DuplicateObject,
			`constraint "%s" for domain %s already exists`, rename.Newname, domain.Name)
	}
	check.Name = rename.Newname
	return c.put(domain)
}

// validateDomain tests a domain's new constraint on every stored value of it.
func (c *Context) validateDomain(added *catalog.Domain) error {
	defer c.onBehalfOf(c.Names.Role)()
	for _, table := range slices.Collect(catalog.All[*catalog.Relation](c.Names.Catalog)) {
		for _, column := range table.Columns {
			if (table.Kind != catalog.Table && table.Kind != catalog.MaterializedView) ||
				!holdsDomain(column.Type, added.ID) {
				continue
			}
			// A new version of the table keeps its writers out.
			if err := c.save(table); err != nil {
				return err
			}
			switch err := c.validate().Domains(c.relation(table.ID), column, added); {
			case pgerr.Is(err, pgerr.NotNullViolation):
				return c.validate().Violation(table, "", pgerr.NotNullViolation,
					`column "%s" of table "%s" contains null values`, column.Name, table.Name)
			case pgerr.Is(err, pgerr.CheckViolation):
				return c.validate().Violation(table, "", pgerr.CheckViolation,
					`column "%s" of table "%s" contains values that violate the new constraint`,
					column.Name, table.Name)
			case err != nil:
				return err
			}
		}
	}
	return nil
}

func holdsDomain(t *types.Type, id types.OID) bool {
	if t.Domain != nil {
		return t.Domain.OID == id || holdsDomain(t.Domain.Over, id)
	}
	return (t.Elem != nil && holdsDomain(t.Elem, id)) ||
		slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holdsDomain(f.Type, id) })
}

// removeDomainPart drops a domain's default or one of its checks.
func (c *Context) removeDomainPart(domain *catalog.Domain, p depend.Part) error {
	table := domain.AsTable().Clone()
	p.RemoveFrom(table)
	domain = domain.Clone()
	domain.Value, domain.Checks = table.Columns[0], table.Checks
	return c.put(domain)
}
