package statement

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/timescale"
)

// TimescaleDB's functions assert this of their function.Session.
var _ timescale.Database = connection{}

func (c connection) Catalog() *catalog.Catalog { return c.Names.Catalog }

func (c connection) Qualified(relation *catalog.Relation) string {
	return c.Inspector().Qualified(relation)
}

func (c connection) Extent(table *catalog.Relation) (rows, bytes int64) {
	for _, leaf := range c.Names.Catalog.Leaves(table) {
		rows, bytes = rows+c.Storage.RowCount(leaf), bytes+c.Storage.Size(leaf)
	}
	return rows, bytes
}

func (c connection) Administer(command string, work func(timescale.Administrator) error) error {
	if err := c.runner.CheckWritable(command); err != nil {
		return err
	}
	var body Body
	c.Enter(&body, true, nil)
	defer body.Leave()
	return c.runner.InSnapshot(func(fresh *Snapshot) error {
		return work(c.runner.Session.Administrator(fresh.WithCatalog(fresh.Storage.CatalogAtStart())))
	})
}
