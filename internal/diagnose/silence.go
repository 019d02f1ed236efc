package diagnose

import "github.com/git-knowledge/git-knowledge/internal/text"

var silencer = text.Pattern(`nolint|nosec|noqa|eslint-disable|biome-ignore|#\[allow|type: ignore|rubocop:disable|NOLINT|pylint: disable|shellcheck disable|@Suppress|swiftlint:disable|pragma warning disable|// ignore:`)

// Silences reports whether some code tells a linter to pass over it.
func Silences(code string) bool { return silencer().MatchString(code) }
