package format

import "strings"

// Key identifies a rule's claim whatever its wording: a topic and its subjects,
// with colons between. Its bytes give the claim its id, so they never change.
type Key string

// Topic says what a [Key] is about.
type Topic string

// The topics of the keys that rules write or once wrote. A later release may write others.
const (
	TopicCommand      Topic = "command"       // a command that works
	TopicSetting      Topic = "setting"       // a flag or variable that a command is usually given
	TopicBeforeCommit Topic = "before-commit" // the checks that come before a commit
	TopicPair         Topic = "pair"          // two files that change together
	TopicLint         Topic = "lint"          // a linter's rule
	TopicTest         Topic = "test"          // an unreliable test
	TopicSetup        Topic = "setup"         // a step that a command needs first
	TopicPath         Topic = "path"          // a wrong guess at a path
	TopicMissing      Topic = "missing"       // a file that a command needs
	TopicTool         Topic = "tool"          // a program that is not installed
	TopicWrapper      Topic = "wrapper"       // a launcher that does not pass its arguments on
	TopicSubcommand   Topic = "subcommand"    // one that a tool refuses
	TopicFlag         Topic = "flag"          // one that a tool refuses
	TopicValue        Topic = "value"         // one that a tool refuses
	TopicArguments    Topic = "arguments"     // more than a tool takes
	TopicShell        Topic = "shell"         // a quirk of the shell
	TopicMetBy        Topic = "met-by"        // the work that meets a finding's failure; never a finding itself
	TopicError        Topic = "error"         // any other failure
)

// openMark starts the key of a failure that nobody has got past.
const openMark = "open:"

// Key returns the key of a claim on this topic.
func (t Topic) Key(subjects ...string) Key {
	return Key(string(t) + ":" + strings.Join(subjects, ":"))
}

// Open returns the key that stands for the same failure while it has no cure.
func (k Key) Open() Key { return openMark + k }

// IsOpen reports whether the key came from [Key.Open].
func (k Key) IsOpen() bool { return strings.HasPrefix(string(k), openMark) }

// Topic returns the key's topic, whether or not it is open.
func (k Key) Topic() Topic {
	topic, _, _ := strings.Cut(strings.TrimPrefix(string(k), openMark), ":")
	return Topic(topic)
}

// Subject returns all that follows the topic. Subjects may hold colons, so they cannot be told apart.
func (k Key) Subject() string {
	_, subject, _ := strings.Cut(strings.TrimPrefix(string(k), openMark), ":")
	return subject
}

// ID returns the id of the claim.
func (k Key) ID() ID { return KeyID(string(k)) }
