package kinds

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A claim is checked as a Services input. This file has what lets messages speak of the claim.

var (
	// Of the published Secret, a claim chooses only the name.
	publishedSecret = fault.Move{From: specPath.Child("publish", "secret"), To: specPath.Child("publish", "secretName"), Whole: true}

	claimMoves = fault.Moves{
		{From: specPath.Child(string(document.Instances), key), To: forProvider},
		{From: specPath.Child(string(document.Bindings), key), To: forProvider},
		{From: specPath.Child("cluster"), To: specPath},
		{From: forProvider.Child("cluster"), To: forProvider},
		{From: forProvider.Child("providerConfigRef"), To: specPath.Child("providerConfigRef")},
		{From: forProvider.Child("deletionPolicy"), To: specPath.Child("deletionPolicy")},
		{From: forProvider.Child("rotate"), To: specPath.Child("rotate")},
		publishedSecret,
	}

	// importMoves are those of a claim whose name is in the import annotation.
	importPath  = field.NewPath("metadata", "annotations").Key(annotationImport)
	importMoves = append(fault.Moves{{From: forProvider.Child("name"), To: importPath}}, claimMoves...)
)

var claimWording = map[string]string{
	"observeOnly": "managementPolicies: [Observe]",
	"adopt":       "the annotation " + annotationImport,
}

var classWording = map[string]string{"observeOnly": "observeOnly in the class", "adopt": "adopt in the class"}

// askForSecretName restates the faults of the published Secret's default name.
func askForSecretName(p *plan.Plan, faults fault.List) {
	for i, f := range faults {
		if f.Path == publishedSecret.To.String() && wire.String(p.XR.Body, "spec", "publish", "secretName") == "" {
			faults[i].Message = "is required, as its default does not work: " + f.Message
		}
	}
}

// adviseNewClaim adds the way out to the faults of fields that cannot be edited. For the
// import annotation that is because Crossplane copies it back from the XR.
func adviseNewClaim(p *plan.Plan, faults fault.List) {
	for i, f := range faults {
		fixed := f.Path == importPath.String()
		for _, names := range p.Fixed {
			fixed = fixed || slices.ContainsFunc(names, func(name string) bool {
				return fault.Within(f.Path, forProvider.Child(name).String()) || fault.Within(f.Path, specPath.Child(name).String())
			})
		}
		if fixed {
			faults[i].Message += ". This field cannot be edited, so do that in a new claim"
		}
	}
}

// referToPlatformTeam marks the faults in a class, whose advice the claim's owner cannot follow.
func referToPlatformTeam(faults fault.List) {
	for i, f := range faults {
		if fault.Within(f.Path, classPath.String()) {
			faults[i].Message += ". This is in the class: check the claim's parameters, or tell the platform team"
		}
	}
}
