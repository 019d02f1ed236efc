#!/bin/sh
# Installs the committed source in both ways, and runs the demo with each.
set -eu
module=github.com/git-knowledge/git-knowledge
checkout=$PWD
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
git clone -q "$checkout" "$work/source"
cp -R demo "$work/demo"
cd "$work"

try() {
	"$1" version
	sh demo/run.sh "$1" >demo.txt
	grep -q 'tags=e2e' demo.txt
}

make -s -C source dist PLATFORMS="$(go env GOOS)/$(go env GOARCH)" >/dev/null
(cd source/dist && { sha256sum -c SHA256SUMS 2>/dev/null || shasum -a 256 -c SHA256SUMS; })
mkdir prefix
tar -xzf source/dist/*.tar.gz -C prefix --strip-components 1
test -s prefix/share/man/man1/git-knowledge.1
test -s prefix/share/zsh/site-functions/_git-knowledge
try "$work/prefix/bin/git-knowledge"

# The module is not published, so git is told to find it in the clone.
GOBIN=$work/gobin GOPRIVATE=$module GOFLAGS=-trimpath CGO_ENABLED=0 \
	GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0="url.file://$work/source.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
	GIT_CONFIG_KEY_1=protocol.file.allow GIT_CONFIG_VALUE_1=always GIT_ALLOW_PROTOCOL=file \
	go install "$module/cmd/git-knowledge@$(git -C source rev-parse HEAD)"
try "$work/gobin/git-knowledge"
echo 'Both installs ran the demo.'
