// Package convert writes the Services input that stands for existing manifests: plain
// instances and bindings, hand-written Objects, and provider-hana's mappings.
//
// To apply that input must change nothing in BTP. What it cannot say is therefore never
// left out in silence: that gets a Note, or an error if the entry would mean something else.
package convert

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
)

// Options say what the manifests themselves do not.
type Options struct {
	// Namespace is that of the instances and bindings that name none.
	Namespace string
	// ProviderConfig reaches the cluster of the plain manifests. Without it, that is Crossplane's own.
	ProviderConfig string
	// Adopt makes the entries take over resources that exist.
	Adopt bool
}

func (o Options) check() error {
	var faults fault.List
	faults.Namespace(field.NewPath("--namespace"), o.Namespace)
	if o.ProviderConfig != "" {
		faults.Name(field.NewPath("--provider-config"), o.ProviderConfig)
	}
	if faults != nil {
		return errors.New(faults.String())
	}
	return nil
}

var errNothingToConvert = errors.New("cannot find anything to convert: give manifests of ServiceInstance or ServiceBinding (services.cloud.sap.com), " +
	"of InstanceMapping or KymaInstanceMapping (provider-hana), or Objects that hold them")

// A converter collects the entries of one input, and what there is to say about them.
type converter struct {
	Options
	report

	entries    []*entry
	clusterIDs []clusterID
}

// Convert returns the input for the documents, as YAML. It returns Notes even with an error.
func Convert(documents []source.Document, o Options) ([]byte, []Note, error) {
	c := &converter{Options: o}
	input, err := c.convert(documents)
	if err != nil {
		return nil, c.notes, err
	}
	text, err := printInput(input)
	return text, c.notes, err
}

func (c *converter) convert(documents []source.Document) (input v1beta1.Services, _ error) {
	if err := c.check(); err != nil {
		return input, err
	}
	for _, d := range documents {
		c.read(d)
	}
	if c.errors == nil && c.entries == nil {
		return input, errNothingToConvert
	}
	// Each stage takes what the ones before it have made to be sound.
	for _, stage := range []func(){c.placeMappings, c.dropDuplicates, c.chooseKeys, c.link, c.askFunction} {
		if c.errors == nil {
			stage()
		}
	}
	if c.errors != nil {
		return input, errors.Join(c.errors...)
	}
	for _, e := range c.entries {
		c.noteHandover(e)
	}
	return inputOf(c.entries, sharedBy(c.entries)), nil
}
