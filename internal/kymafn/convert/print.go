package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/expr"
)

// The order of fields. Those that are not listed stand at the "*", by the alphabet.
var (
	topOrder   = strings.Fields("apiVersion kind cluster namespace instances bindings mappings *")
	entryOrder = strings.Fields(`name resourceName cluster namespace
		instance serviceInstanceName serviceInstanceNamespace serviceInstanceRef serviceInstanceID
		adminBinding adminBindingRef adminCredentialsSecretRef serviceOfferingName servicePlanName *
		deletionPolicy deletionProtection observeOnly adopt labels annotations parametersFrom parameters secretTemplate`)
)

func printInput(input v1beta1.Services) ([]byte, error) {
	var out bytes.Buffer
	encoder := yamlv3.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := errors.Join(encoder.Encode(nodeOf(written(input), nil)), encoder.Close()); err != nil {
		return nil, fmt.Errorf("cannot write the input as YAML: %w", err)
	}
	return out.Bytes(), nil
}

// nodeOf returns the YAML for the JSON value at a path of keys.
func nodeOf(value any, path []string) *yamlv3.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yamlv3.Node{Kind: yamlv3.MappingNode}
		for _, key := range ordered(value, path) {
			node.Content = append(node.Content, textNode(key), nodeOf(value[key], append(path, key)))
		}
		return node
	case []any:
		node := &yamlv3.Node{Kind: yamlv3.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item, append(path, "")))
		}
		return node
	case string:
		return textNode(value)
	}
	return &yamlv3.Node{Kind: yamlv3.ScalarNode, Value: asJSON(value)}
}

func ordered(fields map[string]any, path []string) []string {
	var order []string
	switch {
	case len(path) == 0:
		order = topOrder
	case len(path) == 2 && slices.Contains([]string{expr.Instances, expr.Bindings, expr.Mappings}, path[0]):
		order = entryOrder
	}
	rank := func(key string) int {
		if i := slices.Index(order, key); i >= 0 {
			return i
		}
		return slices.Index(order, "*")
	}
	return slices.SortedFunc(maps.Keys(fields), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
}

// textNode returns a string in a style that YAML 1.1, which kubectl reads, takes for that string.
func textNode(text string) *yamlv3.Node {
	// The library quotes "yes" and "1:20" only when it is given the Go string. It does not
	// know the keys "<<" and "=", and writes some blocks that it cannot read itself.
	var node yamlv3.Node
	if err := node.Encode(text); err != nil || node.Value != text || text == "<<" || text == "=" || strings.TrimLeft(text, " \t\n") != text {
		return &yamlv3.Node{Kind: yamlv3.ScalarNode, Style: yamlv3.DoubleQuotedStyle, Value: text}
	}
	return &node
}
