package toolchain

// cloud is Terraform, and the clients of the clouds.
func cloud() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "terraform tofu", Depth: 1},
			{Names: "tflint", Purpose: Lint},
			{Names: "aws gcloud az", Depth: 2},
		},
		Files: Files{CommonStems: "variables"},
		Output: Output{
			CodeFailed: {
				{Word: ".tf line ", Expr: `^on \S+\.tf line \d`,
					From: "terraform", Sample: `on main.tf line 1, in output "total":`},
			},
		},
	}
}
