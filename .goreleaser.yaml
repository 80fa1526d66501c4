version: 2
project_name: hmm

before:
  hooks:
    - sh -c '.ci/notices > NOTICES.txt'

builds:
  - &program
    id: hmm
    main: ./cmd/hmm
    binary: hmm
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # --version prints the tag that Go records
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: hmm-neural
    main: ./cmd/hmm-neural
    binary: hmm-neural

archives:
  - wrap_in_directory: true
    files: [LICENSE, NOTICES.txt, "*.md", docs, examples]
    format_overrides:
      - goos: windows
        formats: [zip]

changelog:
  disable: true
