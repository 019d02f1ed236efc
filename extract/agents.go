package extract

// An agent is a program whose logs we read. To add one, describe it in a file
// of its own, list it in agents, and put a sample in testdata/conformance.
type agent struct {
	name string

	// Where it keeps its logs. An agent with no home leaves all this out.
	homeEnv string   // the variable that moves its home
	home    string   // its home, below the user's
	logs    []string // the folders in its home that hold logs, at any depth
	// files, if set, lists its logs in place of logs. It is given its home, which
	// is empty if it has none, and the roots of the repository's worktrees.
	files func(home string, roots []string) []string
	// place, if set, returns the working directory of a log that records none, or "".
	place func(log Log, roots []string) string

	// A log of one session in JSON records, be it a single document, has these.
	// identify reports whether a record starts such a log, and if so fills in log.
	identify  func(record []byte, log *Log) bool
	newReader func(*Session) reader
	// split, if set, takes the place of newReader where such records may be of
	// several sessions. It returns a log with a Part for each, which read reads.
	split func(file File) ([]Log, error)

	// Any other file, such as a database of many sessions, has these. list is
	// given the start of the file, decoded, and returns nil if it is not the
	// agent's, or else a log with a Part for each session. read reads one of those.
	list func(file File, start []byte) ([]Log, error)
	read func(log Log, into *Session) error
}

// A reader builds a session from a log's records.
type reader interface {
	// record takes the next record. It changes nothing if it returns an error.
	record(data []byte) error
	finish()
}

// agents is in the order in which they are offered a file: the loosest format is last.
var agents = []*agent{
	&claudeCode, &codex, &hermes, &geminiCLI, &copilotCLI, &cursor, &pi, &opencode, &aider, &atif, &sweagent, &plainAgent,
}

func agentNamed(name string) *agent {
	for _, a := range agents {
		if a.name == name {
			return a
		}
	}
	return nil
}
