package ddl

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/retention"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/option"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// These parameters of WITH and SET change what a table is. They are the forms that PostgreSQL's own tools can carry.
const (
	// uniqueKeyOption is UNIQUE KEY: WITH (unique_key = 'a, b').
	uniqueKeyOption = "unique_key"
	// autoOption is AUTO. Its value is true for a list, and the unit for a range: WITH (auto_partition = 'month').
	autoOption = "auto_partition"
	// partitionColumnOption names the column for autoOption, in a table that is not partitioned yet.
	partitionColumnOption = "partition_column"
	hypertableOption      = "hypertable"
)

var ownOptions = []string{uniqueKeyOption, autoOption, partitionColumnOption, hypertableOption, retention.Option}

// tableOptions applies those parameters, and TimescaleDB's, to a table that exists and may have rows.
type tableOptions struct {
	*Context
	given map[string]option.Option
}

// splitOptions takes qserver's and TimescaleDB's parameters out of a list.
func splitOptions(c *Context, parameters []*pg.Node) (own tableOptions, others []*pg.Node, err error) {
	own = tableOptions{c, map[string]option.Option{}}
	for i, each := range option.List(parameters) {
		name := each.Defname
		switch {
		case isTimescaleOption(each):
			if name, err = timescaleOption(c, each); err != nil {
				return own, nil, err
			}
		case each.Defnamespace != "" || !slices.Contains(ownOptions, name):
			others = append(others, parameters[i])
			continue
		}
		if _, isRepeated := own.given[name]; isRepeated {
			return own, nil, each.Fail(pgerr.InvalidParameterValue,
				`parameter "%s" specified more than once`, each.Defname)
		}
		own.given[name] = each
	}
	return own, others, nil
}

// text returns "" for a parameter that is not given.
func (o tableOptions) text(name string) (string, error) {
	if given, isGiven := o.given[name]; isGiven {
		return given.Text()
	}
	return "", nil
}

func (o tableOptions) has(name string) bool {
	_, isGiven := o.given[name]
	return isGiven
}

// apply runs the steps in turn, each on the table as the last one left it.
func (o tableOptions) apply(table *catalog.Relation, steps ...func(*catalog.Relation) error) error {
	for name, given := range o.given {
		if !isTable(table) && (table.Kind != catalog.MaterializedView || !suitsRollups(name)) {
			return given.Fail(pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, given.Defname)
		}
	}
	for _, step := range steps {
		if len(o.given) == 0 {
			break
		}
		if err := step(o.relation(table.ID).Clone()); err != nil {
			return err
		}
	}
	return nil
}

func suitsRollups(name string) bool {
	return name == retention.Option || !slices.Contains(ownOptions, name)
}

func (o tableOptions) set(table *catalog.Relation) error {
	return o.apply(table, o.setUniqueKey, o.setPartitioning, o.setClustering, o.setRetention)
}

func (o tableOptions) reset(table *catalog.Relation) error {
	return o.apply(table, func(table *catalog.Relation) error {
		if o.has(hypertableOption) || o.has(partitionColumnOption) || (o.has(autoOption) && table.IsHypertable()) {
			return pgerr.Unsupported("turning a partitioned table back into a plain one")
		}
		if o.has(autoOption) && table.Partitioning != nil {
			table.Partitioning = &catalog.Partitioning{
				Strategy: table.Partitioning.Strategy, Keys: table.Partitioning.Keys,
			}
		}
		if o.has(retention.Option) {
			table.Retention = ""
		}
		if err := o.save(table); err != nil || !o.has(uniqueKeyOption) {
			return err
		}
		return o.markUpsert(table, false)
	})
}

func primaryKeyOn(columns []string, at int32) *pg.Constraint {
	key := &pg.Constraint{Contype: pg.ConstrType_CONSTR_PRIMARY, Location: at}
	for _, name := range columns {
		key.Keys = append(key.Keys, pg.MakeStrNode(name))
	}
	return key
}

func uniqueKeyColumns(given option.Option) ([]string, error) {
	text, err := given.Text()
	columns, ok := parser.SplitIdentifiers(text, ',')
	if err != nil || !ok || len(columns) == 0 {
		return nil, given.Fail(pgerr.InvalidParameterValue,
			`parameter "%s" must be a list of column names`, uniqueKeyOption)
	}
	return columns, nil
}

// setUniqueKey adds the primary key unless the table has it. Rows that share a key are an error, and none is lost.
func (o tableOptions) setUniqueKey(table *catalog.Relation) error {
	if !o.has(uniqueKeyOption) {
		return nil
	}
	columns, err := uniqueKeyColumns(o.given[uniqueKeyOption])
	if err != nil {
		return err
	}
	if key := table.PrimaryKey(); key == nil ||
		!slices.Equal(slices.Sorted(slices.Values(columnNames(table, key.Columns))),
			slices.Sorted(slices.Values(columns))) {
		if err := o.addDeclared(table,
			[]*pg.Constraint{primaryKeyOn(columns, o.given[uniqueKeyOption].Location)}); err != nil {
			return err
		}
	}
	return o.markUpsert(table, true)
}

func (o tableOptions) markUpsert(table *catalog.Relation, upserts bool) error {
	if table.Bound != nil {
		return pgerr.New(pgerr.InvalidTableDefinition, `cannot change parameter "%s" of a partition`, uniqueKeyOption)
	}
	for _, member := range o.Names.Catalog.Family(o.relation(table.ID)) {
		member = member.Clone()
		member.Upsert = upserts
		if err := o.save(member); err != nil {
			return err
		}
	}
	return nil
}

func (o tableOptions) setPartitioning(table *catalog.Relation) (err error) {
	isHypertable := false
	if o.has(hypertableOption) {
		if isHypertable, err = o.given[hypertableOption].Bool(); err != nil {
			return err
		}
	}
	switch isNamed := isHypertable || o.has(partitionColumnOption); {
	case table.Partitioning != nil && isNamed:
		return pgerr.New(pgerr.InvalidTableDefinition, `table "%s" is already partitioned`, table.Name)
	case o.has(hypertableOption) && !isHypertable && table.IsHypertable():
		return pgerr.Unsupported("turning a partitioned table back into a plain one")
	case table.Partitioning != nil && o.has(autoOption):
		table.Partitioning = new(*table.Partitioning)
		if err := cmp.Or(readAuto(table.Partitioning, o.given[autoOption]), checkAuto(table)); err != nil {
			return err
		}
		if table.Partitioning.Auto && partition.Of(o.Names.Catalog, table).Default != nil {
			return pgerr.New(pgerr.InvalidObjectDefinition, "a table with a default partition cannot be AUTO")
		}
		return o.save(table)
	case !isNamed && !o.has(autoOption):
		return nil
	}
	scheme := &catalog.Partitioning{
		Strategy: catalog.ByRange, Auto: true, Unit: defaultChunkUnit, Hypertable: isHypertable,
	}
	if o.has(autoOption) {
		if err := readAuto(scheme, o.given[autoOption]); err != nil {
			return err
		}
	}
	column, err := o.partitionColumn(table)
	if err != nil {
		return err
	}
	scheme.Keys = []catalog.PartitionKey{{Column: column.ID}}
	return conversion{o.Context}.partition(table, scheme)
}

func readAuto(scheme *catalog.Partitioning, given option.Option) (err error) {
	if scheme.Strategy == catalog.ByRange {
		scheme.Auto = true
		scheme.Unit, err = given.Text()
		return err
	}
	scheme.Auto, err = given.Bool()
	return err
}

// partitionColumn never guesses between two times, since retention would then drop rows by the wrong one.
// TimescaleDB's form is defined to take the first.
func (o tableOptions) partitionColumn(table *catalog.Relation) (*catalog.Column, error) {
	if name, err := o.text(partitionColumnOption); err != nil {
		return nil, err
	} else if name != "" {
		return table.ExistingColumn(name)
	}
	times := slices.DeleteFunc(slices.Clone(table.Columns), func(c *catalog.Column) bool {
		return !partition.IsTime(c.Type)
	})
	if key := o.Names.Catalog.ClusterKey(table); len(times) > 1 && len(key) > 0 {
		if at := slices.IndexFunc(times, func(c *catalog.Column) bool { return c.ID == key[len(key)-1] }); at >= 0 {
			return times[at], nil
		}
	}
	if len(times) == 1 || len(times) > 1 && o.has(hypertableOption) && isTimescaleOption(o.given[hypertableOption]) {
		return times[0], nil
	}
	fault, example := "no time column", "column"
	if len(times) > 1 {
		fault, example = "several time columns", strings.ReplaceAll(times[0].Name, "'", "''")
	}
	return nil, pgerr.New(pgerr.InvalidParameterValue, `table "%s" has %s to be partitioned by`, table.Name, fault).
		WithHint("Name one, as in (auto_partition = 'day', partition_column = '%s').", example)
}

func (o tableOptions) setRetention(table *catalog.Relation) (err error) {
	if !o.has(retention.Option) {
		return nil
	}
	if table.Retention, err = retention.Read(o.Edit(), table, o.given[retention.Option]); err != nil {
		return err
	}
	return o.save(table)
}

// alterTableOptions is SET (...) and RESET (...) of any relation but a view.
func alterTableOptions(c *Context, relation *catalog.Relation, command *pg.AlterTableCmd) error {
	parameters, err := rollups.AlterOptions(relation, command)
	if err != nil {
		return err
	}
	own, others, err := splitOptions(c, parameters)
	switch {
	case err != nil:
		return err
	case command.Subtype == pg.AlterTableType_AT_ResetRelOptions:
		return own.reset(relation)
	case relation.Kind == catalog.IndexRelation:
		err = checkIndexStorage(others, "")
	default:
		err = checkStorage(others, "", "")
	}
	if err != nil {
		return err
	}
	return own.set(relation)
}
