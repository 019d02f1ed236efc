package cue

import "testing"

func TestOf(t *testing.T) {
	for sentence, want := range map[string]Cue{
		"It fails because of the lock.": Explains,
		"The sofa also arrived.":        0,
		"- **Let me look.**":            Intends,
		"Do let me look.":               0,
		"Das lag an der Sperre.":        Explains,
		"Я ошибся.":                     Retracts,
		"我已删除了定时任务":                     Reverses,
		"原因はロックです":                      Explains,
	} {
		if got := Of(sentence); got != want {
			t.Errorf("Of(%q) = %b, want %b", sentence, got, want)
		}
	}
}

func TestAffirms(t *testing.T) {
	for clause, want := range map[string]bool{
		"I removed the job that is slow": true,
		"The job is gone":                true,
		"I haven’t removed the job":      false,
		"when a job is removed":          false,
		"The job runs":                   false,
	} {
		if got := Affirms(clause, Reverses); got != want {
			t.Errorf("Affirms(%q) = %v", clause, got)
		}
	}
}
