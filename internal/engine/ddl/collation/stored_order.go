package collation

import (
	"cmp"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/locale"
)

func collations(c *edit.Context) catalog.Collations {
	return catalog.Collations{Env: c.Kernels.Env, Find: c.Names.Object}
}

// orderWithin returns a linguistic order that some text within a type's values has, or nil.
func orderWithin(c *edit.Context, t *types.Type, collation types.Collation) (*locale.Order, error) {
	element := cmp.Or(t.Elem, t).Plain()
	switch {
	case element.Is(types.JSONB):
		return c.Kernels.Env.Order, nil
	case t.Collation() != "":
		return collations(c).Order(cmp.Or(collation, t.Collation()))
	}
	if composite, ok := c.Names.Object(element.OID).(*catalog.Relation); ok && element.IsRecord() {
		for _, field := range composite.Columns {
			if order, err := orderWithin(c, field.Type, field.Collation); order != nil || err != nil {
				return order, err
			}
		}
	}
	return nil, nil
}

// OfRangeKey returns the locale that orders the bounds of a range partition's key, which is zero for bytes.
func OfRangeKey(c *edit.Context, t *types.Type, collation types.Collation) (none locale.Locale, _ error) {
	switch order, err := orderWithin(c, t, collation); {
	case order == nil:
		return none, err
	case cmp.Or(t.Elem, t).IsRecord():
		return none, pgerr.Unsupported("a range partition key with fields of a linguistic collation")
	default:
		return order.Locale, nil
	}
}

// CheckSubtype refuses a range type whose bounds have a linguistic order. Ranges are compared by their type alone,
// in storage too.
func CheckSubtype(c *edit.Context, bound *catalog.Column) error {
	order, err := orderWithin(c, bound.Type, bound.Collation)
	if order != nil {
		return pgerr.Unsupported("a range type over text of a linguistic collation").
			WithHint(`Give it COLLATION = "C".`)
	}
	return err
}
