version: "2"
run:
  build-tags: [agents]
linters:
  default: standard
  enable:
    - errorlint
    - nolintlint
    - misspell
    - unconvert
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
