package ddl

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// casualty is an object that a DROP removes.
type casualty struct {
	object catalog.Object
	// cause is the object through which it was reached, or nil if the statement names it.
	cause catalog.Object
}

// dropObjects drops the targets, and with cascade all that depends on them.
func (c *Context) dropObjects(targets []catalog.Object, cascade bool) error {
	casualties := findCasualties(c.Names.Catalog, targets)
	var lines []string
	for _, each := range slices.Backward(casualties) {
		switch {
		case each.cause == nil:
		case cascade:
			lines = append(lines, "drop cascades to "+c.describe(each.object))
		default:
			lines = append(lines, c.describe(each.object)+" depends on "+c.describe(each.cause))
		}
	}
	if len(lines) > 0 && !cascade {
		return c.stillNeeded(targets).WithDetail("%s", summarize(lines)).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	}
	for _, each := range casualties {
		if err := c.Storage.Drop(c.Ctx, each.object.Identity().ID); err != nil {
			return err
		}
	}
	switch {
	case len(lines) == 1:
		c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, pgerr.SuccessfulCompletion, "%s", lines[0]))
	case len(lines) > 1:
		c.Session.Notify(pgerr.Notice(pgerr.SeverityNotice, pgerr.SuccessfulCompletion, "drop cascades to %d other objects", len(lines)).
			WithDetail("%s", summarize(lines)))
	}
	return nil
}

// findCasualties lists the targets and their dependents, each after those that depend on it.
func findCasualties(objects *catalog.Catalog, targets []catalog.Object) []casualty {
	dependents := map[types.OID][]catalog.Object{}
	for object := range catalog.All[catalog.Object](objects) {
		for _, id := range object.Dependencies() {
			dependents[id] = append(dependents[id], object)
		}
	}
	var casualties []casualty
	seen := map[types.OID]bool{}
	var visit func(object, cause catalog.Object)
	visit = func(object, cause catalog.Object) {
		id := object.Identity().ID
		if seen[id] {
			return
		}
		seen[id] = true
		for _, dependent := range slices.Backward(dependents[id]) {
			visit(dependent, object)
		}
		if slices.Contains(targets, object) {
			cause = nil
		}
		casualties = append(casualties, casualty{object, cause})
	}
	for _, target := range targets {
		visit(target, nil)
	}
	return casualties
}

func (c *Context) stillNeeded(targets []catalog.Object) *pgerr.Error {
	if len(targets) > 1 {
		return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop desired object(s) because other objects depend on them")
	}
	return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop %s because other objects depend on it", c.describe(targets[0]))
}

func summarize(lines []string) string {
	const limit = 100
	if len(lines) > limit {
		lines = append(lines[:limit:limit], fmt.Sprintf("and %d other objects", len(lines)-limit))
	}
	return strings.Join(lines, "\n")
}

// describe names an object with its kind, as messages do.
func (c *Context) describe(object catalog.Object) string {
	if relation, ok := object.(*catalog.Relation); ok {
		return relationNouns[relation.Kind] + " " + c.Names.Spell(relation)
	}
	return "schema " + object.Identity().Name.Text
}
