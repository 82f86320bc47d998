package mysqldump

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

const maxSequence = math.MaxInt64

func takeInteger(ts *tokens) (int64, error) {
	_, _, _ = ts.accept("with"), ts.accept("by"), ts.accept("=")
	start := *ts
	n, err := strconv.ParseInt(strings.ReplaceAll(ts.takeOperand().String(), " ", ""), 10, 64)
	if err != nil {
		return 0, start.unexpected()
	}
	return n, nil
}

func (d *dump) createSequence(ts tokens) error {
	_ = ts.accept("if", "not", "exists")
	source, err := ts.takeName()
	if err != nil {
		return err
	}
	source = d.resolve(source)
	in, err := d.schemaOf(source.database)
	if err != nil {
		return err
	}
	name, verb, options := in.claimed.claim(source.name), "CREATE", ""
	if in.existing[name] {
		if !d.options.Replace {
			return pgerr.New(pgerr.DuplicateTable, "sequence %s already exists", in.shown(name)).WithHint(replaceHint)
		}
		// A table that is yet to be replaced may depend on it.
		verb, options = "ALTER", " RESTART"
	}
	for len(ts) > 0 {
		switch option := ts.take(1)[0]; {
		case option.is("cycle"):
			options += " CYCLE"
		case option.isAny("start", "minvalue", "maxvalue", "increment"):
			n, err := takeInteger(&ts)
			if err != nil {
				return err
			}
			if n == 0 && option.is("increment") {
				n = 1 // It stands for auto_increment_increment.
			}
			options += fmt.Sprintf(" %s %d", option.text, n)
		}
	}
	d.sequences[source] = in.qualified(name)
	return d.db.Exec(verb + " SEQUENCE " + in.qualified(name) + options)
}

// setSequence follows SETVAL(sequence, next, 0).
func (d *dump) setSequence(ts tokens) error {
	arguments := ts.inner().split()
	if len(arguments) != 3 || arguments[2].String() != "0" {
		return pgerr.Unsupported("this form of SETVAL in a dump")
	}
	source, err := arguments[0].takeName()
	if err != nil {
		return err
	}
	next, err := takeInteger(&arguments[1])
	if err != nil {
		return err
	}
	if name := d.sequences[d.resolve(source)]; name != "" {
		refusal, err := d.attempt(fmt.Sprintf("ALTER SEQUENCE %s RESTART %d", name, next), true)
		if refusal == nil {
			return err
		}
	}
	d.notes.add(otherStatements, "SETVAL of %s", source.name)
	return nil
}

// carryOnNumbers gives an AUTO_INCREMENT column its sequence, which goes on from where MySQL was.
func (d *dump) carryOnNumbers(t *table, c *column) error {
	name := t.schema.qualified(t.schema.claimFree(t.name + "_" + c.name + "_seq"))
	return d.db.Exec(
		fmt.Sprintf(`CREATE SEQUENCE %[1]s OWNED BY %[2]s.%[3]s; ALTER TABLE %[2]s ALTER %[3]s SET DEFAULT nextval(%[4]s);
		SELECT setval(%[4]s, greatest(n, 1), n > 0) FROM (SELECT least(greatest(max(%[3]s), %[5]d), %[6]d)::bigint AS n FROM %[2]s) highest`,
			name, t.qualified(), quote(c.name), literal(name), t.lastNumber, maxSequence))
}

// passNumbers moves the sequence of one of the user's columns past the rows, as MySQL does.
func (d *dump) passNumbers(t *table, c *column) error {
	refusal, err := d.attempt(
		fmt.Sprintf(`SELECT setval(%s, n::bigint) FROM (SELECT max(%s) AS n FROM %s) highest, %s WHERE n >= last_value`,
			literal(c.sequence), quote(c.name), t.qualified(), c.sequence), true)
	if refusal != nil {
		d.notes.add(otherStatements, "moving %s past the new rows (%v)", c.sequence, refusal)
	}
	return err
}
