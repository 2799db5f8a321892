package server

import (
	"context"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
)

// The client is set up as Crossplane's is. Like DNS, its resolver says nothing unless it is asked.
func TestNewReplicaGetsCalls(t *testing.T) {
	o := plain()
	o.ConnectionAge = 50 * time.Millisecond
	first, _, _ := start(t, echo{}, o)
	second, _, _ := start(t, echo{}, o)

	names := manual.NewBuilderWithScheme("replicas")
	names.InitialState(resolver.State{Addresses: []resolver.Address{{Addr: first.Address()}}})
	names.ResolveNowCallback = func(resolver.ResolveNowOptions) {
		go names.UpdateState(resolver.State{Addresses: []resolver.Address{{Addr: first.Address()}, {Addr: second.Address()}}})
	}
	conn := must(grpc.NewClient("replicas:///function", grpc.WithResolvers(names), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`), grpc.WithDefaultCallOptions(grpc.WaitForReady(true))))
	defer func() { _ = conn.Close() }()

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	for answered := (peer.Peer{}); answered.Addr == nil || answered.Addr.String() != second.Address(); {
		if _, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, &fnv1.RunFunctionRequest{}, grpc.Peer(&answered)); err != nil {
			t.Fatalf("no call has reached the second replica: %v", err)
		}
	}
}
