package subscription

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/option"
	"qserver/internal/engine/settings"
	"qserver/internal/pgerr"
)

// The options that ALTER SUBSCRIPTION ... SET and CREATE SUBSCRIPTION take.
const (
	alterOptions = "slot_name synchronous_commit binary streaming disable_on_error password_required run_as_owner " +
		"origin failover"
	createOptions = alterOptions + " connect enabled create_slot copy_data two_phase"
)

// choices are the options that direct one statement, and are not stored.
type choices struct {
	connect, createSlot, copyData, refresh, twoPhase bool
	// named has every option that was written.
	named map[string]bool
}

// readOptions stores in a subscription the options that belong to it, and returns the others.
func readOptions(s *catalog.Subscription, nodes []*pg.Node, allowed string) (*choices, error) {
	c := &choices{connect: true, createSlot: true, copyData: true, refresh: true, named: map[string]bool{}}
	switches := map[string]*bool{
		"connect": &c.connect, "create_slot": &c.createSlot, "copy_data": &c.copyData, "refresh": &c.refresh,
		"two_phase": &c.twoPhase, "enabled": &s.Enabled, "binary": &s.Binary, "disable_on_error": &s.DisableOnError,
		"password_required": &s.PasswordRequired, "run_as_owner": &s.RunAsOwner, "failover": &s.Failover,
	}
	for _, given := range option.List(nodes) {
		var err error
		switch name := given.Defname; {
		case !slices.Contains(strings.Fields(allowed), name):
			err = pgerr.New(pgerr.SyntaxError, `unrecognized subscription parameter: "%s"`, name)
		case c.named[name]:
			err = given.Fail(pgerr.SyntaxError, "conflicting or redundant options")
		case switches[name] != nil:
			*switches[name], err = given.Bool()
		case name == "streaming":
			s.Streaming, err = readStreaming(given)
		default:
			err = readText(s, given)
		}
		if err != nil {
			return nil, err
		}
		c.named[given.Defname] = true
	}
	return c, nil
}

func readStreaming(given option.Option) (byte, error) {
	if text, _ := given.Text(); strings.EqualFold(text, "parallel") {
		return 'p', nil
	}
	switch streams, err := given.Bool(); {
	case err != nil:
		return 0, pgerr.New(pgerr.SyntaxError, `streaming requires a Boolean value or "parallel"`)
	case streams:
		return 't', nil
	}
	return 'f', nil
}

func readText(s *catalog.Subscription, given option.Option) error {
	text, err := given.Text()
	if err != nil {
		return err
	}
	switch lower := strings.ToLower(text); given.Defname {
	case "slot_name":
		if s.Slot = ""; text != "none" {
			s.Slot, err = text, checkSlotName(text)
		}
	case "origin":
		if s.Origin = text; lower != "any" && lower != "none" {
			err = pgerr.New(pgerr.InvalidParameterValue, `unrecognized origin value: "%s"`, text)
		}
	case "lsn":
		if s.Skip = 0; text != "none" {
			if s.Skip, err = catalog.ParseLSN(text); err == nil && s.Skip == 0 {
				err = pgerr.New(pgerr.InvalidParameterValue, "invalid WAL location (LSN): %s", text)
			}
		}
	default:
		s.SynchronousCommit = text
		if _, isBool := settings.ParseBool(text); !isBool &&
			!slices.Contains([]string{"local", "remote_write", "remote_apply"}, lower) {
			err = pgerr.New(pgerr.InvalidParameterValue,
				`invalid value for parameter "synchronous_commit": "%s"`, text).
				WithHint("Available values: local, remote_write, remote_apply, on, off.")
		}
	}
	return err
}

func checkSlotName(name string) error {
	const maxBytes = 63
	switch {
	case name == "":
		return pgerr.New(pgerr.InvalidName, `replication slot name "" is too short`)
	case len(name) > maxBytes:
		return pgerr.New(pgerr.NameTooLong, `replication slot name "%s" is too long`, name)
	case strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "":
		return pgerr.New(pgerr.InvalidName, `replication slot name "%s" contains invalid character`, name).WithHint(
			"Replication slot names may only contain lower case letters, numbers, and the underscore character.")
	}
	return nil
}

// settle works out what the options of CREATE SUBSCRIPTION imply for each other.
func (c *choices) settle(s *catalog.Subscription) error {
	names, values := []string{"enabled", "create_slot", "copy_data"}, []*bool{&s.Enabled, &c.createSlot, &c.copyData}
	for i, name := range names {
		if !c.connect && c.named[name] && *values[i] {
			return pgerr.New(pgerr.SyntaxError, "connect = false and %s = true are mutually exclusive options", name)
		}
		*values[i] = *values[i] && c.connect
	}
	for i, name := range names[:2] {
		switch {
		case s.Slot != "" || !*values[i]:
		case c.named[name]:
			return pgerr.New(pgerr.SyntaxError, "slot_name = NONE and %s = true are mutually exclusive options", name)
		default:
			return pgerr.New(pgerr.SyntaxError, "subscription with slot_name = NONE must also set %s = false", name)
		}
	}
	if c.twoPhase {
		return pgerr.Unsupported("a subscription with two_phase")
	}
	return nil
}
