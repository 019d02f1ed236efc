package checkout

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A name is a path or an identifier that a statement takes to be there.
type name struct {
	text   string
	isPath bool
	in     string // the file that an identifier is said to be in, if any
	firm   bool   // the statement places it in the repository, so it is wrong if it never was there
}

func (n name) key() string { return strings.TrimSuffix(n.text+" in "+n.in, " in ") }

var (
	locates    = text.Pattern("^ (?:function |method |helper |type |class |constant )?\\(?(?:(?:is |lives |defined )*in|from|of) (`[^`]+`|\\S+)")
	nameToken  = text.Pattern("`[^`]+`|[^\\s`]+")
	pathShape  = text.Pattern(`^(?:[\w.@-]+/)+(?:[\w.-]*\w\.[a-zA-Z]\w{0,5})?$|^[\w.-]*\w\w\.[a-z]{1,5}$`)
	identShape = text.Pattern(`^(?:[A-Za-z_]\w*(?:\.|::|#))*([A-Za-z_]\w{3,})(\(.*\))?$`)
	// compound tells an identifier from a word, by an underscore or a hump.
	compound    = text.Pattern(`[a-zA-Z0-9]_[a-zA-Z]|[a-z0-9][A-Z]`)
	placeholder = text.Pattern(`(?i)(?:^|/)(?:path/to|foo|bar|x|xx+|name|example|your[\w-]*|my[\w-]*)(?:[/.]|$)|^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|sh|ai)/`)
	// absence marks a sentence that is as true when what it names is not there.
	absence = text.Pattern(`(?i)\b(?:missing|absent|not exist|n['’]t exist|there is no|there are no|not found|no such|no longer|used to|formerly|renamed|moved|` +
		`generat\w+|gitignored?|ignored|untracked|temporary|bring\w* back|re-?introduc\w+|re-?add\w*|deprecated)\b`)
	// elsewhere marks a sentence whose paths may be made when something runs, or lie in another project.
	elsewhere = text.Pattern(`(?i)\b(?:creat\w+|writ\w+|wrote|output\w*|produc\w+|emit\w*|sav\w+|download\w*|install\w*|cache\w*|clone\w*|cop(?:y|ies)|build\w*|built|runtime|` +
		`target|upstream|other|another|their|user['’]?s?|server|container|host|e\.g|such as|like|if|when|add|commit\w*|logs?)\b`)
	rulesOut = text.Pattern(`(?i)\b(?:not|never|no|avoid|without|instead of|rather than|over|\w+n['’]t)\b[^,;:]*$`)
	touches  = text.Pattern(`(?i)\b(?:edit|modify|change|touch)\w*\b[^,;:]*$`)
)

// namesIn returns what a statement relies on. It leaves out what the statement
// rules out or calls absent, as "never call `os.Exit`" holds best once no code does.
func namesIn(statement string) (names []name) {
	for sentence := range text.Sentences(statement) {
		if !slices.ContainsFunc(strings.Fields(sentence), mayBeName) {
			continue
		}
		prose := text.CodeSpan().ReplaceAllString(sentence, "it")
		if absence().MatchString(prose) || cue.Of(prose).Has(cue.Reverses) {
			continue
		}
		for _, at := range nameToken().FindAllStringIndex(sentence, -1) {
			n, ok := nameOf(sentence[at[0]:at[1]])
			if !ok {
				continue
			}
			before := text.CodeSpan().ReplaceAllString(sentence[:at[0]], "it")
			spared := n.isPath && touches().MatchString(before)
			if rulesOut().MatchString(before) && !spared {
				continue
			}
			if found := locates().FindStringSubmatch(sentence[at[1]:]); found != nil && !n.isPath {
				if file, ok := nameOf(found[1]); ok && file.isPath {
					n.in = file.text
				}
			}
			n.firm = n.isPath && n.looksLikeSource() && !elsewhere().MatchString(prose)
			if !slices.Contains(names, n) {
				names = append(names, n)
			}
		}
	}
	return names
}

// mayBeName spares most words, and most sentences, the patterns.
func mayBeName(word string) bool {
	word = strings.TrimRight(word, ".,;:!?)")
	return strings.ContainsAny(word, "`/._(") || word != "" && strings.ToLower(word[1:]) != word[1:] && strings.ToUpper(word) != word
}

// NamedPaths returns the words of a statement that look like files or folders.
func NamedPaths(statement string) (paths []string) {
	for _, token := range nameToken().FindAllString(statement, -1) {
		if n, ok := nameOf(token); ok && n.isPath && !slices.Contains(paths, n.text) {
			paths = append(paths, n.text)
		}
	}
	return paths
}

func nameOf(token string) (n name, ok bool) {
	if !mayBeName(token) {
		return name{}, false
	}
	inCode := strings.HasPrefix(token, "`")
	token = strings.TrimSuffix(strings.TrimRight(strings.TrimLeft(token, "`(\"'“"), "`.,;:!?\"'”"), "'s")
	file, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimRight(token, ")."), "./"), ":")
	if pathShape().MatchString(file) && !strings.Contains(token, "://") && !strings.Contains(token, "::") {
		// Outside a code span, "Node.js" is no file and "and/or/" no folder.
		sure := inCode || strings.Contains(file, "/") && path.Ext(file) != "" || strings.ToLower(file) == file
		return name{text: file, isPath: true}, sure && filepath.IsLocal(file) && !placeholder().MatchString(file)
	}
	found := identShape().FindStringSubmatch(token)
	if found == nil {
		return name{}, false
	}
	called, isCompound := found[2] != "", compound().MatchString(found[1])
	capital := found[1][0] <= 'Z'
	// Outside a code span, "GitHub" is no identifier.
	return name{text: found[1]}, called || inCode && (isCompound || capital) || isCompound && (!capital || strings.Contains(found[1], "_"))
}

// madeFolders hold what a build or a run makes.
var madeFolders = text.Words("tmp temp dist build out target bin obj node_modules vendor coverage venv cache logs log data var")

func (n name) looksLikeSource() bool {
	folders := strings.Split(n.text, "/")
	folders = folders[:len(folders)-1]
	made := slices.ContainsFunc(folders, func(f string) bool { return madeFolders[f] || strings.HasPrefix(f, ".") || strings.HasPrefix(f, "@") })
	return len(folders) > 0 && !made && !strings.HasSuffix(n.text, "/")
}
