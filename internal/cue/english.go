package cue

func english() language {
	return language{
		Explains: `because|cause*|reason|the problem|the issue|the bug|the fix|fixed|so|since|instead|rather than|due to|which means|
			otherwise|turns out|turned out|no longer|but|never|only|not|isn't|wasn't|doesn't|didn't|don't|can't|won't|aren't|weren't`,
		Intends: `^let me|^now let me|^first, let me|^let's|^i'll|^now i'll|^next i*|^i'm going to|^i will|^now i need|^i need to`,
		Reverses: `removed|reverted|rolled back|backed out|took out|taken out|ripped out|dropped|disabled|turned off|switched off|commented out|
			abandoned|gave up on|given up on|decided against|got rid of|no longer use*|no longer support*|stopped using|moved away from|
			switched from|switched back|brought back|put back|re-added|re-enabled|reinstated`,
		Retracts: `i was wrong|i was mistaken|my mistake|i misread|i misunderstood|i misdiagnosed|was a red herring|scratch that|^correction|
			my earlier|my previous|my diagnosis was|not the cause|wasn't the cause|isn't the cause|the real cause|the actual cause|the real root cause|
			the actual root cause|the real problem|the real issue|the actual problem|the actual issue|^you're right|^you are right|^you're absolutely right`,
		Objects: `^no,|^no.|^no!|^nope|^wrong|that's wrong|that is wrong|that's not|that is not|you're wrong|you are wrong|not what i|^revert|^undo|
			please revert|please undo|didn't work|did not work|doesn't help|didn't help|didn't fix|did not fix|still fail*|still broken|still happen*|
			still the same|same error|same issue|same problem`,
		Negates: `not|never|nothing|if|when|unless|would|could|should|can|may|might|will|whether|wasn't|isn't|weren't|haven't|hasn't|didn't`,
	}
}
