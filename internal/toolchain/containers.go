package toolchain

// containers is Docker, Podman and Kubernetes.
func containers() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "docker", Roles: Wrappable, Depth: 1, Enters: "exec run", ValueFlags: "--profile --env-file"},
			{Names: "podman docker-compose", Depth: 1, Enters: "exec run"},
			{Names: "compose", Enters: "exec run"}, // the plug-in of docker and podman
			{Names: "kubectl", Depth: 1, Queries: "get"},
			{Names: "helm", Depth: 1},
			{Names: "hadolint", Purpose: Lint},
		},
		Flags: Flags{
			Container: "-e --env --env-file -u --user -w --workdir -v --volume --name --network --platform --entrypoint --mount",
			Valued:    "platform",
		},
		Names: Names{Groups: "compose", Queries: "ps logs images inspect describe"},
		Output: Output{
			Label: {
				{Word: " | ", Expr: `^[a-z][\w-]*[-_]\d+ +\| `,
					From: "docker compose, quoted", Sample: "web-1  | ERROR:    Exception in ASGI application"},
			},
		},
	}
}
