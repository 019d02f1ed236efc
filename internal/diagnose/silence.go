package diagnose

import (
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Silences reports whether some code tells a linter to pass over it.
func Silences(code string) bool { return text.ContainsAny(code, toolchain.Silencers()...) }
