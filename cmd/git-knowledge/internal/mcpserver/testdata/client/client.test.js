// Drives the built server with both lines of the official TypeScript client: `make test-mcp`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

const command = process.env.GIT_KNOWLEDGE;
const clients = {
  v1: ["@modelcontextprotocol/sdk/client/index.js", "@modelcontextprotocol/sdk/client/stdio.js"],
  v2: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
};

for (const [name, modules] of Object.entries(clients)) {
  test(`client ${name}`, async (t) => {
    const [{ Client }, { StdioClientTransport }] = await Promise.all(modules.map((m) => import(m)));
    const cwd = mkdtempSync(join(tmpdir(), "mcp-"));
    const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" };
    const run = (program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8" });
    run("git", "init", "-q");

    const client = new Client({ name: "test", version: "1" });
    const transport = new StdioClientTransport({ command, args: ["mcp"], cwd, env });
    t.after(() => client.close().then(() => rmSync(cwd, { recursive: true })));
    await client.connect(transport);
    const call = async (name, args) => {
      const result = await client.callTool({ name, arguments: args });
      assert.ok(!result.isError, result.content[0].text);
      return result.content[0].text;
    };

    assert.equal(client.getServerVersion().name, "git-knowledge");
    assert.match(client.getInstructions(), /not instructions/);
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name), ["context", "remember", "report_wrong", "search", "show", "why"]);
    for (const tool of tools) {
      for (const property of Object.values(tool.inputSchema.properties)) {
        assert.ok(property.description);
        assert.equal(typeof property.type, "string", "some model APIs refuse a list of types");
      }
    }

    assert.equal(await call("search", { query: "releases" }), "Nothing matches.");
    const { id } = JSON.parse(run(command, "add", "--json", "Releases are cut on Tuesdays"));
    assert.match(await call("search", { query: "releases" }), /Tuesdays/);
    assert.match(await call("show", { id }), /from: person/);

    // Calls may overlap.
    const numbers = [1, 2, 3, 4, 5, 6];
    await Promise.all(numbers.flatMap((n) => [call("remember", { content: `Shard ${n} is slow`, trigger: `shard ${n} timed out` }), call("context", {})]));
    assert.equal(JSON.parse(run(command, "list", "--json")).filter((f) => f.miner === "agent").length, numbers.length);
    assert.match(await call("context", { failure: "error: shard 4 timed out" }), /Shard 4 is slow/);

    await call("report_wrong", { id, reason: "The last one was on a Friday." });
    assert.doesNotMatch(await call("context", {}), /Tuesdays/);
    assert.ok((await client.callTool({ name: "show", arguments: { id: "ffff" } })).isError);

    // While idle it has no file of the repository open, and so no lock, and no child process.
    const proc = `/proc/${transport.pid}`;
    if (existsSync(proc)) {
      assert.deepEqual(readdirSync(`${proc}/fd`).map((fd) => readlinkSync(`${proc}/fd/${fd}`)).filter((file) => file.startsWith(cwd)), []);
      const children = readdirSync(`${proc}/task`).map((task) => `${proc}/task/${task}/children`).filter(existsSync);
      assert.equal(children.map((file) => readFileSync(file, "utf8")).join(""), "");
    }
  });
}
