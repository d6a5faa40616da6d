version: "2"

run:
  allow-serial-runners: true
  build-tags: [interop]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - depguard
    - errchkjson
    - errorlint
    - forcetypeassert
    - gocritic
    - gosec
    - misspell
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        no-io:
          list-mode: lax
          files: ["${base-path}/core/**", "${base-path}/ports/**", "${base-path}/modules/**", "!$test"]
          deny:
            - { pkg: "net/http", desc: I/O belongs in an adapter }
            - { pkg: "database/sql$", desc: I/O belongs in an adapter }
            - { pkg: "gorm.io", desc: I/O belongs in an adapter }
            - { pkg: "github.com/gin-gonic/gin", desc: I/O belongs in an adapter }
            - { pkg: "os$", desc: I/O belongs in an adapter }
            - { pkg: "os/exec", desc: I/O belongs in an adapter }
            - { pkg: "net$", desc: I/O belongs in an adapter }
            - { pkg: "github.com/jackc", desc: I/O belongs in an adapter }
            - { pkg: "github.com/riverqueue", desc: I/O belongs in an adapter }
        core:
          list-mode: lax
          files: ["${base-path}/core/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/core
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: core depends on nothing of ours }
        ports:
          list-mode: lax
          files: ["${base-path}/ports/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/core
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: ports depend only on core }
        modules:
          list-mode: lax
          files: ["${base-path}/modules/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/core
            - github.com/claimdesk/claimdesk/ports
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: a module reaches others through ports }
        surfaces:
          list-mode: lax
          files: ["${base-path}/adapters/rest/**", "${base-path}/adapters/mcp/**", "${base-path}/adapters/cli/**", "!$test"]
          deny:
            - { pkg: "github.com/claimdesk/claimdesk/modules", desc: a surface stays generic }
        adapters:
          list-mode: lax
          files: ["${base-path}/adapters/**", "!${base-path}/adapters/pluginhost/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/core
            - github.com/claimdesk/claimdesk/ports
            - github.com/claimdesk/claimdesk/modules
            - github.com/claimdesk/claimdesk/adapters/internal
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: adapters are joined only in cmd }
        pluginhost:
          list-mode: lax
          files: ["${base-path}/adapters/pluginhost/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/core
            - github.com/claimdesk/claimdesk/modules
            - github.com/claimdesk/claimdesk/plugins
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: adapters are joined only in cmd }
        plugins:
          list-mode: lax
          files: ["${base-path}/plugins/**", "!$test"]
          allow:
            - github.com/claimdesk/claimdesk/plugins
          deny:
            - { pkg: "github.com/claimdesk/claimdesk", desc: the SDK carries nothing of the host }
  exclusions:
    presets: [std-error-handling]
    rules:
      # A store's methods are documented on the module's Store interface.
      - path: adapters/store/
        linters: [revive]
        text: "exported method"
      # Tests read files and run programs that they made themselves.
      - path: _test\.go
        linters: [gosec]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
