//go:build !invariants

package planner

const checkInvariants = false
