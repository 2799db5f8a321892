// Package scenario tests the whole function in the simulation of internal/sim.
// Most scenarios follow the life of one XR:
//
//	l := grown(t, viaKyma+justDB)
//	l.becomes(viaKyma).ready().saw("delete " + shopDB)
//
// test/e2e has fewer scenarios, on a real control plane.
package scenario
