package format

import (
	"slices"
	"strings"
)

// Approvals says which wordings of findings a person has [Kept] or [Merged].
// They are stored as lists that are only ever added, each under a name made from
// its bytes, so that they never conflict and leave a finding's own file alone.
type Approvals map[version]Trust

// A version is a finding's id with a hash of all that an agent would be told of it.
type version string

func (f *Finding) version() version {
	return version(f.ID + " " + hash("wording", f.Content, f.Trigger, f.Fix, f.Dir, f.Match)[:12])
}

// SameWords reports whether an approval of one finding would hold for the other.
func (f *Finding) SameWords(other *Finding) bool { return f.version() == other.version() }

// ApprovalDirs are the folders of the lists. That of a proposal lies among the
// stamps, and like them reaches the ref only if the proposal is merged.
var ApprovalDirs = map[Trust]string{Kept: SeenDir + "/.kept/", Merged: stampsDir + "findings/"}

// ApprovalAt returns what a list at a path says of its findings, or "" if it is no such path.
func ApprovalAt(path string) Trust {
	for trust, dir := range ApprovalDirs {
		if strings.HasPrefix(path, dir) {
			return trust
		}
	}
	return ""
}

// EncodeApprovals returns the path and bytes of a list of findings that were [Kept], or are to be [Merged].
func EncodeApprovals(trust Trust, findings []*Finding) (path string, data []byte) {
	var lines []string
	for _, f := range findings {
		lines = append(lines, string(f.version())+"\n")
	}
	slices.Sort(lines)
	list := strings.Join(slices.Compact(lines), "")
	return ApprovalDirs[trust] + string(hash("approvals", list)[:12]), []byte(list)
}

// Read adds the list at a path, and returns the ids in it. It skips lines that it cannot read.
func (a Approvals) Read(path string, data []byte) (ids []ID) {
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || !ID(fields[0]).Valid() {
			continue
		}
		if w := version(fields[0] + " " + fields[1]); a[w] != Kept {
			a[w] = ApprovalAt(path)
		}
		ids = append(ids, ID(fields[0]))
	}
	return ids
}
