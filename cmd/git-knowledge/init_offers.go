package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/model"
)

// offerLearning asks a person about the two ways of learning that spend their tokens. Neither is the default.
func offerLearning(ctx context.Context, store *gitstore.Store, binary string, out *printer) error {
	if err := offerReflection(ctx, store, binary, out); err != nil {
		return err
	}
	return offerModel(ctx, store, out)
}

func offerReflection(ctx context.Context, store *gitstore.Store, binary string, out *printer) error {
	names := agent.MayReflect(store)
	if len(names) == 0 {
		return nil
	}
	out.line("\n%s", out.wrap("After a turn with a correction or a hard-won fix, "+strings.Join(names, " and ")+" can be asked to write down the lesson. "+
		"That costs one or two more requests to its model, each with the conversation so far, after fewer than one turn in ten and at most three times a session.", 0))
	on := out.confirm("Turn reflection on?", false)
	if err := agent.SetReflection(ctx, store.Repo(), names, on); err != nil {
		return err
	}
	if !on {
		out.line("Reflection is off; `git knowledge init --reflect` turns it on.")
		return nil
	}
	if _, err := agent.Wire(ctx, store, binary, nil); err != nil {
		return err
	}
	out.line("Reflection is on; `git knowledge init --no-reflect` turns it off.")
	return nil
}

// offerModel offers an agent's own program, which needs no key.
func offerModel(ctx context.Context, store *gitstore.Store, out *printer) error {
	repo := store.Repo()
	if repo.Config(model.ProviderKey) != "" {
		return nil
	}
	config, err := model.Configure(repo.Config)
	if err != nil {
		return err
	}
	for _, program := range []string{"claude", "codex"} {
		if _, err := exec.LookPath(program); err != nil {
			continue
		}
		out.line("\n%s", out.wrap(fmt.Sprintf("A model finds causes and decisions that the rules miss. Your `%s` would be sent redacted parts of this repository's sessions, "+
			"from every agent, at a cost of up to %d tokens a day on your account. `git knowledge mine --dry-run` shows the text.", program, config.Budget), 0))
		if !out.confirm("Use "+program+" as the model?", false) {
			return nil
		}
		if err := repo.SetConfig(ctx, model.ProviderKey, program); err != nil {
			return err
		}
		out.line("It is used from the next run; `git config --unset %s` stops that.", model.ProviderKey)
		return nil
	}
	out.line("\n%s", out.wrap(fmt.Sprintf("A model finds causes and decisions that the rules miss, for up to %d tokens a day; `git config %s NAME` names one.",
		config.Budget, model.ProviderKey), 0))
	return nil
}
