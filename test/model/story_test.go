package model

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// story plays a sequence, and tells it so that a reader can repeat it by hand.
func story(q sequence, f sim.Function) string {
	p := newPlay(q, f)
	p.log = &strings.Builder{}
	p.tell("Scope: %s XR, %s cluster",
		map[bool]string{false: "cluster-scoped", true: "namespaced"}[q.scope.namespaced], map[bool]string{false: "remote", true: "local"}[q.scope.local])
	if failed := p.run(); failed != nil {
		p.tell("FAILS (%s): %s", failed.kind, failed.text)
	}
	return p.log.String()
}

func (p *play) tell(format string, args ...any) {
	if p.log != nil {
		fmt.Fprintf(p.log, format+"\n", args...)
	}
}

func (p *play) tellScene() {
	if p.log == nil {
		return
	}
	s := p.scene
	p.tell("--- Up to %d rounds%s", s.rounds, s.faults)
	p.tellProtection()
	for i, a := range s.apps {
		if a.state == deleted {
			p.tell("XR %s is deleted", appNames[i])
		}
		if a.state != alive {
			continue
		}
		r := p.rendered[i]
		for step, input := range r.inputs {
			if text := flow(input); text == p.toldInput[i][step] {
				p.tell("XR %s, step %d: as before", appNames[i], step+1)
			} else {
				p.toldInput[i][step] = text
				p.tell("XR %s, step %d:", appNames[i], step+1)
				p.tellInput(input)
			}
		}
		for _, root := range []root{spec, environment, pipeline, status} {
			if slices.ContainsFunc(a.values(), func(v *value) bool { return v.root == root }) && (root == spec || !s.noEnvironment) {
				p.tell("  # %s: %s", root, flow(r.data[root]))
			}
		}
		for _, v := range a.values() {
			if !s.present(*v) {
				p.tell("  # %s.v%d is lost, and would give %s", v.root, v.variable, v.is)
			}
		}
	}
}

func (p *play) tellProtection() {
	if p.scene.allowed {
		p.tell("All IDs are in allow-deletion")
	}
	if p.scene.vanishes != "" {
		p.tell("Protected instances *%s* vanish", p.scene.vanishes)
	}
}

func (p *play) tellInput(input sim.Object) {
	for _, field := range []string{"cluster", "namespace", "deletionProtection", "instance"} {
		if v, ok := input[field]; ok {
			p.tell("  %s: %s", field, flow(v))
		}
	}
	for _, section := range []string{"instances", "bindings", "mappings", "deliveries"} {
		entries := input.Map(section)
		if entries != nil {
			p.tell("  %s:", section)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			p.tell("    %s: %s", key, flow(entries[key]))
		}
	}
}

var quotedKey = regexp.MustCompile(`"(\w+)":`)

// flow writes a value as YAML on one line.
func flow(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err.Error()
	}
	return quotedKey.ReplaceAllString(strings.ReplaceAll(strings.TrimSpace(text.String()), `,"`, `, "`), "$1: ")
}

func (f faults) String() string {
	var all []string
	for text, holds := range map[string]bool{
		"there is no context or status":             f.noEnvironment,
		"the cluster is down":                       f.clusterDown,
		"the kubeconfig is gone":                    f.noKubeconfig,
		"the broker rejects *" + f.rejected + "*":   f.rejected != "",
		"no controller acts on *" + f.stalled + "*": f.stalled != "",
		"the apply of *" + f.unapplied + "* fails":  f.unapplied != "",
	} {
		if holds {
			all = append(all, "; "+text)
		}
	}
	slices.Sort(all)
	return strings.Join(all, "")
}

func (p *play) tellRound() {
	if p.log == nil {
		return
	}
	news := p.world.Record
	for i, xr := range p.xrs {
		if xr == nil {
			continue
		}
		if reason, _ := xr.Why(); reason != p.toldReason[i] || p.round == 1 {
			news, p.toldReason[i] = append(news, appNames[i]+" reports "+reason), reason
		}
	}
	if news != nil {
		p.tell("  round %d: %s", p.round, strings.Join(news, "; "))
	}
}
