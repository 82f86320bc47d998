package mysqldump

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"qserver/internal/pgerr"
)

// generation is how a generated column gets its values, which must be those that it had in MySQL.
//
// MariaDB dumps them. They are loaded beside the computed ones, and take their place if any differ. MySQL dumps none,
// so there the translation must be right, and whatever it assumes is checked against the rows. If it is missing or
// wrong, a virtual column is left out, like the view that it amounts to, and a stored one fails the import.
type generation struct {
	source tokens
	stored bool
	// untranslated says why the database does not compute the column, if it does not.
	untranslated error
	assumes      assumptions
	// dumped is the quoted name of the column in which the dump's values wait, once it has been added.
	dumped string
	// lacksValues says that some rows came without a value.
	lacksValues bool
}

// assumptions are what must hold of the rows for a translation to give MySQL's values.
type assumptions struct {
	comparisons []textComparison
	exclusions  []exclusion
	// columns must have the values that they had in MySQL.
	columns []*column
}

// exclusion is a condition that no row may meet.
type exclusion struct{ condition, reason string }

func (cr *creation) planGeneration(c *column) {
	tr := &translator{dump: cr.dump, table: cr.table, generating: c}
	expression, err := tr.storedIn(c, c.generation.source)
	sql := "GENERATED ALWAYS AS (" + expression + ") STORED"
	if c.notNull {
		sql += " NOT NULL"
	}
	cr.ofColumn[c] = cr.plan(sql, err, func(refusal error) {
		c.generation.untranslated, c.generation.assumes = refusal, tr.assumes
		c.generated = refusal == nil
		if !c.generated {
			c.notNull = c.notNull && c.inKey
		}
	})
}

// loadedAs returns the quoted name of the column that takes the dump's values for c, or nothing if none does.
func (c *column) loadedAs() string {
	switch {
	case !c.generated:
		return quote(c.name)
	case c.generation != nil:
		return c.generation.dumped
	}
	return ""
}

// expectGenerated prepares for rows that have a generated column's values, or lack them.
func (d *dump) expectGenerated(t *table, c *column, given bool) error {
	g := c.generation
	switch {
	case !given:
		g.lacksValues = true
		if g.untranslated != nil && (g.stored || c.inKey) {
			return t.cannotGenerate(c, g.untranslated)
		}
	case c.generated && g.dumped == "":
		// Its capital sets it apart from the dump's own names.
		g.dumped = quote("Dumped " + strconv.Itoa(slices.Index(t.columns, c)))
		return d.db.Exec(fmt.Sprintf("ALTER TABLE %s ADD %s %s", t.qualified(), g.dumped, c.sqlType))
	}
	return nil
}

func (t *table) cannotGenerate(c *column, reason error) error {
	return pgerr.New(pgerr.FeatureNotSupported,
		"the dump lacks the values of generated column %s, and they cannot be computed as MySQL does: %v",
		t.describe(c), reason).
		WithHint("In MySQL, make it an ordinary column of a copy of the table, and dump that. " +
			"To load the rest with NULL there, remove its GENERATED clause from the dump.")
}

// finishGenerated settles each generated column, now that all rows are known.
func (d *dump) finishGenerated(t *table) error {
	for _, c := range t.columns {
		if c.generation == nil {
			continue
		}
		if err := d.settleGenerated(t, c); err != nil {
			return err
		}
	}
	t.columns = slices.DeleteFunc(t.columns, func(c *column) bool { return c.leftOut })
	return nil
}

func (d *dump) settleGenerated(t *table, c *column) error {
	g := c.generation
	wrong := g.untranslated
	if g.dumped != "" {
		replaced, err := d.preferDumped(t, c)
		if err != nil {
			return err
		}
		if replaced {
			wrong = errors.New("the dump has other values than its translation gives")
		}
	}
	if wrong == nil && g.lacksValues {
		var err error
		if wrong, err = d.refute(t, g.assumes); err != nil {
			return err
		}
	}
	switch {
	case wrong == nil:
		return nil
	case !g.lacksValues:
		d.notes.add(lostGeneration, "%s (%v)", t.describe(c), wrong)
		return nil
	case g.stored || c.inKey:
		return t.cannotGenerate(c, wrong)
	}
	c.leftOut = true
	d.notes.add(lostVirtual, "%s (%v)", t.describe(c), wrong)
	t.keys = slices.DeleteFunc(t.keys, func(k *key) bool {
		lost := slices.ContainsFunc(k.parts, func(part keyPart) bool { return t.column(part.column) == c })
		if lost {
			d.notes.add(lostKeys, "%s.%s (on %s)", t, k.name, quote(c.name))
		}
		return lost
	})
	t.foreignKeys = slices.DeleteFunc(t.foreignKeys, func(k foreignKey) bool {
		lost := slices.ContainsFunc(k.columns, func(source string) bool { return t.column(source) == c })
		if lost {
			d.notes.add(lostForeignKeys, "%s.%s (on %s)", t, k.name, quote(c.name))
		}
		return lost
	})
	return d.db.Exec(fmt.Sprintf("ALTER TABLE %s DROP %s", t.qualified(), quote(c.name)))
}

// preferDumped makes a column an ordinary one with the dump's values, if any differs from the computed one.
func (d *dump) preferDumped(t *table, c *column) (replaced bool, _ error) {
	name, dumped := quote(c.name), c.generation.dumped
	differs := fmt.Sprintf("%s::text IS DISTINCT FROM %s::text", name, dumped)
	found, err := d.db.Query(fmt.Sprintf("SELECT bool_or(%s), count(%s) FROM %s", differs, dumped, t.qualified()))
	if err != nil {
		return false, err
	}
	sql := fmt.Sprintf("ALTER TABLE %s DROP %s", t.qualified(), dumped)
	switch {
	case found[0][0] != "t":
	case found[0][1] == "0":
		// NULL throughout only holds the column's place, as MariaDB allows.
		c.generation.lacksValues = true
	default:
		replaced = true
		sql = fmt.Sprintf("ALTER TABLE %s ALTER %s DROP EXPRESSION; UPDATE %[1]s SET %[2]s = %s WHERE %s; %s",
			t.qualified(), name, dumped, differs, sql)
	}
	return replaced, d.db.Exec(sql)
}

// refute returns the first assumption that a table's rows break, if any.
func (d *dump) refute(t *table, assumes assumptions) (broken, err error) {
	for _, c := range assumes.columns {
		if len(c.changes) > 0 {
			return fmt.Errorf("it reads %s, which had values that PostgreSQL lacks", quote(c.name)), nil
		}
	}
	for _, excluded := range assumes.exclusions {
		found, err := d.db.Query(fmt.Sprintf("SELECT 1 FROM %s WHERE %s LIMIT 1", t.qualified(), excluded.condition))
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			return errors.New(excluded.reason), nil
		}
	}
	for _, compared := range assumes.comparisons {
		broken, err = d.refuteComparison(t, compared)
		if broken != nil || err != nil {
			return broken, err
		}
	}
	return nil, nil
}

func (d *dump) refuteComparison(t *table, tc textComparison) (broken, _ error) {
	holdsInMySQL, unknown := tc.judge()
	if unknown != nil {
		return unknown, nil
	}
	err := d.db.Exec(fmt.Sprintf(
		"DECLARE compared CURSOR FOR SELECT DISTINCT (%s)::text, (%s)::text, %s FROM %s WHERE %[3]s IS NOT NULL",
		tc.left, tc.right, tc.holds, t.qualified()))
	if err != nil {
		return nil, err
	}
	for broken == nil {
		rows, err := d.db.Query("FETCH 1000 FROM compared")
		if err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			break
		}
		at := slices.IndexFunc(rows, func(row []string) bool { return holdsInMySQL(row[0], row[1]) != (row[2] == "t") })
		if at >= 0 {
			broken = fmt.Errorf("%s compares %.40q with %.40q in another way", tc.under, rows[at][0], rows[at][1])
		}
	}
	return broken, d.db.Exec("CLOSE compared")
}
