version: "2"

linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, gocyclo, intrange, misspell, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    gocyclo:
      min-complexity: 20
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
    staticcheck:
      dot-import-whitelist: [github.com/mmcloughlin/avo/build, github.com/mmcloughlin/avo/operand]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
