package mysqldump

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/pgerr"
)

// finish adds what waits for all the rows and names.
func (d *dump) finish() error {
	last := d.line
	steps := []func(*table) error{d.finishGenerated, d.finishKeys, d.finishColumns, d.finishChecks, d.finishForeignKeys}
	for _, step := range steps {
		for _, t := range d.inOrder {
			d.line = t.line
			if t.created {
				if err := step(t); err != nil {
					return err
				}
			}
		}
	}
	d.line = last
	if err := d.restoreForeignKeys(); err != nil {
		return err
	}
	// A rollback does not move a sequence back, so this comes last.
	for _, t := range d.inOrder {
		for _, c := range t.columns {
			if c.sequence != "" {
				if err := d.passNumbers(t, c); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *dump) finishKeys(t *table) error {
	for _, k := range t.keys {
		if k.made {
			continue
		}
		sql, err := t.createKey(k)
		if err != nil {
			return err
		}
		switch refusal, err := d.attempt(sql, true); {
		case err != nil:
			return err
		case refusal != nil && refusal.Code == pgerr.UniqueViolation:
			return refusal
		case refusal != nil:
			d.notes.add(lostKeys, "%s.%s (%v)", t, k.name, refusal)
		}
	}
	return nil
}

func (t *table) createKey(k *key) (string, error) {
	if k.unique {
		constraint, err := t.keyConstraint(k)
		return "ALTER TABLE " + t.qualified() + " ADD " + constraint, err
	}
	names, err := t.quoted(k.columns())
	for i := range names {
		if k.parts[i].descending {
			names[i] += " DESC"
		}
	}
	return fmt.Sprintf("CREATE INDEX %s ON %s (%s)",
		quote(t.schema.claimFree(t.name+"_"+k.name+"_idx")), t.qualified(), strings.Join(names, ", ")), err
}

func (d *dump) finishColumns(t *table) error {
	var statements []string
	if t.comment != "" {
		statements = append(statements, fmt.Sprintf("COMMENT ON TABLE %s IS %s", t.qualified(), literal(t.comment)))
	}
	for _, c := range t.columns {
		if c.comment != "" {
			statements = append(statements,
				fmt.Sprintf("COMMENT ON COLUMN %s.%s IS %s", t.qualified(), quote(c.name), literal(c.comment)))
		}
		switch {
		case c.autoIncrement:
			if err := d.carryOnNumbers(t, c); err != nil {
				return err
			}
		case c.class == bitsClass:
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s CHECK (%s BETWEEN 0 AND %d)",
				t.qualified(), quote(clip(c.name, maxNameBytes-len(bitsSuffix))+bitsSuffix),
				quote(c.name), uint64(1)<<c.width-1))
		case c.class == textClass && c.labels != nil:
			statements = append(statements, fmt.Sprintf("ALTER TABLE %s ADD CHECK (%s IN ('', %s))",
				t.qualified(), quote(c.name), literals(c.labels)))
		}
	}
	if statements == nil {
		return nil
	}
	return d.db.Exec(strings.Join(statements, "; "))
}

func (d *dump) finishChecks(t *table) error {
	names := namespace{}
	for _, each := range t.checks {
		condition, reason := (&translator{dump: d, table: t}).check(each.condition)
		if each.unenforced {
			reason = errors.New("NOT ENFORCED")
		}
		if reason == nil {
			refusal, err := d.attempt(fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s CHECK (%s)",
				t.qualified(), quote(names.claim(each.name)), condition), true)
			if err != nil {
				return err
			}
			if refusal == nil {
				continue
			}
			reason = refusal
		}
		d.notes.add(lostChecks, "%s.%s (%v)", t, each.name, reason)
	}
	return nil
}

var actions = map[sqlparser.ReferenceAction]string{
	sqlparser.Restrict: "RESTRICT", sqlparser.Cascade: "CASCADE",
	sqlparser.SetNull: "SET NULL", sqlparser.SetDefault: "SET DEFAULT",
}

func (d *dump) finishForeignKeys(t *table) error {
	names := namespace{}
	for _, k := range t.foreignKeys {
		name := names.claim(cmp.Or(k.name, t.name+"_"+strings.Join(k.columns, "_")+"_fkey"))
		sql, err := d.foreignKey(t, name, k)
		if err != nil {
			return err
		}
		refusal, err := d.attempt(sql, true)
		if refusal != nil && refusal.Code == pgerr.ForeignKeyViolation {
			// MySQL does not check a dump's rows, and only checks those that are written later.
			refusal, err = d.attempt(sql+" NOT VALID", true)
			if refusal == nil {
				d.notes.add(unvalidatedKeys, "%s.%s", t, name)
			}
		}
		if err != nil {
			return err
		}
		if refusal != nil {
			d.notes.add(lostForeignKeys, "%s.%s (%v)", t, name, refusal)
		}
	}
	return nil
}

func (d *dump) foreignKey(t *table, name string, k foreignKey) (string, error) {
	from, err := t.quoted(k.columns)
	if err != nil {
		return "", err
	}
	source := sourceName{
		cmp.Or(k.to.ReferencedTable.Qualifier.String(), t.source.database), k.to.ReferencedTable.Name.String(),
	}
	target, to := t.schema.qualified(foldCase(source.name)), columnSources(k.to.ReferencedColumns)
	if source.database != t.source.database && d.options.Schema == "" {
		target = quote(foldCase(source.database)) + "." + quote(foldCase(source.name))
	}
	parent := d.tables[source]
	for i, column := range to {
		to[i] = quote(foldCase(column))
		if parent != nil && parent.column(column) != nil {
			target, to[i] = parent.qualified(), quote(parent.column(column).name)
		}
	}
	return fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
		t.qualified(), quote(name), strings.Join(from, ", "), target, strings.Join(to, ", "),
		cmp.Or(actions[k.to.OnDelete], "NO ACTION"), cmp.Or(actions[k.to.OnUpdate], "NO ACTION")), nil
}

func (d *dump) report() *Report {
	report := &Report{}
	for _, t := range d.inOrder {
		for about, count := range t.leftOut {
			t.rows -= count
			if count > 0 {
				d.notes.add(about, "%s (%d)", t, count)
			}
		}
		for _, c := range t.columns {
			for how, changed := range c.changes {
				d.notes.add(how, "%s (%s)", t.describe(c), changed)
			}
		}
		if t.assumesUTC {
			d.notes.add(assumedUTC, "%s", t)
		}
		report.Tables = append(report.Tables,
			Table{Name: t.String(), Rows: t.rows, Existed: t.existed, Created: t.created})
	}
	report.Notes = d.notes.lines()
	return report
}
