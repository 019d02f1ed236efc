// Hands a repository's knowledge to OpenCode 1 or 2 as it works, and registers the MCP server.
// Written by `git knowledge init`; `git knowledge uninstall` removes it.
// The binary answers only in repositories that were wired up for OpenCode.
import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

const INSTALLED = ""
const NAME = "git-knowledge"
const TIMEOUT_MS = 3000
const TOOLS = ["bash", "shell", "edit", "multiedit", "write", "patch", "apply_patch", "read"]

/** @returns {string} */
const binary = () => (existsSync(INSTALLED) ? INSTALLED : NAME)

/** @returns {{type: "local", command: string[], environment: Record<string, string>}} */
const mcpServer = () => ({ type: "local", command: [binary(), "mcp"], environment: { GIT_KNOWLEDGE_IF_WIRED: "opencode" } })

/**
 * @typedef {object} Payload
 * @property {string} session_id
 * @property {string} [prompt]
 * @property {string} [tool_name]
 * @property {unknown} [tool_input]
 * @property {{output: string, exit_code?: unknown}} [tool_response]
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
      const options = { timeout: TIMEOUT_MS, windowsHide: true }
      const child = execFile(binary(), ["hook", "opencode", event, "--if-wired"], options, (error, stdout) => resolve(error ? "" : stdout))
      child.stdin?.on("error", () => {}).end(JSON.stringify({ ...payload, cwd }))
    })
    return JSON.parse(answer).context ?? ""
  } catch {
    return ""
  }
}

/**
 * The plugin for OpenCode 1.
 * @type {import("@opencode-ai/plugin").Plugin}
 */
const server = async ({ directory }) => ({
  config: async (config) => {
    config.mcp = { [NAME]: mcpServer(), ...config.mcp }
  },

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

/**
 * The plugin for OpenCode 2.
 * @type {import("@opencode/plugin").Plugin.Plugin["setup"]}
 */
const setup = async ({ location, mcp, session, tool }) => {
  if (!session?.hook) return // OpenCode 1 may call it too, with less
  const { directory } = location

  await mcp.transform((servers) => {
    if (!servers.get(NAME)) servers.set(NAME, mcpServer())
  })

  await session.hook("prompt", async ({ sessionID, prompt, delivery }) => {
    const text = await ask("prompt", directory, { session_id: sessionID, prompt: prompt.text })
    if (text) await session.synthetic({ sessionID, text, description: NAME, delivery, resume: false }).catch(() => {})
  })

  await tool.hook("execute.after", async (call) => {
    if (!TOOLS.includes(call.tool) || call.status !== "completed") return
    const { content = [], metadata } = call.result
    const parts = typeof content === "string" ? [{ type: /** @type {const} */ ("text"), text: content }] : content
    const output = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
    const tool_response = { output, exit_code: metadata?.exit }
    const text = await ask("tool", directory, { session_id: call.sessionID, tool_name: call.tool, tool_input: call.input, tool_response })
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] }
  })

  await session.hook("compaction", async ({ sessionID }) => void (await ask("compact", directory, { session_id: sessionID })))
  await session.hook("experimental.idle", async ({ sessionID }) => void (await ask("idle", directory, { session_id: sessionID })))
}

export default { id: NAME, server, setup }
