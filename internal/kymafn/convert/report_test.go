package convert

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The golden files have the other Notes.
func TestNotes(t *testing.T) {
	db := instance("name: db, namespace: shop", aPlan)
	for name, tc := range map[string]struct {
		options   Options
		manifests []string
		// want is the start of a Note.
		want string
	}{
		"Twice":         {Options{}, []string{db, db}, "in.yaml:2: skipped ServiceInstance shop/db: it is the same as at in.yaml:1"},
		"OtherGroup":    {Options{}, []string{db, strings.Replace(db, "services.cloud.sap.com", "servicecatalog.k8s.io", 1)}, "in.yaml:2: skipped ServiceInstance shop/db: there is no entry for this kind (servicecatalog.k8s.io/v1)"},
		"EmptyObject":   {Options{}, []string{db, inObject("name: empty", "", "")}, "in.yaml:2: skipped Object empty: it has no spec.forProvider.manifest"},
		"Composition":   {Options{}, []string{db, "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition}"}, "in.yaml:2: skipped Composition: give what it composes"},
		"Misindented":   {Options{}, []string{strings.Replace(db, "spec:", "parameters: {}, spec:", 1)}, "in.yaml:1: left out parameters: unknown field"},
		"Misspelt":      {Options{}, []string{inObject("", "deletionpolicy: Orphan", db)}, `in.yaml:1: left out spec.deletionpolicy: unknown field: did you mean "deletionPolicy"?`},
		"Password":      {Options{}, []string{instance("name: db", aPlan+", parameters: {users: [{password: x}]}")}, "in.yaml:1: spec.parameters.users[0].password looks like a credential"},
		"LargeInteger":  {Options{}, []string{instance("name: db", aPlan+", parameters: {id: 9007199254740993}")}, "in.yaml:1: spec.parameters.id is beyond 2^53"},
		"BeyondInt64":   {Options{}, []string{instance("name: db", aPlan+", parameters: {id: 123456789012345678901234}")}, "in.yaml:1: spec.parameters.id is beyond 2^53"},
		"DependsOn":     {Options{}, []string{instance("name: db, annotations: {kyma.fn.crossplane.io/depends-on: instances.x}", aPlan)}, "in.yaml:1: left out kyma.fn.crossplane.io/depends-on"},
		"UnmarkedChart": {Options{Adopt: true}, []string{db}, "in.yaml:1: if this is in a Helm release, Helm deletes what was adopted"},
		"AdoptedObject": {Options{Adopt: true}, []string{inObject("", "", db)}, "in.yaml:1: unless the same XR composes this Object, make the Object orphan"},
		"UnnamedObject": {Options{}, []string{inObject("", "", db)}, "in.yaml:1: this Object has no composition resource name"},
		"Namespaced":    {Options{}, []string{namespaced(inObject("", "", db))}, "in.yaml:1: only a namespaced XR can use"},
		"OwnReader": {
			Options{},
			[]string{db, inObject("annotations: {kyma.fn.crossplane.io/entry: app, crossplane.io/composition-resource-name: instance-of-app}", "managementPolicies: [Observe]", db)},
			"in.yaml:2: skipped the Object of ServiceInstance shop/db: this function has composed it",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, notes, err := Convert(documents(t, tc.manifests...), tc.options)
			if err != nil || !slices.ContainsFunc(notes, func(n Note) bool { return strings.HasPrefix(n.String(), tc.want) }) {
				t.Errorf("want a Note %q, got %q and the error %v", tc.want, notes, err)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	db := instance("name: db, namespace: shop", aPlan)
	var tooMany []string
	for i := range 501 {
		tooMany = append(tooMany, instance(fmt.Sprint("name: db-", i), aPlan))
	}
	for name, tc := range map[string]struct {
		options   Options
		manifests []string
		// want is the start of the error.
		want string
	}{
		"Empty":           {Options{}, nil, "cannot find anything to convert"},
		"OnlyOtherKinds":  {Options{}, []string{"{apiVersion: v1, kind: Secret}"}, "cannot find anything to convert"},
		"BadFlag":         {Options{Namespace: "Shop"}, []string{db}, `--namespace: "Shop" is not a valid namespace`},
		"NoName":          {Options{}, []string{db, inObject("", "", instance("generateName: db-", aPlan))}, "in.yaml:2: this ServiceInstance has no metadata.name"},
		"NumberAsName":    {Options{}, []string{inObject("name: db", "", instance("name: 7", aPlan))}, "in.yaml:1: metadata.name: must be a string, not a number"},
		"WrongType":       {Options{}, []string{instance("name: db", aPlan+", shared: 'true'")}, "in.yaml:1: spec.shared: must be true or false, not a string"},
		"TextParameters":  {Options{}, []string{instance("name: db", aPlan+", parameters: '{}'")}, "in.yaml:1: spec.parameters: must be a map"},
		"NoPlan":          {Options{}, []string{db, instance("name: a.b", "serviceOfferingName: x")}, "in.yaml:2: the function would refuse ServiceInstance a.b: instances[a.b].servicePlanName: is required"},
		"Placeholder":     {Options{}, []string{instance("name: '${NAME}'", aPlan)}, "in.yaml:1: the function would refuse ServiceInstance ${NAME}"},
		"OneSecret":       {Options{}, []string{binding("name: a", "serviceInstanceName: db"), binding("name: b", "serviceInstanceName: db, secretName: a")}, "in.yaml:2: the function would refuse ServiceBinding b: bindings.b.secretName"},
		"TooMany":         {Options{}, tooMany, "in.yaml:1: cannot convert all this at once: the input has 501 entries"},
		"TwoVersions":     {Options{}, []string{db, strings.Replace(db, "hana}", "free}", 1)}, "in.yaml:2: ServiceInstance shop/db is also at in.yaml:1, and the two differ"},
		"TwoXRs":          {Options{}, []string{inObject(composedAs("db"), via("eu"), db), inObject(composedAs("db"), via("us"), db)}, `in.yaml:2: the composition resource name "db" is also at in.yaml:1`},
		"MisspeltOrphan":  {Options{}, []string{inObject("", "deletionPolicy: orphan", db)}, `in.yaml:1: spec.deletionPolicy: "orphan" is not allowed`},
		"MisspeltObserve": {Options{}, []string{inObject("", "managementPolicy: observe", db)}, `in.yaml:1: spec.managementPolicy: "observe" is not allowed`},
		"PoliciesAsText":  {Options{}, []string{inObject("", "managementPolicies: Observe", db)}, "in.yaml:1: spec.managementPolicies: must be a list"},
		"BadProtection":   {Options{}, []string{instance("name: db, annotations: {kyma.fn.crossplane.io/deletion-protection: 'yes'}", aPlan)}, `in.yaml:1: kyma.fn.crossplane.io/deletion-protection must be "true" or "false"`},
		"NoPrimaryID":     {Options{}, []string{mapping("", "", "platform: kubernetes")}, "in.yaml:1: spec.forProvider.primaryID: is required"},
		"EmptySecondary":  {Options{}, []string{mapping("", "", "platform: kubernetes, primaryID: a, secondaryID: ''")}, "in.yaml:1: spec.forProvider.secondaryID: is empty"},
		"EmptyTarget":     {Options{}, []string{kymaMapping("targetNamespace: ''")}, "in.yaml:1: spec.forProvider.targetNamespace: is empty"},
		"OtherPlatform":   {Options{}, []string{mapping("", "", "platform: kyma, primaryID: a")}, `in.yaml:1: spec.forProvider.platform: "kyma" is not allowed`},
		"SubaccountPart":  {Options{}, []string{mapping("", "", "platform: subaccount-api-access, primaryID: a, secondaryID: b")}, "in.yaml:1: an entry for a subaccount cannot have a secondaryID"},
		"TwoClusterIDs": {
			Options{},
			[]string{mapping("name: a", "", "platform: kubernetes, primaryID: a"), mapping("name: b", "", "platform: kubernetes, primaryID: b, secondaryID: shop")},
			"in.yaml:2: Crossplane's own cluster cannot have both the ID b and a (in.yaml:1)",
		},
		"WrongClusterID": {
			Options{ProviderConfig: "kyma"},
			[]string{"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: btp, name: config}, data: {CLUSTER_ID: a}}", mapping("", "", "platform: kubernetes, primaryID: b")},
			"in.yaml:2: the cluster of ProviderConfig kyma cannot have both the ID b and a (in.yaml:1)",
		},
		"WhichCluster": {
			Options{},
			[]string{inObject("", via("eu"), db), inObject("", via("us"), db), mapping("", "", "platform: kubernetes, primaryID: a")},
			"in.yaml:3: cannot tell which cluster has the ID a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			input, _, err := Convert(documents(t, tc.manifests...), tc.options)
			got := fmt.Sprint(err)
			if diff := cmp.Diff(tc.want, got[:min(len(got), len(tc.want))]); diff != "" || input != nil {
				t.Errorf("%v\n%s-want, +got:\n%s", err, input, diff)
			}
		})
	}
}
