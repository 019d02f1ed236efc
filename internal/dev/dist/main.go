// Command dist builds the release archives and their checksums; `make dist`
// runs it from the root of the repository. An archive unpacks to a prefix, with
// bin and share, and is the same bytes for the same source and Go.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

func main() {
	version := flag.String("version", "dev", "the version to build in")
	host := flag.String("host", "bin/git-knowledge", "a binary for this machine, which writes the completions")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	if err := build(*version, *host, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func build(version, host, out string, platforms []string) error {
	shared, err := sharedFiles(host)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		binary, err := compile(version, system, arch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		name := fmt.Sprintf("git-knowledge_%s_%s_%s", version, system, arch)
		program, extension, pack := "bin/git-knowledge", ".tar.gz", packTar
		if system == "windows" {
			program, extension, pack = program+".exe", ".zip", packZip
		}
		stamp := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
		files := fstest.MapFS{name + "/" + program: {Data: binary, Mode: 0o755, ModTime: stamp}}
		for path, data := range shared {
			files[name+"/"+path] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: stamp}
		}
		for file := range maps.Clone(files) {
			for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
				files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
			}
		}
		var archive bytes.Buffer
		if err := errors.Join(pack(&archive, files), os.WriteFile(filepath.Join(out, name+extension), archive.Bytes(), 0o666)); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name+extension)
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// sharedFiles returns what every archive holds beside the program.
func sharedFiles(host string) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	sources := map[string]string{"share/man/man1/git-knowledge.1": "docs/git-knowledge.1"}
	pages, _ := filepath.Glob("docs/*.md") // the pattern is valid
	for _, page := range append(pages, "README.md", "LICENSE") {
		sources["share/doc/git-knowledge/"+filepath.ToSlash(page)] = page
	}
	for path, source := range sources {
		if files[path], err = os.ReadFile(source); err != nil {
			return nil, err
		}
	}
	for shell, path := range map[string]string{"bash": "share/bash-completion/completions/git-knowledge",
		"zsh": "share/zsh/site-functions/_git-knowledge", "fish": "share/fish/vendor_completions.d/git-knowledge.fish"} {
		if files[path], err = exec.Command(host, "completion", shell).Output(); err != nil {
			return nil, fmt.Errorf("write the completion for %s: %w", shell, err)
		}
	}
	return files, nil
}

func compile(version, system, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary := filepath.Join(dir, "binary")
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", binary, "./cmd/git-knowledge")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

func packTar(archive *bytes.Buffer, files fs.FS) error {
	zipped := gzip.NewWriter(archive)
	w := tar.NewWriter(zipped)
	return errors.Join(w.AddFS(files), w.Close(), zipped.Close())
}

func packZip(archive *bytes.Buffer, files fs.FS) error {
	w := zip.NewWriter(archive)
	return errors.Join(w.AddFS(files), w.Close())
}
