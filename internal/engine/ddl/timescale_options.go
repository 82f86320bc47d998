package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/option"
	"qserver/internal/function/contrib"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// defaultChunkUnit is TimescaleDB's.
const defaultChunkUnit = "7 days"

const (
	segmentByOption      = "segmentby"
	orderByOption        = "orderby"
	defaultIndexesOption = "create_default_indexes"
)

// timescaleOptions has the name that each of TimescaleDB's parameters goes by here. Those that nothing reads only
// tune its storage: every table is compressed here.
var timescaleOptions = map[string]string{
	"hypertable": hypertableOption, "partition_column": partitionColumnOption,
	"partitioning_column": partitionColumnOption,
	"chunk_interval":      autoOption, "chunk_time_interval": autoOption,
	"segmentby": segmentByOption, "compress_segmentby": segmentByOption, "segment_by": segmentByOption,
	"orderby": orderByOption, "compress_orderby": orderByOption, "order_by": orderByOption,
	"create_default_indexes": defaultIndexesOption,
	"compress":               "compress", "enable_columnstore": "enable_columnstore", "columnstore": "columnstore",
	"compress_chunk_time_interval": "compress_chunk_time_interval", "sparse_index": "sparse_index",
	"associated_schema": "associated_schema", "associated_table_prefix": "associated_table_prefix",
}

func isTimescaleOption(given option.Option) bool {
	return given.Defnamespace == "timescaledb" || given.Defnamespace == "tsdb"
}

func timescaleOption(c *Context, given option.Option) (string, error) {
	if c.Names.Catalog.Extension(contrib.TimescaleDB) == nil {
		return "", pgerr.New(pgerr.InvalidParameterValue, `unrecognized parameter namespace "%s"`, given.Defnamespace).
			WithHint("Run CREATE EXTENSION timescaledb first.")
	}
	if name, isKnown := timescaleOptions[given.Defname]; isKnown {
		return name, nil
	}
	return "", pgerr.New(pgerr.InvalidParameterValue,
		`unrecognized parameter "%s.%s"`, given.Defnamespace, given.Defname)
}

// withoutChunkOption leaves out the parameter of CREATE INDEX that only shortens TimescaleDB's locks.
func (c *Context) withoutChunkOption(parameters []*pg.Node) (others []*pg.Node) {
	for i, given := range option.List(parameters) {
		if !isTimescaleOption(given) || given.Defname != "transaction_per_chunk" ||
			c.Names.Catalog.Extension(contrib.TimescaleDB) == nil {
			others = append(others, parameters[i])
		}
	}
	return others
}

// setClustering gives a new hypertable TimescaleDB's index on its time, and has a table kept in the order that
// TimescaleDB would compress it in.
func (o tableOptions) setClustering(table *catalog.Relation) (err error) {
	var byTime []catalog.IndexTerm
	if column := partition.RangeColumn(table); column != nil {
		byTime = []catalog.IndexTerm{{Name: column.Name, Column: column.ID, Descending: true, NullsFirst: true}}
	}
	// qserver's own spelling is that of a dump, which lists the indexes itself.
	isIndexed := o.has(hypertableOption) && isTimescaleOption(o.given[hypertableOption]) && table.IsHypertable()
	if isIndexed && o.has(defaultIndexesOption) {
		if isIndexed, err = o.given[defaultIndexesOption].Bool(); err != nil {
			return err
		}
	}
	if isIndexed {
		if _, err := o.indexOn(table, byTime); err != nil {
			return err
		}
	}
	segments, err := o.terms(table, segmentByOption)
	if err != nil {
		return err
	}
	order, err := o.terms(table, orderByOption)
	if err != nil || len(segments)+len(order) == 0 {
		return err
	}
	if table.ShowsPartitions() {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot mark index clustered in partitioned table").
			WithHint("An index that ends in a time, such as (device, ts), clusters each partition.")
	}
	terms := slices.Concat(segments, order)
	if len(byTime) > 0 && !slices.ContainsFunc(terms, func(t catalog.IndexTerm) bool {
		return t.Column == byTime[0].Column
	}) {
		terms = append(terms, byTime...)
	}
	index, err := o.indexOn(table, terms)
	if err != nil {
		return err
	}
	return o.markClustered(o.relation(table.ID), index)
}

// terms reads a list of columns, each perhaps with its direction.
func (o tableOptions) terms(table *catalog.Relation, name string) (terms []catalog.IndexTerm, err error) {
	text, err := o.text(name)
	if err != nil || text == "" {
		return nil, err
	}
	invalid := o.given[name].Fail(pgerr.InvalidParameterValue,
		`parameter "%s" must be a list of columns`, o.given[name].Defname)
	parsed, err := parser.Parse("CREATE INDEX ON t (" + text + "\n)")
	if err != nil || len(parsed) != 1 || parsed[0].Node.GetIndexStmt().GetWhereClause() != nil {
		return nil, invalid
	}
	for _, node := range parsed[0].Node.GetIndexStmt().GetIndexParams() {
		element := node.GetIndexElem()
		if element.Expr != nil {
			return nil, invalid
		}
		term, err := o.indexTerm(table, &pg.IndexElem{
			Name: element.Name, Ordering: element.Ordering, NullsOrdering: element.NullsOrdering,
		})
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return terms, nil
}

// indexOn returns an index that begins with some columns, which it makes if there is none. Storage reads an index in
// either direction, so those need not match.
func (o tableOptions) indexOn(table *catalog.Relation, terms []catalog.IndexTerm) (*catalog.Index, error) {
	for _, index := range o.Names.Catalog.Indexes(table.ID) {
		if index.Method == defaultIndexMethod && index.Predicate == nil && len(index.Terms) >= len(terms) &&
			slices.EqualFunc(index.Terms[:len(terms)], terms, func(a, b catalog.IndexTerm) bool {
				return a.Column == b.Column
			}) {
			return index, nil
		}
	}
	d := indexDefinition{Index: &catalog.Index{Method: defaultIndexMethod, Terms: terms}}
	return d.Index, o.addIndex(o.relation(table.ID).Clone(), d)
}
