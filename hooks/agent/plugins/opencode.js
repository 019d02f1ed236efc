// Hands this repository's knowledge to OpenCode as it works.
// Written by `git knowledge init`; `git knowledge uninstall` removes it.
import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

const INSTALLED = ""
const TIMEOUT_MS = 3000
const TOOLS = ["bash", "edit", "multiedit", "write", "patch", "apply_patch", "read"]

/**
 * @typedef {object} Payload
 * @property {string} session_id
 * @property {string} [prompt]
 * @property {string} [tool_name]
 * @property {unknown} [tool_input]
 * @property {{output: string, exit_code?: number}} [tool_response]
 */

/**
 * Returns what git-knowledge has to say about an event, or "" on any trouble.
 * @param {"prompt" | "tool" | "compact" | "idle"} event
 * @param {string} cwd
 * @param {Payload} payload
 * @returns {Promise<string>}
 */
async function ask(event, cwd, payload) {
  try {
    /** @type {string} */
    const answer = await new Promise((resolve) => {
      const binary = existsSync(INSTALLED) ? INSTALLED : "git-knowledge"
      const options = { timeout: TIMEOUT_MS, windowsHide: true }
      const child = execFile(binary, ["hook", "opencode", event], options, (error, stdout) => resolve(error ? "" : stdout))
      child.stdin?.on("error", () => {}).end(JSON.stringify({ ...payload, cwd }))
    })
    return JSON.parse(answer).context ?? ""
  } catch {
    return ""
  }
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const GitKnowledge = async ({ directory }) => ({
  "chat.message": async ({ sessionID }, { message, parts }) => {
    const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n")
    const last = parts.at(-1)
    if (!last) return
    const text = await ask("prompt", directory, { session_id: sessionID, prompt })
    // Parts are ordered by id.
    if (text) parts.push({ id: `${last.id}k`, sessionID, messageID: message.id, type: "text", synthetic: true, text })
  },

  "tool.execute.after": async ({ tool, sessionID, args }, result) => {
    if (!TOOLS.includes(tool) || typeof result?.output !== "string") return
    const tool_response = { output: result.output, exit_code: result.metadata?.exit }
    const text = await ask("tool", directory, { session_id: sessionID, tool_name: tool, tool_input: args, tool_response })
    if (text) result.output += `\n\n${text}`
  },

  // OpenCode does not say when a session ends, so mining starts after each turn.
  event: async ({ event }) => {
    if (event.type === "session.idle") await ask("idle", directory, { session_id: event.properties.sessionID })
    if (event.type === "session.compacted") await ask("compact", directory, { session_id: event.properties.sessionID })
  },
})
