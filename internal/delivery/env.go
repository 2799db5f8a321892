package delivery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Where a Deployment and its like, a CronJob and a Pod have their pod.
var podPaths = []string{"spec.template.", "spec.jobTemplate.spec.template.", ""}

type envVar struct {
	Name      string `json:"name"`
	ValueFrom struct {
		SecretKeyRef v1beta1.SecretKeyRef `json:"secretKeyRef"`
	} `json:"valueFrom"`
}

// A container is one that receives the variables.
type container struct {
	// list is the path of the pod's containers or initContainers.
	list, name string
}

// env returns the path of a variable, or of the place for it.
func (k container) env(p *fieldpath.Paved, variable string) string {
	return named(p, named(p, k.list, k.name)+".env", variable)
}

// setEnv points environment variables at a Secret beside the workload. The
// checksum moves only once that Secret has the new content, so the one restart
// that it causes finds the new credentials.
func (d *delivery) setEnv(c *consumer) *reason.Problem {
	env := d.in.Into.Env
	if len(env) == 0 {
		return nil
	}
	pod, containers := d.containers(c)
	if containers == nil {
		return nil
	}
	name := stored.Env(d.in.Into.Resource, sorted(env), d.in.Into.Containers)
	values, _ := pick(d.paths, env) // With data, read has found them all.
	refs, problem := d.secretBeside(c, name, values)

	for _, k := range containers {
		pending := false
		for _, variable := range sorted(env) {
			d.reserve("variable", variable+" in container "+k.name, d.e.Path.Child("into", "env"))
			value := c.lastEnv(pod, k, variable)
			if refs != nil {
				v := envVar{Name: variable}
				v.ValueFrom.SecretKeyRef = refs[variable]
				value = wire.Value(v).AsInterface()
			}
			d.set(c, k.env(c.desired, variable), value)
			pending = pending || !isReference(value)
		}
		if pending {
			// One of these may be the variable's old name.
			for _, variable := range c.referencesOnlyObserved(k) {
				d.set(c, k.env(c.desired, variable), c.last(k.env(c.observed, variable)))
			}
		}
	}

	switch {
	case c.workload.GroupKind() == "Job.batch":
		// A Job's template cannot change.
	case refs != nil:
		d.set(c, pod+"metadata.annotations["+stored.ChecksumPrefix+name+"]", checksum(d.e.XR.Owner, values))
	default:
		d.keepChecksums(c, pod+"metadata.annotations", stored.ChecksumPrefix+name)
	}
	return problem
}

func isReference(variable any) bool {
	fields, _ := variable.(map[string]any)
	return fields["valueFrom"] != nil
}

// lastEnv returns a variable as it is in the cluster, or nil. A container that
// is new gets the reference that another has.
func (c *consumer) lastEnv(pod string, k container, variable string) any {
	if last := c.last(k.env(c.observed, variable)); last != nil {
		return last
	}
	for _, other := range containersOf(c.observed, pod) {
		if path := other.env(c.observed, variable); c.last(path+".valueFrom.secretKeyRef") != nil {
			return c.last(path)
		}
	}
	return nil
}

// referencesOnlyObserved names a container's variables that point at a Secret in
// the cluster, but not in what is desired so far.
func (c *consumer) referencesOnlyObserved(k container) []string {
	const reference = ".valueFrom.secretKeyRef"
	return slices.DeleteFunc(names(c.observed, named(c.observed, k.list, k.name)+".env"), func(variable string) bool {
		_, err := c.desired.GetValue(k.env(c.desired, variable) + reference)
		return err == nil || c.last(k.env(c.observed, variable)+reference) == nil
	})
}

// keepChecksums keeps the pod's checksum as it is, so that nothing restarts. Its name
// changes with the variables: if there is none of today's name, all are kept that no
// other delivery has set.
func (d *delivery) keepChecksums(c *consumer, annotations, own string) {
	last, _ := c.last(annotations).(map[string]any)
	if last[own] != nil {
		last = map[string]any{own: last[own]}
	}
	for key, value := range last {
		path := annotations + "[" + key + "]"
		if _, err := c.desired.GetValue(path); err != nil && strings.HasPrefix(key, stored.ChecksumPrefix) {
			d.set(c, path, value)
		}
	}
}

// containers returns the path of the workload's pod, and the containers that
// receive the variables.
func (d *delivery) containers(c *consumer) (pod string, chosen []container) {
	wanted, at := d.in.Into.Containers, d.e.Path.Child("into")
	for _, pod := range podPaths {
		pod = c.prefix + pod
		var all []string
		for _, k := range containersOf(c.desired, pod) {
			all = append(all, k.name)
			if slices.Contains(wanted, k.name) || len(wanted) == 0 && k.list == pod+"spec.containers" {
				chosen = append(chosen, k)
			}
		}
		if names(c.desired, pod+"spec.containers") == nil {
			continue
		}
		for _, name := range wanted {
			if !slices.Contains(all, name) {
				d.e.Faults.Add(at.Child("containers"), "%s has no container %q, only %s", d.in.Into.Resource, name, strings.Join(all, ", "))
			}
		}
		return pod, chosen
	}
	d.e.Faults.Add(at.Child("env"), "%s has no containers: name a workload such as a Deployment, or use values", d.in.Into.Resource)
	return "", nil
}

func containersOf(p *fieldpath.Paved, pod string) []container {
	var all []container
	for _, list := range []string{pod + "spec.containers", pod + "spec.initContainers"} {
		for _, name := range names(p, list) {
			all = append(all, container{list: list, name: name})
		}
	}
	return all
}

// names lists the names of a list's items.
func names(p *fieldpath.Paved, list string) []string {
	if p == nil {
		return nil
	}
	v, _ := p.GetValue(list) // A list that is not there is empty.
	items, _ := v.([]any)
	var all []string
	for _, item := range items {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		all = append(all, name)
	}
	return all
}

// named returns the path of the item with that name, or else of the list's end.
func named(p *fieldpath.Paved, list, name string) string {
	all := names(p, list)
	i := slices.Index(all, name)
	if i < 0 {
		i = len(all)
	}
	return fmt.Sprintf("%s[%d]", list, i)
}

// checksum is salted, so equal credentials do not show as equal across XRs.
func checksum(salt string, values credentials.Data) string {
	parts := []string{salt}
	encoded := values.Encoded()
	for _, key := range values.Keys() {
		parts = append(parts, key, encoded[key])
	}
	return stored.Digest(parts...)
}
