package generate

import (
	"context"
	"iter"
	"math"
	"slices"

	"qserver/internal/tools/sqldiff"
)

// maxAttempts bounds how many candidate scripts are run.
const maxAttempts = 1000

// shrinker holds the shortest script so far that shows a difference.
type shrinker struct {
	family Family
	runner Runner

	record  *choices
	size    int // of the record's whole script, which may go on past the difference
	script  sqldiff.Script
	outcome sqldiff.Outcome

	tried map[string]bool
}

func (s *shrinker) shrink(ctx context.Context) error {
	s.tried, s.size = map[string]bool{}, math.MaxInt
	_, err := s.try(ctx, s.record)
	for improved := true; improved && err == nil && len(s.tried) < maxAttempts; {
		improved = false
		for candidate := range simplifications(s.record) {
			improved, err = s.try(ctx, candidate)
			if improved || err != nil {
				break
			}
		}
	}
	return err
}

// try keeps a candidate that is shorter and goes wrong in the same way.
func (s *shrinker) try(ctx context.Context, candidate *choices) (bool, error) {
	script, _ := s.family.script(&source{record: candidate}, max(len(candidate.parts)-1, 1))
	text := script.String()
	if s.tried[text] || len(s.tried) >= maxAttempts || len(text) >= s.size {
		return false, nil
	}
	s.tried[text] = true
	outcomes, err := s.runner.Run(ctx, script)
	at := slices.IndexFunc(outcomes, func(outcome sqldiff.Outcome) bool { return outcome.Difference != nil })
	if at < 0 || outcomes[at].Difference.Aspect != s.outcome.Difference.Aspect {
		return false, err
	}
	s.record, s.size, s.script, s.outcome = candidate, len(text), script[:at+1], outcomes[at]
	return true, err
}

// simplifications yields copies of a record with one edit each, larger edits first.
func simplifications(record *choices) iter.Seq[*choices] {
	return func(yield func(*choices) bool) {
		scratch := record.clone()
		for queue := []*choices{scratch}; len(queue) > 0; queue = queue[1:] {
			node, original := queue[0], *queue[0]
			for _, edited := range edits(original) {
				*node = edited
				if !yield(scratch.clone()) {
					return
				}
			}
			*node = original
			queue = append(queue, node.parts...)
		}
	}
}

// edits lists what could take a node's place: nothing, one of its parts, or
// itself with a part fewer or a value lower.
func edits(node choices) []choices {
	list := []choices{{}}
	for i, part := range node.parts {
		list = append(list, *part, choices{values: node.values, parts: slices.Delete(slices.Clone(node.parts), i, i+1)})
	}
	for i, value := range node.values {
		for _, lower := range []int{0, value / 2} {
			values := slices.Clone(node.values)
			values[i] = lower
			list = append(list, choices{values: values, parts: node.parts})
		}
	}
	return list
}
