package main

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func queues(t *testing.T, collection string) string {
	t.Helper()
	return composition(t, onKyma+`instances:
  queue:
    forEach: `+collection+`
    serviceOfferingName: enterprise-messaging
    servicePlanName: "${{ each.key == 'bad' ? '' : 'default' }}"
bindings: {queue: {instance: queue, when: "${{ each.key != 'audit' }}"}}`)
}

func TestTreeOfLoops(t *testing.T) {
	for collection, want := range map[string]string{
		"[orders, audit]": `App shop
├── bindings.queue[audit], which when leaves out
├── instances.queue[orders]
│   └── ServiceInstance shop/queue-orders in kyma (enterprise-messaging/default)
├── instances.queue[audit]
│   └── ServiceInstance shop/queue-audit in kyma (enterprise-messaging/default)
└── bindings.queue[orders], waits for instances.queue[orders]
    └── ServiceBinding shop/queue-orders in kyma
`,
		"[]": `App shop
├── instances.queue, which has no items
└── bindings.queue, which has no items
`,
	} {
		got := kymafn(t, anXR, "render", "-", queues(t, collection), "--output", "tree").want(t, 0)
		if diff := cmp.Diff(want, got.out); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", collection, diff)
		}
	}
}

func TestPlanOfLoops(t *testing.T) {
	observed := rendered(t, queues(t, "[orders, mail]"))
	for collection, tc := range map[string]struct {
		code exitCode
		want []string
	}{
		"[mail, orders]": {0, nil},
		"[orders, audit]": {exitDeletes, []string{
			"Create ServiceInstance queue-audit instance-queue[audit]",
			"Delete ServiceBinding queue-mail binding-queue[mail] ItemRemoved", "Delete ServiceInstance queue-mail instance-queue[mail] ItemRemoved",
		}},
		"${{ environment.?queues.orValue(['orders']) }}": {exitChanges, []string{
			"Refuse ServiceBinding queue-mail binding-queue[mail] InputNotFound", "Refuse ServiceInstance queue-mail instance-queue[mail] InputNotFound",
		}},
	} {
		if diff := cmp.Diff(tc.want, changes(t, tc.code, queues(t, collection), "-o", observed)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", collection, diff)
		}
	}
}

func TestFaultOfAnItemHasItsLine(t *testing.T) {
	kymafn(t, anXR, "render", "-", queues(t, "[orders, bad]")).want(t, exitError, fmt.Sprintf("composition.yaml:%d: instances.queue[bad].servicePlanName: ", firstLine+6))
}
