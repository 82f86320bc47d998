//go:build invariants

package planner

const checkInvariants = true
