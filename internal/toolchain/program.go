package toolchain

import "sync"

// Program says how to read a command line of one program, or of several alike.
type Program struct {
	Names   Words
	Roles   Role
	Purpose Purpose // what it is for, unless a subcommand or task says otherwise
	Bare    Purpose // what it is for when given no task

	Depth        int                // how many words select what it does
	Purposes     map[string]Purpose // of the subcommands whose names do not tell
	TaskPurposes map[string]Purpose // of a goal runner's tasks whose names do not tell
	Aimless      Words              // subcommands whose names suggest a purpose they do not serve
	Groups       Words              // subcommands that take another
	Modes        Words              // words that select what it does wherever they stand
	Queries      Words              // last subcommands that only report
	QueryGroups  Words              // subcommands that only report, whatever follows them
	Own          Words              // a package manager's subcommands that in another would be tasks
	Activates    Words              // subcommands that set up the shell for later commands
	Prepares     Words              // a Versioner's subcommands that can supply what another command lacked

	Launches     Words  // subcommands that run the command after them
	Enters       Words  // the same, but an operand comes first: a container, a toolchain
	CommandFlags Words  // flags of which one must stand before the command that it launches
	LaunchesFrom string // a folder whose programs it launches

	ValueFlags Words // take the next word, when they come before a subcommand
	FixFlags   Words // make it mend what it finds

	Manifest *Manifest
}

// Role is a set of the things that a program is.
type Role uint32

// The roles.
const (
	TaskRunner     Role = 1 << iota // takes the name of a task as its first operand, or after "run"
	GoalRunner                      // a TaskRunner that takes any number of tasks
	PackageManager                  // a TaskRunner with commands of its own; any other word is a task
	Interpreter                     // takes a script
	Shell                           // takes a command line in the language of the Bourne shell
	Language                        // an Interpreter that agents give snippets of code
	Inspector                       // looks at things and changes nothing
	Routine                         // changes things, but in ways that teach nothing
	Preparer                        // a Routine program that can supply what another command lacked
	Versioner                       // version control or a forge: it has no purpose, and only its own Queries report
	SelfContained                   // takes a database or a file first, not a subcommand
	Wrappable                       // so well known that an unknown program before it is a wrapper
	Launcher                        // runs the command after it in some environment
	Installed                       // comes from a package, and has no Purpose to tell that by

	RunsInstalled     // runs an installed program as it would a task
	FlagsBeforeLaunch // flags may come before a subcommand that launches
	DashesBeforeChild // "--" ends its own operands, and the command that it launches follows
	TasksNeedGroup    // a PackageManager that takes no bare word for a task
	TasksInModules    // what comes before the last colon of a task names a module
	StepsInGroup      // of two subcommands, the second alone tells the purpose
	FreeSubcommands   // a subcommand may be any word, as "ecto.migrate" is
)

// Is reports whether the program has any of the roles.
func (p *Program) Is(roles Role) bool { return p.Roles&roles != 0 }

// Known reports whether we know what the program is for, or how it is told what to do.
func (p *Program) Known() bool {
	return p.Is(TaskRunner|Interpreter) || p.Depth > 0 || p.Purpose != ""
}

// Manifest says where a runner keeps the tasks of one folder.
type Manifest struct {
	Files []string // the first that exists counts
	// Tasks lists the tasks in the text of the file. It returns nil if the text
	// is malformed, or may take tasks from elsewhere.
	Tasks func(text []byte) []string
	// Elsewhere, if set, reports whether the runner may find a task outside the
	// file. dir is "" at the root, and exists takes a path relative to dir.
	Elsewhere func(task, dir string, exists func(string) bool) bool
}

// Lookup returns the program of a name, or an empty one. The caller must not change it.
func Lookup(name string) *Program {
	if p := programs()[name]; p != nil {
		return p
	}
	return &unknownProgram
}

var unknownProgram Program

var programs = sync.OnceValue(func() map[string]*Program {
	table := map[string]*Program{}
	for _, e := range ecosystems() {
		for i := range e.Programs {
			for _, name := range e.Programs[i].Names.list() {
				table[name] = &e.Programs[i]
			}
		}
	}
	return table
})
