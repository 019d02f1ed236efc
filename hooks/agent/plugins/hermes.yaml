# Written by `git knowledge init`; `git knowledge uninstall` removes it.
name: git-knowledge
version: "1"
description: Hands a repository's knowledge to Hermes as it works.
provides_hooks: [pre_llm_call, transform_tool_result, on_session_end]
