// Package gitops judges a resource as Flux and Argo CD do.
package gitops

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"
)

// Verdicts returns what kstatus says of a resource, which Flux goes by, and what the health check
// under root says, which Argo CD does. They are separated by a space.
func Verdicts(root string, o *unstructured.Unstructured) (string, error) {
	flux, err := status.Compute(o)
	if err != nil {
		return "", err
	}
	checks, err := Checks(root)
	if err != nil {
		return "", err
	}
	script := checks[o.GroupVersionKind().Group+"_"+o.GetKind()]
	if script == "" {
		return "", fmt.Errorf("there is no health check for %s", o.GetKind())
	}
	argo, err := run(script, o)
	return flux.Status.String() + " " + argo, err
}

// Checks returns the shipped Lua, by group and kind.
func Checks(root string) (map[string]string, error) {
	var patch struct{ Data map[string]string }
	text, err := os.ReadFile(filepath.Join(root, "deploy/argocd/health.yaml"))
	if err = errors.Join(err, yaml.UnmarshalStrict(text, &patch)); err != nil {
		return nil, err
	}
	checks := map[string]string{}
	for key, script := range patch.Data {
		checks[strings.TrimPrefix(key, "resource.customizations.health.")] = script
	}
	return checks, nil
}

// run uses Argo CD's interpreter. As there, a check has no library for strings.
func run(script string, o *unstructured.Unstructured) (string, error) {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, o.Object))
	if err := state.DoString(script); err != nil {
		return "", err
	}
	return state.GetField(state.Get(-1), "status").String(), nil
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(v)
	case bool:
		return lua.LBool(v)
	case int64:
		return lua.LNumber(v)
	default:
		return lua.LNil
	}
	return table
}
