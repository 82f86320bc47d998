version: "2"

run:
  timeout: 15m
  build-tags: [clients, spark]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # ST1005 wants errors in lower case with no full stop; ours use PostgreSQL's wording.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: empty-block
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
          arguments: [[], [], [{skip-package-name-checks: true}]]
    # The layers of docs/architecture.md: a package imports only those below its own.
    # Tests may reach upward, to set up what they test through the layers above.
    depguard:
      rules:
        pgwire:
          list-mode: lax
          files: ["**/internal/pgwire/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/pgwire
            - qserver/internal/engine
            - qserver/internal/planner
            - qserver/internal/executor
            - qserver/internal/eval
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/engine
            - qserver/internal/planner
            - qserver/internal/executor
            - qserver/internal/eval
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        engine-statement:
          files: ["**/internal/engine/statement/**", "!$test"]
          deny: [{pkg: qserver/internal/engine/ddl, desc: a statement reaches DDL only through its Session}]
        engine-parts:
          files: ["**/internal/engine/*/**", "!$test"]
          deny:
            - {pkg: qserver/internal/engine/copying, desc: only engine runs COPY}
            - {pkg: qserver/internal/engine/routine, desc: only engine knows how routines run}
        planner:
          list-mode: lax
          files: ["**/internal/planner/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/planner
            - qserver/internal/eval
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        executor:
          list-mode: lax
          files: ["**/internal/executor/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor
            - qserver/internal/eval
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        # The order among the executor's packages.
        executor-seek:
          list-mode: lax
          files: ["**/internal/executor/seek/**", "!$test"]
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/join
            - qserver/internal/executor/scan
            - qserver/internal/executor/pipeline
            - qserver/internal/executor/memory
        executor-joins:
          list-mode: lax
          files:
            - "**/internal/executor/join/**"
            - "**/internal/executor/aggregate/**"
            - "**/internal/executor/asof/**"
            - "!$test"
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/sort
            - qserver/internal/executor/scan
            - qserver/internal/executor/pipeline
            - qserver/internal/executor/spill
            - qserver/internal/executor/memory
        executor-sort:
          list-mode: lax
          files:
            - "**/internal/executor/sort/**"
            - "!$test"
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/scan
            - qserver/internal/executor/pipeline
            - qserver/internal/executor/spill
            - qserver/internal/executor/memory
        executor-scan:
          list-mode: lax
          files:
            - "**/internal/executor/scan/**"
            - "!$test"
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/pipeline
            - qserver/internal/executor/spill
            - qserver/internal/executor/memory
        executor-pipeline:
          list-mode: lax
          files:
            - "**/internal/executor/pipeline/**"
            - "**/internal/executor/window/**"
            - "**/internal/executor/fill/**"
            - "**/internal/executor/write/**"
            - "!$test"
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/exclude
            - qserver/internal/executor/spill
            - qserver/internal/executor/memory
        executor-spill:
          list-mode: lax
          files:
            - "**/internal/executor/exclude/**"
            - "**/internal/executor/spill/**"
            - "**/internal/executor/memory/**"
            - "!$test"
          deny: [{pkg: qserver/internal/executor, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/executor/memory
        eval:
          list-mode: lax
          files: ["**/internal/eval/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/eval
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        plan:
          list-mode: lax
          files: ["**/internal/plan/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/plan$
            - qserver/internal/plan/
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        storage:
          list-mode: lax
          files: ["**/internal/storage/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/storage
            - qserver/internal/catalog
            - qserver/internal/function
            - qserver/internal/fileformat
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        catalog:
          list-mode: lax
          files: ["**/internal/catalog/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/catalog
            - qserver/internal/storage/filter
            - qserver/internal/function
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        function:
          list-mode: lax
          files: ["**/internal/function/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/function
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        fileformat:
          list-mode: lax
          files: ["**/internal/fileformat/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/fileformat
            - qserver/internal/catalog$
            - qserver/internal/catalog/rowsource
            - qserver/internal/storage/filter
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
            - qserver/internal/terminal
        vector:
          list-mode: lax
          files: ["**/internal/vector/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/vector
            - qserver/internal/types
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        types:
          list-mode: lax
          files: ["**/internal/types/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/types
            - qserver/internal/pgerr
            - qserver/internal/lists
        parser:
          list-mode: lax
          files: ["**/internal/parser/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/parser
            - qserver/internal/pgerr
            - qserver/internal/lists
        pgerr:
          list-mode: lax
          files: ["**/internal/pgerr/**", "**/internal/lists/**", "!$test"]
          deny: [{pkg: qserver/, desc: it is not in a lower layer}]
          allow:
            - qserver/internal/pgerr
            - qserver/internal/lists
        # The order within planner/bind. Go itself keeps bind from importing dml, which imports it.
        bind-base:
          list-mode: lax
          files: ["**/planner/bind/tree/**", "**/planner/bind/build/**"]
          deny: [{pkg: qserver/internal/planner/bind, desc: it is not in a lower layer of the binder}]
        bind-lookup:
          list-mode: lax
          files: ["**/planner/bind/lookup/**", "**/planner/bind/collate/**"]
          deny: [{pkg: qserver/internal/planner/bind, desc: it is not in a lower layer of the binder}]
          allow:
            - qserver/internal/planner/bind/tree
            - qserver/internal/planner/bind/build
        bind-coerce:
          list-mode: lax
          files: ["**/planner/bind/coerce/**"]
          deny: [{pkg: qserver/internal/planner/bind, desc: it is not in a lower layer of the binder}]
          allow:
            - qserver/internal/planner/bind/tree
            - qserver/internal/planner/bind/build
            - qserver/internal/planner/bind/lookup
        bind-overload:
          list-mode: lax
          files: ["**/planner/bind/overload/**"]
          deny: [{pkg: qserver/internal/planner/bind, desc: it is not in a lower layer of the binder}]
          allow:
            - qserver/internal/planner/bind/tree
            - qserver/internal/planner/bind/build
            - qserver/internal/planner/bind/lookup
            - qserver/internal/planner/bind/coerce
        bind-syntax:
          list-mode: lax
          files:
            - "**/planner/bind/sqljson/**"
            - "**/planner/bind/fill/**"
            - "**/planner/bind/gapfill/**"
            - "**/planner/bind/currentof/**"
            - "**/planner/bind/fileargs/**"
            - "**/planner/bind/fold/**"
            - "**/planner/bind/frame/**"
            - "**/planner/bind/inline/**"
            - "**/planner/bind/rollup/**"
            - "**/planner/bind/secure/**"
            - "**/planner/bind/compound/**"
            - "**/planner/bind/trail/**"
          deny: [{pkg: qserver/internal/planner/bind, desc: it is not in a lower layer of the binder}]
          allow:
            - qserver/internal/planner/bind/tree
            - qserver/internal/planner/bind/build
            - qserver/internal/planner/bind/lookup
            - qserver/internal/planner/bind/coerce
            - qserver/internal/planner/bind/overload
        wire-codec:
          files: ["$all", "!**/internal/pgwire/**"]
          deny: [{pkg: github.com/jackc/pgproto3/v2, desc: only pgwire knows the protocol's messages}]
        parse-tree:
          files: ["$all", "!**/internal/parser/**", "!**/internal/planner/bind/**", "!**/internal/engine/**"]
          deny: [{pkg: github.com/pganalyze/pg_query_go, desc: nothing after binding sees the parse tree}]
