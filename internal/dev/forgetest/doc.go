// Package forgetest runs a team's stories against a real Gitea on loopback.
// `make test-forge` installs that, and runs the scripts in testdata.
package forgetest
