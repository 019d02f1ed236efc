package cue

func english() language {
	return language{
		Explains: `because|cause*|reason|the problem|the issue|the bug|the fix|the culprit|so|since|due to|which means|that means|that's why|
			otherwise|turns out|turned out|to avoid|to prevent|on purpose|deliberately|intentionally`,
		Contrasts: `instead|rather than|no longer|but|however|never|only|not|isn't|wasn't|doesn't|didn't|don't|can't|won't|aren't|weren't|
			fixed|previously|without|actually`,
		Introduces: `context|background|problem|why|motivation|diagnosis|rationale|bug|fix|solution|decision`,
		Intends:    `^let me|^now let me|^first, let me|^let's|^i'll|^now i'll|^next i*|^i'm going to|^i will|^now i need|^i need to`,
		Narrates:   `^i'm|^now i'm`,
		Reverses: `removed|reverted|rolled back|backed out|took out|taken out|ripped out|dropped|disabled|turned off|switched off|commented out|
			abandoned|gave up on|given up on|decided against|got rid of|no longer use*|no longer support*|stopped using|moved away from|
			switched from|switched back|brought back|put back|re-added|re-enabled|reinstated|
			deleted|replaced|switched to|retired|discontinued|undid|took|is gone|are gone|it's gone|no longer shows|no longer has|is now disabled|is now removed|is now off|are now disabled|are now removed|
			changed my mind|changed our mind`,
		Undoes: `remove|delete|drop|revert|disable|undo|kill|hide|scrap|^take|rip out|turn off|switch off|get rid of|stop using|roll back|comment out|
			don't want|do not want|no longer want|don't need|do not need|no longer need`,
		Retracts: `i was wrong|i was mistaken|my mistake|i misread|i misunderstood|i misdiagnosed|i take that back|i take it back|was a red herring|scratch that|^correction|
			my earlier|my previous|my diagnosis was|not the cause|wasn't the cause|isn't the cause|the real cause|the actual cause|the real root cause|
			the actual root cause|the real problem|the real issue|the actual problem|the actual issue`,
		Objects: `^no,|^no.|^no!|^nope|^wrong|that's wrong|that is wrong|that's not|that is not|you're wrong|you are wrong|not what i|^revert|^undo|
			please revert|please undo|didn't work|did not work|doesn't help|didn't help|didn't fix|did not fix|still fail*|still broken|still happen*|
			still the same|same error|same issue|same problem`,
		Denies:   `not|never|nothing|none|cannot|can't|don't|wasn't|isn't|weren't|haven't|hasn't|didn't|no need|without`,
		Supposes: `if|when|unless|would|could|should|can|may|might|will|whether|is|are|be|gets|get|being`,
		Concedes: `^you're right|^you are right|^you're absolutely right|^good catch`,

		Offers: `want me to|^want to|would you like|do you want|shall i|should i also|let me know|if you want|if you'd like|if you like|if you would like|
			i can also|happy to|anything else|say the word|feel free|how can i help|what would you like|what's next|what next`,
		Omits: `i did not run|i didn't run|i have not|i haven't|i could not|i couldn't|i was unable|i wasn't able|i was not able|i did not verify|
			i didn't verify|i did not test|i didn't test|i did not rerun|i didn't rerun|i cannot proceed|i can't proceed|i cannot verify|i can't verify|
			untested|unverified|not tested|not verified|not been tested|not been verified|could not be verified|could not run|couldn't run|were not run|was not run`,
		Defers: `^next step*|^the next step|^next,|^remaining:|^remaining work|^what remains|^what's left|^still to do|^todo|^to do:|left to do|remains to be|
			still need*|still has to|still have to|not yet implemented|not implemented yet|not done yet|not yet done|not finished|haven't finished|
			ran out of|i stopped at|i stopped before|remain open|remains open|is unresolved|next session|i'm blocked|i am blocked`,
		Directs: `^always|^never|^please always|^please never|^and never|^and always|^also always|^also never|we always|we never|you should always|you should never|
			you must always|you must never|should always|should never|must always|must never|from now on|going forward|in future|in the future|as a rule|
			for the rest of|^remember|^keep in mind|every time you|whenever you|each time you|. never|. always`,
		Forbids: `^don't|^dont|^do not|^please don't|^please do not|^stop|^avoid|^no need|^there's no need|but don't|but do not|and don't|and do not|
			we don't use|we do not use|we don't want|i don't want|i do not want|i said|i told you|i asked|i meant|
			^actually|^wait|^this is not|^this is wrong|^instead|should not|shouldn't|must not|, not|. do not|. don't|i don't think we|
			we don't need|i just say|i've reverted|i reverted`,
		Persists: `still fail*|still broken|still happen*|still the same|still not|still see*|still get*|same error|same issue|same problem|didn't work|did not work|
			doesn't help|didn't help|didn't fix|did not fix|not working`,
		Excuses: `unrelated|pre-existing|preexisting|existing fail*|already fail*|not caused by|in this environment|flaky|not related|nothing to do with|known fail*|known issue|
			intermittent*|the sandbox|sandbox restrict*|sandbox limit*|sandboxed|environment issue|environmental|also fails on|fails on main`,
	}
}

func englishLessons() language {
	return language{
		Lasts: `from now on|going forward|as a rule|as a general rule|for future reference|^next time|never again|our convention|our policy|
			house rule|ground rule|^rule:|^remember:|^remember that|^remember,|^keep in mind|^for the record|
			in this repo, we|in this repo we|in this repository, we|in this repository we|in this project, we|in this project we|in this codebase, we|in this codebase we|
			in this repo, use|in this repo use|in this project, use|in this project use|in this codebase, use|
			in this repo always|in this repo never|in this project always|in this project never|
			^we don't use|^we do not use|^we only use|^we only support|^we don't allow|^we prefer|^we always use|^we never use`,
		Always: `^always|^never|^don't ever|^do not ever|you should always|you should never|you must always|you must never|
			^whenever you|^every time you|, always|, never|^prefer`,
		Habit: `^we use|^only use`,
		Binds: `^we always|^we never|should always|should never|must always|must never|must not|mustn't|should not|shouldn't|must only|should only|should have nothing|must|is not allowed|
			are not allowed|never be|has to stay|have to stay`,
		Everywhere: `everywhere|anywhere|throughout|in this repo*|in this project|in this codebase|in our codebase|in general|^in future|^in the future`,
		Passing: `for now|for the moment|today|tonight|tomorrow|yesterday|this time|right now|at the moment|currently|current code|the current implementation|yet|
			temporar*|never mind|nevermind|this one|this task|this pr|the pr|this branch|this change|these changes|my change*|this session|this commit|this ticket|this fix|
			this case|this run|this plan|this checkout|this worktree|this machine|the new test|the plan is|this step|this phase|this diff|this patch|this test|this file|this page|this function|this script|above|below|earlier|still|
			out of scope|follow-up|review comment*|the comment|this comment|the finding|the suggestion|option a|option b|option c|option 1|option 2|option 3|so far`,
		Quotes: `says|said|wrote|writes|reads|quote*|passage|readme|comment*|email|e-mail|message|review*|feedback|ticket|pasted|copied|forwarded|sent|replied|
			output|log|logs|error*|docs|documentation|article|post|excerpt|snippet|text|prompt|translate|summari*|contents`,
		Points:  `it|its|them|they|these|those|he|she|here|there|do this|do that|like this|like that|this way|that way|that one|that again`,
		Follows: `^this|^that|^these|^those|^it|^its|^they|^so|^which|^otherwise|^without|^but|^however|^instead|^hence|^therefore|^as a result|^the result|^both|^such|^then|^also|^meanwhile|^even|^same|^the same|^and|^or|^in other words|^rather|^to|^there`,
		Speaks:  `i|me|my|you|your|yours|let's|let me|the user asked|the user wants|please`,
		Hedges: `maybe|might|probably|likely|perhaps|possibly|seem*|appears to|looks like|apparently|suspect*|i think|i guess|not sure|presumably|could be|may be|
			may have|theoretically|should|shouldn't|will|going to|^if|consider*|would need|todo`,
		Behaves: `requires|require a|require an|expects|takes precedence|take precedence|takes priority|wins over|overrides|shadows|ignores|treats|interprets|
			rejects|refuses|strips|swallows|truncates|overwrites|caches|spawns|inherits|follows symlinks|defaults to|by default|automatically|auto-load*|implicitly|
			acts as|behaves|is unreliable|reliably|sometimes|often|are unreliable|only available|only works|only work|only accepts|only supports|only fires|only runs|only reads|only applies|only exists|
			only set|only returns|only sends|only loads|only checks|errors with|exits early|exits as soon|stops early|errors out|errors when|errors if|panics|throws|deletes|
			always returns|always sets|can be null|can be nil|can be empty|can return|may not contain|has a bug|known bug|known limitation|case-sensitive|case-insensitive|
			is not thread-safe|is not atomic|is not idempotent|is not a valid|is not supported|are not supported|is not available|is not guaranteed|
			asynchronously|lazily|even when|even if|even though|regardless of|no matter|relative to|only when|only after|only once|at random|in random order|
			limits|caps|rate-limits|throttles|retries|normalizes|normalises|lowercases|reorders|skips|drops|omits|hides|masks|resets|clears|kills|assumes|reuses`,
		Limits: `doesn't|does not|don't support|don't work|do not support|do not work|cannot|can't|won't|has no|have no|never`,
		Refuses: `rejects|refuses|errors with|errors out|errors when|errors if|is not a valid|not supported|has no|have no|not support|not have|not expose|not accept|
			not recognize|not provide|not offer|not implement|not exist|doesn't support|don't support|doesn't have|doesn't expose|doesn't accept|doesn't recognize|
			doesn't provide|doesn't offer|doesn't implement|doesn't exist`,
		Fails: `fail*|error|errors|wrong*|incorrect*|invalid|duplicate*|block|blocks|blocked|blocking|stale|mismatch*|conflict*|rejected|exits with|missed|misses|
			never reached|invisible|twice|timeout*`,
		Ruins: `break*|broke*|crash*|hang|hangs|hung|hanging|deadlock*|race|races|racy|leak*|corrupt*|lose|loses|losing|lost|data loss|silent*|infinite|forever|
			times out|timed out|unreliabl*|panic*|overwrit*|overwrote|drift*|too sensitive|too aggressive|false positive*|falsely|flood*|unresponsive|
			out of memory|wipe*|clobber*|bypass*|collision*|unsafe|insecure|vulnerab*|burn*|wast*|shadow*|destroy*`,
		Reasons: `because|since|otherwise|so that|, so|— so|^so|which means|that means|this means|causing|causes|caused|would|to avoid|to prevent|preventing|prevents|
			due to|^without|—|–|, which|which is why|that's why|leads to|led to|resulting in|, as it|, as they|, it|, they`,
		Diagnoses: `root cause*|the cause|the culprit|the bug is|the bug was|the problem is|the problem was|the issue is|the issue was|turns out|turned out|
			this happens because|this happened because|^problem:|^cause:|^why:|gotcha|caveat|the catch|nuance|subtlety|constraint|limitation|quirk|^found it`,
		Chooses: `instead of|rather than|in favor of|in favour of|^don't|^do not|^never|^stop|^disable|^revert|^skip|^pin|^keep|^prefer|^avoid|reverted`,
		Insists: `deliberate*|intentional*|on purpose|by design|^chose|^we chose|was chosen|chosen over|^decided|^we decided|^opted|^went with|^decision|^tried|^we tried|was tried`,
		Changes: `^add|^adds|^added|^adding|^update*|^remov*|^replac*|^renam*|^move|^moves|^moved|^wrap*|^switch*|^change|^changed|^fix|^fixes|^fixed|^fixing|^use|^uses|^pass|
			^creat*|^implement*|^introduc*|^extract*|^refactor*|^make|^makes|^made|^set|^sets|^store*|^show*|^falls back|^handle*|^ensur*|^include*|^drop*|^delet*|^normaliz*|
			^keep*|^kept|^skip*|^allow*|^enabl*|^now|^need to|^new|no longer|now`,
		Checks: `tests pass*|test pass*|all pass*|passes|passing|green|lint*|typecheck*|type error*|type checker|typescript|compile error*|unused|import|imports|indentation|
			test fail*|tests fail*|failing test*|test is failing|tests are failing|the test|the tests|new test*|added test*|regression test*|assertion*|pre-commit|
			committed|uncommitted|staged|unstaged|untracked|pushed|rebased|merge conflict*|diagnostics|edit tool|read tool|the patch|typo*|sandbox|this environment|
			coverage|^validation|^verified|^verification|^validated`,
		Textbook: `go|rust|python|java|javascript|typescript|ruby|kotlin|swift|json|css|html|markdown`,
		Outside: `sdk|library|libraries|kernel|driver|browser*|upstream|third-party|framework|vendor|stdlib|
			git|github|docker|kubernetes|npm|pnpm|yarn|bun|deno|cargo|pip|uv|gradle|maven|bash|zsh|sh|cmd.exe|powershell|windows|macos|linux|
			postgres*|mysql|sqlite|redis|nginx|curl|ssh|grep|sed|awk|xargs|rsync`,
	}
}
