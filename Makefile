LINT_VERSION := v2.16.0
# Give LINTER to use a golangci-lint that is already installed.
LINTER ?= .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
# Its cache holds absolute paths, so findings cached by another checkout would be reported against files that are not here.
export GOLANGCI_LINT_CACHE := $(abspath .tools/lint-cache)

.PHONY: build run demo test interop lint bench docs install

build:
	CGO_ENABLED=0 go build -o bin/claimdesk ./cmd/claimdesk

# Pass flags as ARGS, for example: make run ARGS="--addr 127.0.0.1:9000"
run: build
	bin/claimdesk serve $(ARGS)

demo: build
	bin/claimdesk demo $(ARGS)

# SQLite and the WebAssembly compiler are machine-like code that the race detector slows
# tenfold or more. They are left uninstrumented; all of ours, and database/sql, is checked.
# None of these may use sync.Map: its uninstrumented copy would serve everyone, and show false races.
WAZEVO := github.com/tetratelabs/wazero/internal/engine/wazevo
UNWATCHED := modernc.org/sqlite/lib modernc.org/libc modernc.org/memory $(WAZEVO)/ssa $(WAZEVO)/frontend $(WAZEVO)/backend/... golang.org/x/crypto/argon2
ifneq ($(findstring -race,$(TESTFLAGS)),)
# They would also allocate by a fast path that the detector does not see, which shows reused memory as a race.
# Programs that the tests build keep that path, as the product does.
RACEENV := env GOEXPERIMENT=nosizespecializedmalloc
RACEFLAGS := -exec 'env -u GOEXPERIMENT' $(foreach p,$(UNWATCHED),-gcflags='$(p)=-race=false -d=checkptr=0')
endif

# With the PostgreSQL server installed, every test runs on both databases. make lint does the vetting.
test:
	go run ./cmd/withpostgres $(RACEENV) go test -count=1 -vet=off -timeout 30m $(TESTFLAGS) $(RACEFLAGS) ./...

# Outside MCP clients and checkers, against a real server. They need Node 26 and Chromium.
INTEROP := .tools/interop
interop: $(INTEROP)/installed
	cp cmd/interop/*.mjs cmd/interop/*.yml $(INTEROP)
	CLAIMDESK_INTEROP=$(abspath $(INTEROP)) CI=true go test -tags interop -count=1 $(ARGS) ./cmd/interop

$(INTEROP)/installed: cmd/interop/package.json cmd/interop/package-lock.json cmd/interop/.npmrc
	mkdir -p $(INTEROP)
	cp $^ $(INTEROP)
	cd $(INTEROP) && npm ci --prefer-offline --loglevel=error
	touch $@

lint: $(LINTER)
	@unformatted=$$(gofmt -l */); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(LINTER) run ./...
	go vet ./...

$(LINTER):
	GOBIN=$(abspath $(dir $@)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bench: build
	CGO_ENABLED=0 go build -o bin/bench ./cmd/bench
	bin/bench --binary bin/claimdesk $(ARGS)

# The same five calls on Claimdesk, MCP Toolbox and PocketBase. It needs npm and the PostgreSQL server.
PEERS := .tools/peers
.PHONY: bench-peers
bench-peers: $(PEERS)/toolbox/installed $(PEERS)/pocketbase/pocketbase
	$(MAKE) bench ARGS="--against toolbox,pocketbase,postgres --duration 2s $(ARGS)"

$(PEERS)/toolbox/installed:
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --no-update-notifier --prefer-offline --loglevel=error @toolbox-sdk/server@1.12.0
	chmod +x $(@D)/node_modules/@toolbox-sdk/server-*/bin/toolbox
	touch $@

# Its module starts as a copy of ours, so that both run on the same SQLite.
$(PEERS)/pocketbase/pocketbase: cmd/bench/peers_pocketbase_server.go go.mod
	mkdir -p $(@D)
	cp go.mod go.sum $(@D)
	sed 1d $< > $(@D)/main.go
	cd $(@D) && go mod edit -module peer && go get github.com/pocketbase/pocketbase@v0.40.4
	cd $(@D) && GOFLAGS="-buildvcs=false -trimpath" CGO_ENABLED=0 go build -mod=mod -o pocketbase .

# Rewrites docs/reference.md, the tool snapshots and the plugin SDK's package api from the catalogue.
docs:
	go test ./cmd/app/cataloguetest -run Snapshots -update

# Kills the server and its database under load, and checks that nothing is lost. ARGS=--short is quick.
.PHONY: chaos soak fuzz
chaos: build
	CGO_ENABLED=0 go run ./cmd/chaos --binary bin/claimdesk $(ARGS)

soak:
	$(MAKE) chaos ARGS="--soak 10m $(ARGS)"

# Runs each fuzz test for FUZZTIME. make test runs only their seeds.
FUZZTIME ?= 2m
fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ name; do \
		go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit 1; \
	done

# Makes the stored-data fixture afresh, at today's schema.
.PHONY: fixture
fixture:
	go test -count=1 ./cmd/app/backuptest -run StoredData -update

# Archives for Linux, macOS and Windows, with checksums, in dist/.
VERSION ?= $(shell git describe --tags --always --dirty)
.PHONY: dist
dist:
	go run ./cmd/dist --version $(VERSION) $(ARGS)

install:
	CGO_ENABLED=0 go install ./cmd/claimdesk
