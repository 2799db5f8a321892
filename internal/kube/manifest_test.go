package kube

import (
	"maps"
	"testing"
)

func TestAnnotateLeavesASharedMapAlone(t *testing.T) {
	input := map[string]string{"team": "shop"}
	m := Manifest{Metadata: Meta{Annotations: input}}
	m.Annotate("tier", "gold")
	if want := map[string]string{"team": "shop", "tier": "gold"}; !maps.Equal(m.Metadata.Annotations, want) {
		t.Errorf("the manifest has %v, want %v", m.Metadata.Annotations, want)
	}
	if want := map[string]string{"team": "shop"}; !maps.Equal(input, want) {
		t.Errorf("the input has %v, want %v", input, want)
	}
}
