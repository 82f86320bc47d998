package ddl

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/policy"
	"qserver/internal/engine/ddl/trigger"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

func (c *Context) comment(statement *pg.CommentStmt) error {
	subject, err := c.commentSubject(statement)
	if err == nil {
		err = c.requireOwner(c.Names.Object(subject.Object))
	}
	if err != nil {
		return err
	}
	comment := &catalog.Comment{Subject: subject, Text: statement.Comment}
	switch existing := c.Names.Catalog.Comment(subject); {
	case existing != nil && comment.Text == "" && subject.Object != catalog.PublicSchema:
		return c.dropParts(pg.DropBehavior_DROP_RESTRICT, depend.Whole(existing))
	case existing != nil:
		comment.ID = existing.ID
	// The schema public starts with a comment, which an empty one hides.
	case comment.Text == "" && subject.Object != catalog.PublicSchema:
		return nil
	default:
		comment.ID = c.Store.NewOID()
	}
	return c.put(comment)
}

func (c *Context) commentSubject(statement *pg.CommentStmt) (catalog.Subject, error) {
	if statement.Objtype == pg.ObjectType_OBJECT_COLUMN || statement.Objtype == pg.ObjectType_OBJECT_TABCONSTRAINT {
		return c.tablePartSubject(names.Strings(statement.Object.GetList().Items),
			statement.Objtype == pg.ObjectType_OBJECT_COLUMN)
	}
	if statement.Objtype == pg.ObjectType_OBJECT_TRIGGER {
		return trigger.Subject(c.Edit(), statement.Object)
	}
	if statement.Objtype == pg.ObjectType_OBJECT_POLICY {
		return policy.Subject(c.Edit(), statement.Object)
	}
	if statement.Objtype == pg.ObjectType_OBJECT_DOMCONSTRAINT {
		return domainConstraintSubject(c, statement.Object.GetList().Items)
	}
	find := dropKinds[statement.Objtype]
	if find == nil {
		return catalog.Subject{}, pgerr.Unsupported("a comment on an object of this kind")
	}
	object, _, err := find(c, statement.Object)
	switch parts := names.Strings(statement.Object.GetList().GetItems()); {
	case err == nil:
		return catalog.Subject{Object: object.Identity().ID}, nil
	case statement.Objtype == pg.ObjectType_OBJECT_STATISTIC_EXT:
	case len(parts) > 0:
		// A missing relation is reported as one, whatever kind was asked for.
		if _, missing := c.Names.ExistingDotted(parts); missing != nil {
			return catalog.Subject{}, missing
		}
	}
	return catalog.Subject{}, err
}

// tablePartSubject takes the parts of a table's name, and then the name of its column or constraint.
func (c *Context) tablePartSubject(parts []string, isColumn bool) (subject catalog.Subject, _ error) {
	if len(parts) < 2 {
		return subject, pgerr.New(pgerr.SyntaxError, "column name must be qualified")
	}
	table, err := c.Names.ExistingDotted(parts[:len(parts)-1])
	if err != nil {
		return subject, err
	}
	name := parts[len(parts)-1]
	if !isColumn {
		if subject, found := system.ConstraintSubject(table, name); found {
			return subject, nil
		}
		return subject, pgerr.New(pgerr.UndefinedObject,
			`constraint "%s" for table "%s" does not exist`, name, table.Name)
	}
	if table.Kind == catalog.SequenceRelation || table.Kind == catalog.IndexRelation {
		return subject, wrongKind(table, `cannot set comment on relation "%s"`)
	}
	column := table.Column(name)
	if column == nil {
		return subject, pgerr.New(pgerr.UndefinedColumn,
			`column "%s" of relation "%s" does not exist`, name, strings.Join(parts[:len(parts)-1], "."))
	}
	return catalog.Subject{Object: table.ID, Column: column.ID}, nil
}

// domainConstraintSubject takes the name of a domain, and that of its constraint.
func domainConstraintSubject(c *Context, parts []*pg.Node) (catalog.Subject, error) {
	object, _, err := findDomain(c, parts[0])
	if err != nil {
		return catalog.Subject{}, err
	}
	domain, name := object.(*catalog.Domain), parts[1].GetString_().Sval
	subject, found := system.ConstraintSubject(domain.AsTable(), name)
	if !found {
		err = pgerr.New(pgerr.UndefinedObject, `constraint "%s" for domain %s does not exist`, name, domain.Name)
	}
	return subject, err
}
