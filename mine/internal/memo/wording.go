package memo

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// What a sentence does.
var (
	forbids = text.Pattern(`(?i)^(?:[^:.]{0,40}: )?(?:never|avoid|don['’]t|do not|no new)\b`)
	directs = text.Pattern(`(?i)\b(?:must|should|always|never|avoid|prefer\w*|requires?d?|needs? to|instead|rather than|only|before|don['’]t|do not)\b|(?:^|[:,] )(?:use|run|keep|call|set|pass|check)\b`)
	breaks  = text.Pattern(`(?i)\b(?:fail(?:s|ed|ure)?|breaks?|broke\w*|crash\w*|hangs?|times out|silently|flaky|deadlocks?|leaks?|gotcha|ignores|can['’]t|cannot|(?:does|do|will|wo)(?: not|n['’]t) work)\b`)
	// goesOn opens what is part of the item before it.
	goesOn = text.Pattern(`(?i)^(?:(?:root )?cause|why|reason|fix(?:ed)?|solution|workaround|how to apply|result|impact|lesson|example|instead|correct|right|rationale)\s*[:：]|` +
		`^(?:this|that|these|those|it|they|so|but|instead|otherwise|then|without (?:it|this)|the (?:fix|solution|cause))\b`)
	ruleLabel = text.Pattern(`(?i)^(?:the )?(?:rule|fact|lesson|decision|note|important):\s*`)
	// pointer matches a line of an index, a to-do, or a mere reference to another page.
	pointer = text.Pattern(`(?i)^\[[^\]]*\]\([^)]*\.md\)|^\[[ x]\] |^(?:see|details)\b.{0,60}\.md|^[^.]{0,50}[:—-] see \S+\.md`)
	// entry matches a name and what it is, as in a table of files or versions.
	entry = text.Pattern(`^(?:[^:.]{1,40}: )?(?:\S+(?: \S+){0,2}(?::| [-–—=→]) |\S+\.\w+ )`)
)

// What does not last.
var (
	passing = text.Pattern(`(?i)\b(?:follow-?ups?|queued (?:after|behind|for)|planned|roadmap|backlog|to-?dos?|wip|in progress|in flight|underway|work so far|next steps?|next session|` +
		`not yet|(?:is|are|still) pending|awaiting|blocked on|left off|handoff|hand-off|current (?:status|state|task|work|branch|focus|sprint)|currently working|` +
		`status (?:of|as)|progress (?:on|of)|as of today|this (?:session|week|sprint|task)|today|tomorrow|yesterday|phase \d+ (?:is )?(?:complete|done)\w*|\d+ tests pass\w*)\b|^status\b|✅ *(?:done|complete|fixed|merged)`)
	// lasts marks a rule, which may well speak of such things: "never leave a TODO".
	lasts = text.Pattern(`(?i)\b(?:always|never|must|whenever)\b|^(?:do not|don['’]t|avoid|prefer|when)\b`)
	// report matches the title of a page that records a piece of work.
	report         = text.Pattern(`(?i)\b(?:shipped|merged|landed|completed?|finished|implemented|done|audit|findings|outcome|results|summary|state of|(?:pr|epic|issue) #?\d+)\b`)
	dated          = text.Pattern(`(?i)20\d\d-\d\d-\d\d|\buser (?:said|asked|told|corrected|pointed|complained)`)
	passingHeading = text.Pattern(`(?i)\b(?:status|progress|to-?dos?|next steps?|roadmap|backlog|pending|completed|done|recent|current(?:ly)? (?:work|state|task|focus|branch)\w*|` +
		`active (?:work|tasks?|branch\w*)|sessions? (?:log|history|notes|summary|\d+)|changelog|history|open (?:prs?|items|tasks)|plans?|ideas|index)\b`)
	// story matches what is told as an event.
	story = text.Pattern(`(?i)^(?:on |in |found |as of |update\w* )?\(?20\d\d-\d\d|^(?:i|we|(?:the )?user) (?:tested|tried|ran|found|spent|noticed|reported|hit|was|were|had|did|just|built|added|implemented)\b|` +
		`^(?:found|fixed|added|implemented|completed|shipped|merged|discovered|investigated|created)\b`)
	// leansOn opens what makes no sense without the text before it.
	leansOn = text.Pattern(`^(?:(?:It|They|He|She|Also|But|And|Same|Both|Then|Second|Another)\b|(?:This|That|These|Those) (?:is|was|are|were|means|caused?s?|happens)\b)`)
	hasVerb = text.Pattern(`(?i)\b(?:is|are|has|have|can|not|no|needs?|uses?|goes|go|lives?|runs?|accepts?|returns?|so|because|when|via|through)\b|n['’]t\b|[^\x00-\x{2bff}]|\p{Cyrillic}`)
)

// What is about the person, and not the project.
var (
	personalFile    = text.Pattern(`^(?:user|about[-_]me|profile|personal|persona)(?:$|[-_](?:role|profile|pref|background|info|style|name|context|bio))|^(?:user|personal)_`)
	personalHeading = text.Pattern(`(?i)^\W*(?:about (?:the )?(?:user|me)|(?:the )?user(?:['’]s)?(?: (?:pref|profile|info|context|background|style|details|notes)\w*.*)?$|personal|who |communication|(?:working|interaction) style)`)
	whoTheyAre      = text.Pattern(`(?i)(?:^|: )(?:(?:the )?user|they|he|she)(?:['’]s (?:name|e-?mail|role|time ?zone|native|first|background|birthday|wife|husband|partner|kids?|manager|handle|github)|` +
		` (?:is|are) (?:an? |the |new to|based|from|located|learning|not (?:an? |familiar|technical)|familiar|experienced|comfortable|colou?r|dyslexic|on (?:leave|holiday|vacation))|` +
		` (?:has|have) (?:\w+ years|deep|little|no experience|adhd|an? (?:\w+ )?(?:background|child|daughter|son|dog|cat))| (?:works?|lives?|speaks?|goes by|knows?|writes? in)\b)|` +
		`^(?:my name|i am an? |i['’]m an? |i live|call me|name:|role:|e-?mail:|time ?zone:|language:)`)
	manners = text.Pattern(`(?i)\b(?:terse|concise|brief|short|verbose|detailed|direct|long|plain)(?:er)?,? (?:\S+ ){0,2}(?:responses?|answers?|repl(?:y|ies)|explanations?|summar(?:y|ies)|comparisons?|updates)\b|` +
		`\b(?:responses?|answers?|replies|explanations?) (?:\S+ ){0,2}(?:terse|concise|brief|short)\b|\bbe (?:terse|concise|brief|direct|honest|blunt)\b|` +
		`\b(?:trailing|closing|final) summar|\b(?:stop|don['’]t|do not|never|no) (?:summari[sz]|apologi[sz]|recap|flatter|preamble)|\b(?:sycophan|tone of voice|small talk|analog(?:y|ies)\b)|` +
		`\b(?:respond|reply|answer|speak|talk|communicate|converse|explain)\w* (?:\S+ ){0,3}in (?:english|german|french|spanish|portuguese|russian|chinese|japanese|korean|italian|dutch|plain)|` +
		`\b(?:one question at a time|address (?:them|him|her|the user)|(?:likes?|prefers?|wants?) to be (?:called|asked|addressed|told)|emojis? in (?:responses|replies|chat|answers))\b`)
	// ofAProgram tells a server's responses from the agent's.
	ofAProgram = text.Pattern("(?i)`|\\b(?:apis?|endpoints?|https?|servers?|json|prompts?|llm|bot)\\b")
	// likes matches a preference, which is the project's only if it is about the work.
	likes     = text.Pattern(`(?i)^(?:(?:the )?user |i )?(?:prefers?|likes?|loves?|hates?|dislikes?|enjoys?|values?|appreciates?)\b`)
	aboutWork = text.Pattern("(?i)`|\\b(?:code\\w*|commit\\w*|branch\\w*|prs?|pull request\\w*|tests?|testing|builds?|deploy\\w*|releases?|migrations?|schemas?|apis?|functions?|" +
		`types?|modules?|components?|librar\w+|dependenc\w+|packages?|files?|errors?|logs?|comments?|abstraction\w*|structures?|database\w*|quer(?:y|ies)|config\w*|lint\w*|mocks?|merg\w+|rebas\w+)\b`)
)

// What a heading stands above.
var (
	lessonHeading = text.Pattern(`(?i)gotcha|pitfall|lesson|learn|quirk|caveat|trap|debug|troubleshoot|issues|failures|mistakes`)
	mapHeading    = text.Pattern(`(?i)\b(?:architecture|structure|layout|overview|stack|files|paths|locations|modules|components|commands|dependencies|endpoints|routes|features|project|reusable knowledge)\b`)
	genericWords  = text.Pattern(`(?i)\b(?:key|important|critical|common|known|general|misc\w*|other|useful|project|codebase|code|technical|development|dev|user|reusable|` +
		`notes?|memor(?:y|ies)|learn\w+|lessons?|gotchas?|pitfalls?|quirks?|caveats?|tips?|facts?|patterns?|conventions?|rules?|decisions?|insights?|issues?|fixes|details|` +
		`knowledge|preferences?|feedback|architecture|structure|overview|context|workflows?|debugging|failures|things|remember|and|how|to|do|differently|of|the)\b|[&/,:-]`)
)

func isPersonal(s string) bool {
	if whoTheyAre().MatchString(s) {
		return true
	}
	ofManners := manners().MatchString(s) && !ofAProgram().MatchString(s)
	ofTaste := likes().MatchString(s) && !aboutWork().MatchString(s) && !strings.Contains(s, " over ")
	return ofManners || ofTaste
}

func isPassing(s string) bool { return passing().MatchString(s) && !lasts().MatchString(s) }

// standsAlone reports whether a text can open a statement.
func standsAlone(s string) bool {
	return s != "" && !story().MatchString(s) && !leansOn().MatchString(s)
}

var pastOnly = text.Pattern(`\(20\d\d-\d\d-\d\d\)$`)

// isClaim tells a description that says something from one that names a topic or reports an event.
func isClaim(description string) bool {
	says := hasVerb().MatchString(description) || directs().MatchString(description) || breaks().MatchString(description)
	return says && standsAlone(description) && !pastOnly().MatchString(description)
}
