version: "2"
run:
  relative-path-mode: gomod
  build-tags: [agents, forge]
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - nolintlint
    - misspell
    - unconvert
  settings:
    # The layers of docs/architecture.md.
    depguard:
      rules:
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/*.go"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/hooks/agent, desc: git's hooks know nothing of agents'}
        write:
          list-mode: lax
          files: ["${base-path}/mine/**", "${base-path}/extract/**"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/index, desc: what writes does not search}
            - {pkg: github.com/git-knowledge/git-knowledge/hooks, desc: what writes does not search}
        extract:
          list-mode: lax
          files: ["${base-path}/extract/**"]
          allow:
            - github.com/git-knowledge/git-knowledge/gitstore/format
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/mine, desc: reading logs comes before mining and storing}
            - {pkg: github.com/git-knowledge/git-knowledge/gitstore, desc: reading logs comes before mining and storing}
        read:
          list-mode: lax
          files: ["${base-path}/index/**"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/extract, desc: what searches reads no logs}
            - {pkg: github.com/git-knowledge/git-knowledge/mine, desc: what searches reads no logs}
            - {pkg: github.com/git-knowledge/git-knowledge/hooks, desc: what searches reads no logs}
        engine:
          list-mode: lax
          files: ["${base-path}/index/internal/engine/**"]
          allow:
            - github.com/git-knowledge/git-knowledge/internal/local
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge, desc: the engine knows only terms and bytes}
        transcript:
          list-mode: lax
          files: ["${base-path}/extract/transcript/**", "${base-path}/extract/logfile/**", "!$test"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/extract/internal/agent, desc: sessions and files know no agent}
            - {pkg: github.com/git-knowledge/git-knowledge/extract/internal/chat, desc: sessions and files know no agent}
            - {pkg: github.com/git-knowledge/git-knowledge/extract$, desc: sessions and files know no agent}
        store:
          list-mode: lax
          files: ["${base-path}/gitstore/**", "!$test"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/extract, desc: the ref knows no transcripts and no search}
            - {pkg: github.com/git-knowledge/git-knowledge/mine, desc: the ref knows no transcripts and no search}
            - {pkg: github.com/git-knowledge/git-knowledge/index, desc: the ref knows no transcripts and no search}
            - {pkg: github.com/git-knowledge/git-knowledge/hooks, desc: the ref knows no transcripts and no search}
        shared:
          list-mode: lax
          files: ["${base-path}/internal/**", "${base-path}/gitstore/format/**", "!${base-path}/internal/dev/**"]
          allow:
            - github.com/git-knowledge/git-knowledge/internal
            - github.com/git-knowledge/git-knowledge/gitstore/format
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge, desc: shared code imports only shared code}
        base:
          list-mode: lax
          files: ["${base-path}/internal/{git,local,redact,block,keywords,text,hint}/**", "${base-path}/gitstore/format/**"]
          allow:
            - github.com/git-knowledge/git-knowledge/internal/git
            - github.com/git-knowledge/git-knowledge/internal/local
            - github.com/git-knowledge/git-knowledge/internal/redact
            - github.com/git-knowledge/git-knowledge/internal/block
            - github.com/git-knowledge/git-knowledge/internal/keywords
            - github.com/git-knowledge/git-knowledge/internal/text
            - github.com/git-knowledge/git-knowledge/internal/hint
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge, desc: the base imports only the base}
        toolchain:
          list-mode: lax
          files: ["${base-path}/internal/toolchain/**", "!$test"]
          allow:
            - github.com/git-knowledge/git-knowledge/internal/text
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge, desc: tables import no code that reads them}
        language:
          list-mode: lax
          files: ["${base-path}/internal/{model,tally,diagnose,shell,harm,words,cue}/**"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/internal/checkout, desc: this layer knows no checkout and no archive}
            - {pkg: github.com/git-knowledge/git-knowledge/internal/archive, desc: this layer knows no checkout and no archive}
            - {pkg: github.com/git-knowledge/git-knowledge/internal/handover, desc: this layer knows no checkout and no archive}
        product:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/internal/dev/**"]
          deny:
            - {pkg: github.com/git-knowledge/git-knowledge/internal/dev, desc: only tests and tools use this}
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
