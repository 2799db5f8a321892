version: "2"
linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - errorlint
  - gocognit
  - gocritic
  - misspell
  - nilerr
  - nolintlint
  - unconvert
  - unparam
  - usestdlibvars
  - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    misspell:
      # Tests of the suggestions misspell these on purpose.
      ignore-rules: [paramters, nmae]
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
  - gofmt
  - goimports
  settings:
    goimports:
      local-prefixes:
      - github.com/functionkyma/function-kyma
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
