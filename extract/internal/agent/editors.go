package agent

import (
	"os"
	"path/filepath"
	"runtime"
)

// InEditor returns a folder below VS Code's user data, as seen from the user's home.
func InEditor(folder string) string {
	settings := ".config"
	switch runtime.GOOS {
	case "darwin":
		settings = "Library/Application Support"
	case "windows":
		settings = "AppData/Roaming"
	}
	return filepath.Join(settings, "Code", "User", folder)
}

// InEditors returns the [Agent.OtherHomes] of what lives [InEditor]: the same
// folder in VS Code's forks, and in their servers for remote work.
func InEditors(folder string) func(user string) []string {
	return func(user string) (homes []string) {
		// The editors are named, as macOS asks the person before a program may look into some other folders here.
		if settings, err := os.UserConfigDir(); err == nil {
			for _, editor := range []string{"Code", "Code - Insiders", "Code - OSS", "VSCodium", "Cursor", "Windsurf", "Antigravity", "Kiro", "Trae"} {
				homes = append(homes, filepath.Join(settings, editor, "User", folder))
			}
		}
		for _, server := range []string{".vscode-server/data", ".vscode-server-insiders/data", ".vscode-remote/data", ".vscodium-server/data",
			".cursor-server/data", ".windsurf-server/data", ".local/share/code-server"} {
			homes = append(homes, filepath.Join(user, server, "User", folder))
		}
		return homes
	}
}
