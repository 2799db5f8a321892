package hana

import (
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// peerLeaves is the Problem of a peer that is removing the mapping right now.
func peerLeaves(peers inventory.Peers) *reason.Problem {
	for _, peer := range peers {
		if kube.Deleting(peer) && inventory.MappingSpecOf(peer).Deletes() && kube.ConditionOf(peer, "Synced").Status != "False" {
			return reason.Problemf(reason.Waiting, "waits for %s, which has the same IDs, to be deleted", kube.RefOf(peer))
		}
	}
	return nil
}

// peerDeletes is the Problem of an older peer that would still remove the mapping.
func peerDeletes(peers inventory.Peers) *reason.Problem {
	for _, peer := range peers.Proven() {
		if inventory.MappingSpecOf(peer).Deletes() {
			return reason.Problemf(reason.Waiting, "waits for %s, which has the same IDs, to switch to Orphan", kube.RefOf(peer))
		}
	}
	return nil
}
