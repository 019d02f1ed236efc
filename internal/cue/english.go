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
		Retracts: `i was wrong|i was mistaken|my mistake|i misread|i misunderstood|i misdiagnosed|was a red herring|scratch that|^correction|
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
		Excuses: `unrelated|pre-existing|preexisting|existing fail*|already fail*|not caused by|in this environment|flaky`,
	}
}
