package main

import (
	"context"
	"fmt"
	"path"
	"runtime/debug"
	"time"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/metrics"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Function composes SAP BTP services. It opens no connection of its own.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	composer *composer.Composer
	metrics  *metrics.Metrics
	log      logging.Logger
	ttl      time.Duration
	now      func() time.Time
}

// NewFunction returns a Function whose responses last for ttl, for a server that
// accepts requests of up to maxRequest bytes.
func NewFunction(log logging.Logger, ttl time.Duration, maxRequest int) (*Function, error) {
	c, err := composer.New()
	if err != nil {
		return nil, err
	}
	c.MaxRequest = maxRequest
	return &Function{composer: c, metrics: metrics.New(), log: log, ttl: ttl, now: time.Now}, nil
}

// RunFunction runs one pipeline step.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse, err error) {
	defer f.recover(req, &err)

	reply := f.composer.Reply(req, f.now(), f.ttl)
	f.metrics.Count(reply)
	rsp = reply.Response
	f.log.Debug("Ran function", "tag", req.GetMeta().GetTag(), "xr", xrName(req), "reason", rsp.GetConditions()[0].GetReason())
	return rsp, nil
}

// xrName names the request's XR as "Kind name" or "Kind namespace/name".
func xrName(req *fnv1.RunFunctionRequest) string {
	xr := req.GetObserved().GetComposite().GetResource()
	return wire.String(xr, "kind") + " " + path.Join(wire.String(xr, "metadata", "namespace"), wire.String(xr, "metadata", "name"))
}

// recover turns a panic into an error for that one request, on which Crossplane
// changes nothing. The panic's value stays out of the log: it may hold data.
func (f *Function) recover(req *fnv1.RunFunctionRequest, err *error) {
	if r := recover(); r != nil {
		f.log.Info("Recovered from a panic", "tag", req.GetMeta().GetTag(), "type", fmt.Sprintf("%T", r), "stack", string(debug.Stack()))
		*err = status.Error(codes.Internal, "function-kyma hit a bug and changed nothing: please report it with the stack trace from its log")
	}
}
