package statement

import (
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// drawnValues is what currval and lastval remember of a session. No rollback undoes it.
type drawnValues struct {
	mutex sync.Mutex
	byID  map[types.OID]int64
	// last is the sequence of the last nextval.
	last types.OID
}

func (d *drawnValues) note(id types.OID, value int64, isNext bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.byID == nil {
		d.byID = map[types.OID]int64{}
	}
	if d.byID[id] = value; isNext {
		d.last = id
	}
}

// ForgetSequences makes currval and lastval undefined again.
func (r *Runner) ForgetSequences() {
	d := &r.drawn
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.byID, d.last = nil, 0
}

// sequences implements function.Sequences.
type sequences struct{ *Snapshot }

func (s sequences) find(id types.OID) (*catalog.Sequence, error) {
	switch object := s.Names.Catalog.Object(id).(type) {
	case *catalog.Sequence:
		return object, nil
	case *catalog.Relation, *catalog.Index:
		return nil, catalog.AsRelation(object).CannotOpen()
	}
	return nil, pgerr.New(pgerr.InternalError, "could not open relation with OID %d", id)
}

// findLatest is for drawing values, which no snapshot covers: one from the counter
// that a sequence had before it was restarted could be given out twice.
func (s sequences) findLatest(id types.OID) (*catalog.Sequence, error) {
	if s.Names.Latest == nil {
		return s.find(id)
	}
	if sequence, found := s.Names.Latest.Object(id).(*catalog.Sequence); found {
		return sequence, nil
	}
	if _, err := s.find(id); err != nil {
		return nil, err
	}
	return nil, s.Storage.Outdated()
}

func (s sequences) findToRead(id types.OID) (*catalog.Sequence, error) {
	sequence, err := s.find(id)
	isOfSequence := func(access *plan.Access) bool { return access.Relation.ID == id }
	if err == nil && !slices.ContainsFunc(s.accesses, isOfSequence) {
		err = s.Rights.RequireAny(sequence, privilege.Usage|privilege.Select)
	}
	return sequence, err
}

func (s sequences) findToChange(
	id types.OID, function string, permit func(*catalog.Sequence) error,
) (*catalog.Sequence, error) {
	sequence, err := s.findLatest(id)
	if err == nil {
		err = permit(sequence)
	}
	if err == nil && s.runner.Settings.Modes().ReadOnly && !s.Names.Catalog.IsTemporary(sequence) {
		err = s.runner.CheckWritable(function)
	}
	return sequence, err
}

func (s sequences) Next(id types.OID) (int64, error) {
	sequence, err := s.findToChange(id, "nextval()", s.mayDraw)
	if err != nil {
		return 0, err
	}
	value, err := s.runner.Store.NextValue(sequence)
	if err == nil {
		s.runner.drawn.note(id, value, true)
	}
	return value, err
}

func (s sequences) Set(id types.OID, value int64, called bool) error {
	mayUpdate := func(sequence *catalog.Sequence) error { return s.Rights.Require(sequence, privilege.Update) }
	sequence, err := s.findToChange(id, "setval()", mayUpdate)
	if err == nil {
		err = s.runner.Store.SetPosition(sequence, storage.Position{Last: value, Called: called})
	}
	if err == nil && called {
		s.runner.drawn.note(id, value, false)
	}
	return err
}

func (s sequences) Current(id types.OID) (int64, error) {
	sequence, err := s.findToRead(id)
	if err != nil {
		return 0, err
	}
	drawn := &s.runner.drawn
	drawn.mutex.Lock()
	defer drawn.mutex.Unlock()
	value, found := drawn.byID[id]
	if !found {
		return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`currval of sequence "%s" is not yet defined in this session`, sequence.Name)
	}
	return value, nil
}

func (s sequences) Last() (int64, error) {
	drawn := &s.runner.drawn
	drawn.mutex.Lock()
	defer drawn.mutex.Unlock()
	if s.Names.Catalog.Object(drawn.last) == nil {
		return 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	_, err := s.findToRead(drawn.last)
	return drawn.byID[drawn.last], err
}

func (s sequences) Position(id types.OID) (last int64, called bool, err error) {
	sequence, err := s.findToRead(id)
	if err != nil {
		return 0, false, err
	}
	position := s.runner.Store.Position(sequence)
	return position.Last, position.Called, nil
}

func (s sequences) OwnedBy(tableName, columnName string) (string, error) {
	table, err := s.Names.Written(tableName)
	if err != nil {
		return "", err
	}
	column, err := table.ExistingColumn(columnName)
	if err != nil {
		return "", err
	}
	for _, sequence := range s.Names.Catalog.Sequences(table.ID) {
		if sequence.Column == column.ID {
			return s.Names.Qualified(sequence), nil
		}
	}
	return "", nil
}
