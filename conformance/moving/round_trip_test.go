package moving

import "testing"

// restore runs a dump through psql, which stops at the first error.
func (d *database) restore(dump string) {
	d.t.Helper()
	if output, status := execute(d.t, dump, pgProgram(d.t, "psql"), "-Xq", "-v", "ON_ERROR_STOP=1", d.url()); status != 0 {
		d.t.Fatal(output)
	}
}

func TestADumpRestoresAndDumpsBackEqual(t *testing.T) {
	source, q, back := newSource(t, createAnn, fixture(t, "everything.sql")), newTarget(t, createAnn), newSource(t)
	q.restore(source.dump())
	q.crash()
	back.restore(q.dump())
	dumpAlike(t, back, source)
	const useEverything = `reset all; call app.book('00000000-0000-0000-0000-000000000001');
		select s.*, r.*, l.*, m.*, (select count(*) from app.audit) from app.stays s, app.readers r, app.longest_name l, app.by_mood m`
	q.expect(useEverything, source.run(useEverything)...)
}
