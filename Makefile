# Everything is built into .bin. Only e2e, demo, lint and clients need more than Go
# and make: they install programs from conda-forge with micromamba. alerts needs promtool.

EXAMPLE  ?= cap-app
VERSION  ?= v0.0.0-devel
# Where make xpkg says that the packages will be pushed.
REGISTRY ?= ghcr.io/functionkyma
# Where Crossplane runs, and the function's --system-namespace. Only the command line sets
# them: a shell may have a NAMESPACE for another purpose.
NAMESPACE = crossplane-system
SYSTEM_NAMESPACE =

BIN := $(CURDIR)/.bin
# Crossplane needs a newer Go than the function does.
TOOLS_GO := GOTOOLCHAIN=go1.27.3 go
CLUSTER_PROGRAMS := etcd=3.4 kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm
LINT_PROGRAMS := golangci-lint=2.12.2 actionlint
CLIENT_PROGRAMS := nodejs=22

export PATH := $(PATH):$(BIN)/cluster/bin

# $(call tool,module,package,how long,flags) builds a pinned tool.
define tool
	@echo "Building $(notdir $@) from $(2), which takes $(3) the first time" >&2
	@cd test/tools/$(1) && $(TOOLS_GO) build $(4) -o $(CURDIR)/$@ $(2) && touch $(CURDIR)/$@
endef

# $(call conda,packages) installs programs into the target folder.
define conda
	@command -v micromamba >/dev/null || { echo "Install micromamba, or put these on PATH: $(1)" >&2; exit 1; }
	@echo "Installing $(1)" >&2
	@micromamba create --yes --quiet --override-channels --channel conda-forge --prefix $(CURDIR)/$@ $(1) >&2 || { rm -rf $@; exit 1; }
endef

.PHONY: render test build cli cli-release tools e2e e2e-scenarios e2e-packages clients alerts demo lint vet generate check-generated bench bench-rounds fuzz soak soak-rows xpkg xpkg-check cluster-programs

TEMPLATING = $(if $(shell grep -ls function-go-templating example/$(EXAMPLE)/composition.yaml),.bin/function-go-templating)

## render: run the real Crossplane CLI on example/$(EXAMPLE); FIRST_PASS=1 observes nothing
render: build tools $(TEMPLATING)
	@cd test && go build -o $(BIN)/render ./cmd/render
	@$(BIN)/render -bin $(BIN) -example example/$(EXAMPLE) $(if $(FIRST_PASS),-first-pass)

## test: all tests that need only Go and make
test: build cli tools .bin/function-go-templating
	go test ./...
	cd test && go test -count=1 -timeout 20m ./...

## build: .bin/function-kyma
build:
	@echo "Building function-kyma" >&2
	@go build -ldflags "-X main.version=$(VERSION)" -o $(BIN)/function-kyma .

## cli: .bin/kymafn, without debug information, which takes a sixth of a first build
cli:
	@echo "Building kymafn" >&2
	@go build -gcflags all=-dwarf=false -ldflags "-s -w -X main.version=$(VERSION)" -o $(BIN)/kymafn ./cmd/kymafn

## cli-release: kymafn for Linux, macOS and Windows, with checksums, in .out/cli
cli-release:
	@rm -rf .out/cli
	@for os in linux darwin windows; do for arch in amd64 arm64; do \
		echo "Building kymafn for $$os/$$arch" >&2; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags "-s -w -X main.version=$(VERSION)" \
			-o .out/cli/kymafn-$$os-$$arch$$(GOOS=$$os go env GOEXE) ./cmd/kymafn || exit 1; \
	done; done
	@cd .out/cli && sha256sum kymafn-* > kymafn.sha256

## tools: the Crossplane CLI and core
tools: .bin/crossplane .bin/crossplane-core

.bin/crossplane: test/tools/crossplane/go.mod
	$(call tool,crossplane,github.com/crossplane/cli/v2/cmd/crossplane,about five minutes)

# Without its version, core can check no package's constraint.
CORE_VERSION = $(shell awk '$$1 == "github.com/crossplane/crossplane/v2" { print $$2 }' test/tools/crossplane/go.mod)
.bin/crossplane-core: test/tools/crossplane/go.mod
	$(call tool,crossplane,github.com/crossplane/crossplane/v2/cmd/crossplane,about three minutes,-ldflags "-X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$(CORE_VERSION)")

.bin/provider-kubernetes: test/tools/contrib/go.mod
	$(call tool,contrib,github.com/crossplane-contrib/provider-kubernetes/cmd/provider,about three minutes)

.bin/function-go-templating: test/tools/contrib/go.mod
	$(call tool,contrib,github.com/crossplane-contrib/function-go-templating,about three minutes)

.bin/controller-gen: test/tools/generate/go.mod
	@echo "Building controller-gen" >&2
	@cd test/tools/generate && go build -o $(CURDIR)/$@ sigs.k8s.io/controller-tools/cmd/controller-gen && touch $(CURDIR)/$@

# The last commit of format version 1. A scenario upgrades from its function.
FORMAT_1 := 1fb600dac3887b2461a9e22940ad20bd70d688e0

.bin/function-kyma-format-1:
	@git cat-file -e '$(FORMAT_1)^{commit}' 2>/dev/null || \
		{ echo "The upgrade scenario needs commit $(FORMAT_1), which is not here. In a shallow clone, run git fetch --unshallow" >&2; exit 1; }
	@echo "Building $(notdir $@) from commit $(FORMAT_1)" >&2
	@source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $(FORMAT_1) | tar -x -C "$$source" && \
		go -C "$$source" build -buildvcs=false -ldflags "-X main.version=format-1" -o $(CURDIR)/$@ .

.bin/cluster:
	$(call conda,$(CLUSTER_PROGRAMS))

.bin/lint:
	$(call conda,$(LINT_PROGRAMS))

.bin/node:
	$(call conda,$(CLIENT_PROGRAMS))

# conda-forge has no promtool. This unpacks Debian's or Ubuntu's, with no need for root.
.bin/promtool:
	@command -v apt-get >/dev/null || { echo "Put promtool on PATH" >&2; exit 1; }
	@echo "Installing promtool" >&2
	@dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && cd "$$dir" && chmod 755 . && mkdir -p lists/partial $(BIN) && \
		apt="apt-get -qq -o Dir::State::Lists=$$dir/lists -o Dir::Cache=$$dir" && $$apt update && \
		{ $$apt download promtool || $$apt download prometheus; } 2>/dev/null && dpkg-deb --extract ./*.deb . && cp usr/bin/promtool $(CURDIR)/$@

cluster-programs:
	@for p in etcd kube-apiserver kube-controller-manager kubectl helm; do \
		command -v $$p >/dev/null || exec $(MAKE) --no-print-directory .bin/cluster; done

CONTROL_PLANE := build tools .bin/provider-kubernetes .bin/function-go-templating cluster-programs

## e2e: scenarios on a real two-cluster control plane; RUN= picks some
e2e: $(CONTROL_PLANE) cli .bin/function-kyma-format-1
	@$(MAKE) --no-print-directory -j2 e2e-scenarios e2e-packages

e2e-scenarios:
	cd test && go test -tags e2e -count=1 -parallel 20 -timeout 30m -run '$(RUN)' -v ./e2e

# These have control planes of their own, and mostly wait, so they run beside the others.
e2e-packages:
	cd test && go test -tags e2e -count=1 -timeout 20m -run '$(or $(RUN),Install|Upgrade)' -v ./cmd/xpkg

## clients: read each layout of a delivered Secret with @sap/xsenv
clients: .bin/node
	export PATH="$(BIN)/node/bin:$$PATH" && cd test/clients && npm ci --ignore-scripts --no-audit --no-fund && go test -tags clients -count=1 .

## alerts: check and test the Prometheus rules with promtool
PROMTOOL := $(or $(shell command -v promtool),.bin/promtool)
alerts: $(PROMTOOL)
	$(PROMTOOL) check rules deploy/prometheus/alerts.yaml
	$(PROMTOOL) test rules test/alerts/alerts_test.yaml

## demo: leave that control plane up, with the CAP example applied
demo: $(CONTROL_PLANE)
	@cd test && go build -o $(BIN)/demo ./cmd/demo
	@cd test && exec $(BIN)/demo

# Its cache holds absolute paths, so one that two checkouts share brings false findings.
export GOLANGCI_LINT_CACHE := $(BIN)/lint-cache

## lint: golangci-lint on all code, and actionlint
lint: .bin/lint
	$(BIN)/lint/bin/golangci-lint run ./...
	cd test && $(BIN)/lint/bin/golangci-lint run --build-tags e2e,rounds,rows,clients ./...
	cd test/tools/contrib/nebius && $(BIN)/lint/bin/golangci-lint run ./...
	$(BIN)/lint/bin/actionlint

vet:
	go vet ./...
	cd test && go vet -tags e2e,rounds,rows,clients ./...

## generate: the input's CRD and JSON Schema, XRDs, kcp schemas, field reference and the examples' fixtures
generate: .bin/controller-gen
	@rm -rf .out/crds .out/input
	$(BIN)/controller-gen crd paths=./input/... output:crd:dir=.out/input
	$(BIN)/controller-gen crd paths=./apis/... output:crd:dir=.out/crds
	cd test && go run ./cmd/generate -crds ../.out/crds -input ../.out/input -root ..
	cd test && go test ./scenario -run TestExampleFixtures -count=1 -update

check-generated:
	@before=$$(git ls-files -co --exclude-standard | git hash-object --stdin-paths); \
	$(MAKE) --no-print-directory generate || exit 1; \
	[ "$$before" = "$$(git ls-files -co --exclude-standard | git hash-object --stdin-paths)" ] || \
		{ git status --short; echo "Generated files were out of date: commit them" >&2; exit 1; }

## bench: time this function against function-go-templating and the SDK's floor
bench: build .bin/function-go-templating
	@cd test && go build -o $(BIN)/floor ./bench/floor && go build -o $(BIN)/bench ./bench
	@$(BIN)/bench -bin $(BIN) $(FLAGS)

## bench-rounds: time from apply to Ready on the real control plane; RUN=Stack, Claims or Plan picks one
bench-rounds: $(CONTROL_PLANE) cli
	cd test && go test -tags e2e,rounds -count=1 -timeout 120m -run 'TestRounds$(RUN)' -v ./e2e $(FLAGS)

## xpkg: build the Function and Configuration packages into .out/xpkg, with a folder that installs them
xpkg: .bin/crossplane
	@cd test && go build -o $(BIN)/xpkg ./cmd/xpkg
	@$(BIN)/xpkg -root $(CURDIR) -out .out/xpkg -registry $(REGISTRY) -version $(VERSION) -namespace $(NAMESPACE) -system-namespace '$(SYSTEM_NAMESPACE)'

## xpkg-check: push those packages to a registry on loopback, and render with what comes back
xpkg-check: xpkg tools
	cd test && go test -count=1 ./cmd/xpkg -packages $(CURDIR)/.out/xpkg -registry $(REGISTRY) -version $(VERSION)

## soak: the model test with 50,000 sequences; FLAGS= adds to its flags
soak:
	cd test && go test -count=1 -timeout 0 -v ./model -sequences 50000 $(FLAGS)

## soak-rows: check that the model test fails without each Keep row of the decision table
soak-rows:
	cd test && go test -tags rows -count=1 -timeout 0 -v -run TestEachKeepRow ./model

FUZZ_TIME ?= 10m
# By default Go spends a minute on shrinking each new input, and little on fuzzing.
FUZZ = -fuzztime $(FUZZ_TIME) -fuzzminimizetime 1x

# go test -fuzz counts the branches of all dependencies too, and goes through those counters
# after each execution. With Kubernetes' libraries that takes far longer than a call.
FUZZ_OWN_CODE = -gcflags '$(shell go list -m)/internal/...=-d=libfuzzer' -args -test.fuzzcachedir $(CURDIR)/.out/fuzz $(FUZZ:-fuzz%=-test.fuzz%)

## fuzz: run each fuzz target for FUZZ_TIME
fuzz:
	cd test/scenario && go test -run '^$$' $(FUZZ_OWN_CODE) -test.fuzz FuzzRunFunction
	go test ./internal/expr -run '^$$' -fuzz FuzzScan $(FUZZ)
	go test ./internal/hana -run '^$$' -fuzz FuzzAdminCredentials $(FUZZ)
	go test ./internal/codec -run '^$$' -fuzz FuzzCodec $(FUZZ)
	go test ./internal/kymafn/source -run '^$$' -fuzz FuzzParse $(FUZZ)
	go test ./internal/kymafn/convert -run '^$$' -fuzz FuzzConvert $(FUZZ)
	go test ./internal/kymafn/convert -run '^$$' -fuzz FuzzPrint $(FUZZ)
