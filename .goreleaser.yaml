version: 2
project_name: webworks

builds:
  - &program
    id: webworks
    main: ./cmd/webworks
    binary: webworks
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X webworks/internal/cli/shell.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"
  - <<: *program
    id: webworks-fleet
    main: ./cmd/webworks-fleet
    binary: webworks-fleet

before:
  hooks:
    - sh -c 'mkdir -p bin/completion && for shell in bash fish; do go run ./cmd/webworks completion $shell > bin/completion/webworks.$shell; done'

archives:
  - files: [README.md, PROMPTS.md, docs/*]

nfpms:
  - formats: [deb]
    maintainer: The webworks authors
    section: web
    description: |-
      Carries out JSON web tasks in a real Chromium
      It verifies each step, asks before a side effect, and resumes after a crash.
    recommends: [chromium, chromium-headless-shell]
    contents:
      - { src: bin/completion/webworks.bash, dst: /usr/share/bash-completion/completions/webworks }
      - { src: bin/completion/webworks.fish, dst: /usr/share/fish/vendor_completions.d/webworks.fish }
      - { src: README.md, dst: /usr/share/doc/webworks/README.md }
      - { src: PROMPTS.md, dst: /usr/share/doc/webworks/PROMPTS.md }
      - { src: docs, dst: /usr/share/doc/webworks/docs }

changelog:
  disable: true
