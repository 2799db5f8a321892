package sim

import "maps"

// A Snapshot is a World between two rounds, in a form that can be stored.
type Snapshot struct {
	// Clusters holds the objects of each cluster, by the cluster's name.
	Clusters map[string][]Object `json:"clusters"`
	// Others is World.Others, with the name of each cluster.
	Others map[string]string `json:"others,omitempty"`
	XRs    []SavedXR         `json:"xrs"`
	// Mapped holds the mappings that exist in HANA Cloud.
	Mapped map[string]bool `json:"mapped,omitempty"`
	// Rotations counts how often each binding got new credentials.
	Rotations map[string]int `json:"rotations,omitempty"`
}

// A SavedXR is an XR in a Snapshot. Its object is among those of the control plane.
type SavedXR struct {
	Key string `json:"key"`
	// Refs holds the Key of each composed resource, by composition resource name.
	Refs    map[string]string `json:"refs,omitempty"`
	Steps   []SavedStep       `json:"steps"`
	Context Object            `json:"context,omitempty"`
}

// A SavedStep is a step of the function under test, unless Template is set.
type SavedStep struct {
	Input Object `json:"input,omitempty"`
	// Template marks a step of another function, which desires Resources.
	Template  bool              `json:"template,omitempty"`
	Resources map[string]Object `json:"resources,omitempty"`
}

// Restore returns a new World in the saved state, whose pipelines call f.
func (s Snapshot) Restore(f Function) *World {
	w := New()
	clusters := map[string]*Cluster{w.Plane.Name: w.Plane, w.Kyma.Name: w.Kyma}
	for name, objects := range s.Clusters {
		if clusters[name] == nil {
			clusters[name] = NewCluster(name)
		}
		clear(clusters[name].Objects)
		for _, o := range objects {
			clusters[name].Put(o)
		}
	}
	for connection, name := range s.Others {
		w.Others[connection] = clusters[name]
	}
	maps.Copy(w.mapped, s.Mapped)
	maps.Copy(w.rotations, s.Rotations)

	for _, saved := range s.XRs {
		x := w.Add(w.Plane.Objects[saved.Key])
		x.Context = saved.Context
		maps.Copy(x.refs, saved.Refs)
		for _, step := range saved.Steps {
			if step.Template {
				x.Steps = append(x.Steps, Desire(step.Resources))
			} else {
				x.Steps = append(x.Steps, Step{Function: f, Input: step.Input})
			}
		}
	}
	return w
}
