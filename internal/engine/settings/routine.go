package settings

import (
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Override is the role and the settings that a routine runs with. It remembers the values that it last led to, so that
// the routine's plans, which are good for one Values, last from call to call.
type Override struct {
	// Role is 0 unless the routine has its owner's rights.
	Role types.OID
	// Settings are each "name=value".
	Settings []string

	outside, inside *Values
}

// Entered is how the settings stood before an override, and the values that it put in force.
type Entered struct {
	Mark
	inside *Values
}

// Enter puts an override in force.
func (s *State) Enter(o *Override) (Entered, error) {
	defer s.lock().Unlock()
	before := s.now
	if o.outside != before.current || (o.Role != 0 && o.inside.definer != o.Role) {
		inside, err := s.overridden(o)
		if s.now = before; err != nil {
			return Entered{}, err
		}
		o.outside, o.inside = before.current, inside
	}
	s.now.current = o.inside
	return Entered{before, o.inside}, nil
}

// overridden changes the state as it goes, so that each setting is checked against the rights of the routine's role.
func (s *State) overridden(o *Override) (*Values, error) {
	if o.Role != 0 {
		s.now.current = s.now.current.withDefiner(o.Role)
	}
	for _, line := range o.Settings {
		name, value, _ := strings.Cut(line, "=")
		key, d, err := s.changeable(name)
		if err == nil {
			err = s.now.set(key, d, value, true)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.now.current, nil
}

// Leave ends an override. What the routine has changed meanwhile stays, but for a SET LOCAL of one of the override's
// own settings.
func (s *State) Leave(o *Override, entered Entered) {
	defer s.lock().Unlock()
	if s.now.current == entered.inside && s.now.lasting == entered.lasting {
		s.now.current = entered.current
		return
	}
	s.now.current = s.now.current.withDefiner(entered.current.definer)
	for _, line := range slices.Backward(o.Settings) {
		name, _, _ := strings.Cut(line, "=")
		key, d := s.lookUp(name)
		value := entered.current.kept(key)
		if lasting := s.now.lasting.kept(key); lasting != entered.lasting.kept(key) {
			value = lasting
		}
		// The value has been in force before, so it is valid.
		_ = s.now.set(key, d, value, true)
	}
}

func (v *Values) withDefiner(role types.OID) *Values {
	if v.definer == role {
		return v
	}
	changed := *v
	changed.definer = role
	return &changed
}

// checkRoleChangeable keeps a routine that has its owner's rights from leaving them with the session.
func (s *State) checkRoleChangeable(key string) error {
	if s.now.current.definer != 0 {
		return pgerr.New(pgerr.InsufficientPrivilege, `cannot set parameter "%s" within security-definer function`, key)
	}
	return nil
}

// Text returns a setting by its name in lower case. An enum or a Boolean is in its canonical spelling.
func (v *Values) Text(key string) string { return v.kept(key) }
