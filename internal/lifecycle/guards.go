package lifecycle

import "slices"

// guardRows is the table for the ledger and the guards. The first row that fits decides.
var guardRows = []row{
	{Declared, Update, func(c *candidate) bool { return slices.Contains(c.guards, c.item.Role) }},
	{NotNeeded, Delete, unneeded},
}

func unneeded(c *candidate) bool {
	c.Cause = Unneeded
	return true
}

// planGuards works out which of the ledger and the guards the XR is to have.
func (v *view) planGuards() {
	ledger, guarded := v.Terminating || v.protection.Records != nil, false
	for _, r := range v.protection.Records {
		guarded = guarded || r.Protected
	}
	for _, item := range v.Items {
		// If the XR could go before its instances are armed again, it would orphan them.
		guarded = guarded || item.Safeguards.Protected
		ledger = ledger || v.decided[item.Key] != nil && v.decided[item.Key].Retires()
	}
	if ledger {
		v.guards = append(v.guards, Ledger)
	}
	if guarded {
		v.guards = append(v.guards, Guard)
	}
	if guarded && v.GuardsClaim {
		v.guards = append(v.guards, ClaimGuard)
	}
}
