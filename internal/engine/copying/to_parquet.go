package copying

import (
	"path/filepath"
	"strings"

	"qserver/internal/engine/statement"
	"qserver/internal/executor"
	"qserver/internal/executor/memory"
	"qserver/internal/fileformat/export"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// exportParquet writes a query's rows to a folder or a file, or with no name to the client.
func (c *command) exportParquet(name string, options *copyOptions, outcome statement.Result) (int64, error) {
	columns := lists.Map(outcome.Columns, func(column statement.Column) types.Field {
		return types.Field{Name: column.Name, Type: column.Type}
	})
	layout, err := export.NewLayout(columns, options.partitionBy)
	if err != nil {
		return 0, err
	}
	account := memory.Account{Budget: c.runner.Budget}
	defer account.Close()
	settings := export.Options{
		Compression: options.compression, Workers: c.runner.Settings.Current().Workers(),
		Memory: new(account.Reserve()), Names: c.session.Env().Names, Notify: c.runner.Notify,
	}
	rows := &exportedRows{command: c, layout: layout, columns: columns, query: outcome.Rows}
	defer rows.Close()

	var target copyTarget
	switch isPartitioned := len(options.partitionBy) > 0; {
	case name == "" && isPartitioned:
		return 0, pgerr.New(pgerr.FeatureNotSupported, "COPY PARTITION_BY cannot be used with STDOUT").
			WithHint("Name a folder.")
	case name == "":
		target, err = c.copyToClient(Format{Binary: true, Columns: len(columns)})
	case isPartitioned || strings.HasSuffix(name, "/") || !strings.EqualFold(filepath.Ext(name), ".parquet"):
		return c.exportFolder(name, rows, settings)
	default:
		target, err = c.runner.Files.Create(name)
	}
	if err != nil {
		return 0, err
	}
	defer target.Discard()
	count, err := layout.WriteFile(c.runner.Session.Context(), target, rows.Next, settings)
	if err != nil {
		return 0, err
	}
	return count, target.Publish()
}

func (c *command) exportFolder(name string, rows *exportedRows, settings export.Options) (int64, error) {
	folder, err := c.runner.Files.CreateFolder(name)
	if err != nil {
		return 0, err
	}
	defer folder.Discard()
	count, err := rows.layout.WriteFolder(c.runner.Session.Context(), folder, rows.Next, settings)
	if err != nil {
		return 0, err
	}
	return count, folder.Publish()
}

// exportedRows gives a query's rows as a layout needs them: all surveyed before
// the first, and in the order of the keys. The query runs once, and rows that
// have to wait spill as those of any sort do.
type exportedRows struct {
	*command
	layout  *export.Layout
	columns []types.Field
	query   statement.Rows
	// arranged is nil before the first row.
	arranged statement.Rows
}

func (r *exportedRows) Next() (_ *vector.Batch, err error) {
	switch {
	case r.arranged != nil:
	case len(r.layout.Keys()) > 0:
		r.arranged = r.sorted()
	case r.layout.NeedsSurvey():
		if r.arranged, err = r.runner.Materialize(surveyedRows{r.query, r.layout}); err != nil {
			return nil, err
		}
	default:
		r.arranged = r.query
	}
	return r.arranged.Next()
}

func (r *exportedRows) Close() {
	if r.arranged != nil {
		r.arranged.Close()
	}
}

func (r *exportedRows) sorted() statement.Rows {
	feed, sorted := &plan.Feed{}, &plan.Statement{ReturnsRows: true}
	for _, field := range r.columns {
		column := sorted.Source.New(field.Name, field.Type)
		feed.Output = append(feed.Output, column)
		sorted.Results = append(sorted.Results, plan.Result{Name: field.Name, Column: column})
	}
	sort := &plan.Sort{Input: feed}
	for _, key := range r.layout.Keys() {
		sort.Keys = append(sort.Keys, plan.SortKey{Value: feed.Output[key]})
	}
	sorted.Root = sort
	options := r.runner.Resources(r.runner.Settings.Current())
	options.Context = &function.Context{Ctx: r.runner.Session.Context(), Env: r.session.Env()}
	options.Feed = surveyedRows{r.query, r.layout}.Next
	return executor.Start(sorted, options)
}

type surveyedRows struct {
	statement.Rows
	layout *export.Layout
}

func (r surveyedRows) Next() (*vector.Batch, error) {
	batch, err := r.Rows.Next()
	if batch == nil || err != nil {
		// What the query holds is free for the rest of the export.
		r.Close()
		return nil, err
	}
	return batch, r.layout.Survey(batch)
}
