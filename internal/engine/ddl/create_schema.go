package ddl

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) createSchema(create *pg.CreateSchemaStmt) error {
	owner, err := c.access().Role(create.Authrole)
	if err != nil {
		return err
	}
	schema := &catalog.Schema{ID: c.Store.NewOID(), Name: cmp.Or(create.Schemaname, owner.Name)}
	err = cmp.Or(c.mayPut(schema, nil), c.access().RequireCanBecome(owner), checkSchemaName(schema.Name))
	switch {
	case err != nil:
		return err
	case c.Names.Schema(schema.Name) == nil:
		restore := c.onBehalfOf(owner.ID)
		err := c.put(schema)
		restore()
		if err != nil {
			return err
		}
		return c.createElements(schema, owner, create.SchemaElts)
	case create.IfNotExists:
		c.skip(pgerr.DuplicateSchema, schema.Identity().Name.Taken())
		return nil
	}
	return schema.Identity().Name.Taken()
}

// createElements runs the statements within CREATE SCHEMA, as its owner and with it first in the search path.
func (c *Context) createElements(schema *catalog.Schema, owner *catalog.Role, elements []*pg.Node) error {
	defer func(role types.OID, path []string) {
		c.Names.Role, c.Names.SearchPath = role, path
	}(c.Names.Role, c.Names.SearchPath)
	c.Names.Role, c.Names.SearchPath = owner.ID, slices.Concat([]string{schema.Name}, c.Names.SearchPath)
	var passes [elementKinds][]*pg.Node
	for _, element := range elements {
		element = proto.CloneOf(element)
		kind, name := elementKind(element)
		switch {
		case name == nil:
		case name.Schemaname != "" && name.Schemaname != schema.Name:
			return pgerr.New(pgerr.InvalidSchemaDefinition,
				"CREATE specifies a schema (%s) different from the one being created (%s)",
				name.Schemaname, schema.Name)
		default:
			name.Schemaname = schema.Name
		}
		passes[kind] = append(passes[kind], element)
	}
	for _, element := range slices.Concat(passes[:]...) {
		if _, err := Command(element)(c); err != nil {
			return err
		}
	}
	return nil
}

// The kinds of element in CREATE SCHEMA, in the order in which they are made.
const (
	sequenceElement = iota
	tableElement
	viewElement
	indexElement
	triggerElement
	otherElement
	elementKinds
)

// elementKind also returns the relation that an element creates or indexes, or nil.
func elementKind(element *pg.Node) (int, *pg.RangeVar) {
	switch e := element.Node.(type) {
	case *pg.Node_CreateSeqStmt:
		return sequenceElement, e.CreateSeqStmt.Sequence
	case *pg.Node_CreateStmt:
		return tableElement, e.CreateStmt.Relation
	case *pg.Node_ViewStmt:
		return viewElement, e.ViewStmt.View
	case *pg.Node_IndexStmt:
		return indexElement, e.IndexStmt.Relation
	case *pg.Node_CreateTrigStmt:
		return triggerElement, e.CreateTrigStmt.Relation
	}
	return otherElement, nil
}

func checkSchemaName(name string) error {
	if strings.HasPrefix(name, "pg_") {
		return pgerr.New(pgerr.ReservedName, `unacceptable schema name "%s"`, name).
			WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	}
	return nil
}
