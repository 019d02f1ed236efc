package toolchain

// cloud is Terraform, and the clients of the clouds.
func cloud() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "terraform tofu", Depth: 1},
			{Names: "tflint", Purpose: Lint},
			{Names: "aws gcloud az", Depth: 2},
		},
		Flags: Flags{CheckOnly: "-check"},
		Files: Files{CommonStems: "variables"},
	}
}
