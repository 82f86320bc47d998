GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 10s
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

RELEASE_FLAGS = -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
DIST = qserver-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
CONCURRENT = ./internal/storage/... ./internal/executor/... ./internal/engine/... ./internal/pgwire/... ./internal/fileformat/...

.PHONY: build test test-clients test-spark race lint fuzz bench install dist clean

build:
	go build -o qserver ./cmd/qserver

# Run from its own folder, the conformance suite shows which PostgreSQL it found, if any.
test:
	go test $$(go list ./... | grep -vx qserver/conformance)
	cd conformance && go test -timeout 30m

# Needs the drivers that clients/install.sh installs.
test-clients:
	go test -tags clients -count 1 -timeout 30m -v ./clients

# Installs Spark and Java with micromamba, unless QSERVER_SPARK_BIN names them.
test-spark:
	go test -tags spark -count 1 -timeout 30m -v -run Spark ./conformance/export

race:
	go test -race -timeout 30m $(CONCURRENT)
	go build -race -o .cache/bin/qserver-race ./cmd/qserver
	QSERVER_BINARY=.cache/bin/qserver-race GORACE=atexit_sleep_ms=0 \
		go run ./conformance/cmd/cases check --mode extended conformance/testdata

lint:
	@unformatted=$$(gofmt -l *.go bench clients cmd conformance internal); \
		test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	go mod tidy -diff
	go vet ./...
	$(GOLANGCI_LINT) run

# go test fuzzes one target at a time.
fuzz:
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | while IFS=': ' read -r file _ target; do \
		echo "$$target"; go test "$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
	done

bench:
	go run ./bench $(BENCH)

install:
	go install $(RELEASE_FLAGS) ./cmd/qserver

dist:
	rm -rf dist/$(DIST)
	go build $(RELEASE_FLAGS) -o dist/$(DIST)/qserver ./cmd/qserver
	cp -R README.md CONTRIBUTING.md CHANGELOG.md LICENSE docs examples dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

clean:
	rm -rf qserver dist .cache
