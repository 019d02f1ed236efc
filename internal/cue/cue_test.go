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
		"我已移除定时任务":                      Reverses | Undoes,
		"原因はロックです":                      Explains,
	} {
		if got := Of(sentence); got != want {
			t.Errorf("Of(%q) = %b, want %b", sentence, got, want)
		}
	}
}

func TestCut(t *testing.T) {
	for clause, want := range map[string]string{
		"I Removed the Job that is slow": "I | the Job that is slow",
		"The job is gone":                "The job |",
		"Я удалила задачу":               "Я | задачу",
		"I haven’t removed the job":      "|",
		"when a job is removed":          "|",
	} {
		if before, after, _ := Cut(clause, Reverses, Denies|Supposes); before+"|"+after != want {
			t.Errorf("Cut(%q) = %q, %q", clause, before, after)
		}
	}
}
