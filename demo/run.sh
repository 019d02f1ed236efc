#!/bin/sh
# Runs the main job on three sample sessions, in a scratch repository and HOME.
# usage: run.sh BINARY [PAGE]   PAGE is an absolute path, which gets the findings as HTML
set -eu

if [ -z "${DEMO_SCRATCH-}" ]; then
	scratch=$(cd "$(mktemp -d)" && pwd -P)
	trap 'rm -rf "$scratch"' EXIT
	env -i DEMO_SCRATCH="$scratch" HOME="$scratch/home" PATH="$(cd "$(dirname "$1")" && pwd):$PATH" \
		TERM="${TERM-dumb}" GIT_CONFIG_NOSYSTEM=1 sh "$0" "$@"
	exit
fi

samples=$(cd "$(dirname "$0")/sessions" && pwd)
repo=$DEMO_SCRATCH/shop
mkdir -p "$repo" "$HOME/.claude/projects/shop" "$HOME/.codex/sessions"
for log in "$samples"/claude-code-*.jsonl; do
	sed "s|/demo/shop|$repo|g" "$log" >"$HOME/.claude/projects/shop/${log##*/}"
done
sed "s|/demo/shop|$repo|g" "$samples/codex.jsonl" >"$HOME/.codex/sessions/rollout.jsonl"

cd "$repo"
git init -q -b main
git config user.name Demo
git config user.email demo@example.com
for file in billing/rates.go cart/total.go pay/webhook.go; do
	mkdir "${file%/*}"
	echo "package ${file%/*}" >"$file"
done
git add .
export GIT_AUTHOR_DATE=2026-03-01T09:00:00Z # the code is older than the sessions

show() {
	printf '\n$ %s\n' "$1"
	eval "$1"
}

show 'git knowledge init --no-mine'
show 'git commit -q -m "Add the shop"'

# The hook returned at once. Wait for its background run.
tries=0
until git rev-parse -q --verify refs/heads/knowledge >/dev/null; do
	if [ $((tries += 1)) -gt 300 ]; then
		git knowledge status
		echo 'demo: the hook stored nothing' >&2
		exit 1
	fi
	sleep 0.1
done
git knowledge mine >/dev/null # returns once that run has ended

show 'git knowledge list'
show 'git knowledge search "why are exchange rates loaded only once a day"'
show 'git knowledge search "what was the fix for the coupon total"'
show "git knowledge show $(git knowledge list --tag cause | awk 'NR == 2 { print $1 }')"
show 'git knowledge stats'

git init -q --bare -b main ../origin.git
git remote add origin ../origin.git
git push -q origin main
show 'git knowledge push'
[ -z "${2-}" ] || git knowledge export --format html >"$2"

printf '\n# In a fresh clone, a test fails in the same way.\n'
git clone -q ../origin.git ../teammate
cd ../teammate
show "echo 'package shop/e2e: build constraints exclude all Go files in e2e' | git knowledge inject --failure"
