// Drives the exported page in a browser: `make test-page`. demo.html is the demo's page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { launch } from "./browser.js";

/** @typedef {import("puppeteer-core").Page} Page */

const browser = await launch();
after(() => browser.close());

/**
 * Imports findings into a new repository, and returns the file of its page.
 * @param {string} name
 * @param {object[]} findings
 */
function exported(name, findings) {
  mkdirSync(name);
  /** @type {(input: string, ...args: string[]) => string} */
  const git = (input, ...args) => execFileSync("git", args, { cwd: name, input, encoding: "utf8", maxBuffer: 1 << 28 });
  git("", "init", "-q");
  git("", "config", "user.name", "Test");
  git("", "config", "user.email", "test@example.com");
  git(findings.map((f) => JSON.stringify(f)).join("\n"), "knowledge", "import", "-");
  const file = resolve(name, "page.html");
  writeFileSync(file, git("", "knowledge", "export", "--format", "html"));
  return file;
}

/**
 * Opens a page for one test, which fails if the page loads, asks or logs anything.
 * @param {import("node:test").TestContext} t
 * @param {string} file
 * @param {(page: Page) => Promise<unknown>} [prepare]
 */
async function open(t, file, prepare) {
  const page = await browser.newPage();
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const signs = [];
  page.on("request", (request) => request.url().startsWith(url) || signs.push(request.url()));
  page.on("console", (message) => signs.push(message.text()));
  page.on("pageerror", (error) => signs.push(String(error)));
  page.on("dialog", (dialog) => signs.push("a dialog") && dialog.dismiss());
  await prepare?.(page);
  await page.goto(url);
  t.after(async () => {
    await page.close();
    assert.deepEqual(signs, []);
  });
  return page;
}

/** @param {Page} page */
const claims = (page) => page.$$eval("#findings > li", (all) => all.filter((li) => li.checkVisibility()).map((li) => li.querySelector(".claim").textContent));
/** @param {Page} page */
const covered = (page) => page.$$eval("rect.covered", (all) => all.filter((bar) => bar.getBoundingClientRect().height > 0).length);
/** @param {Page} page */
const openAll = (page) => page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));

const attacks = [
  `</p></li></ul><script>alert(1)</script><script>`,
  `"><img src=x onerror=alert(2)>`,
  `'><svg onload=alert(3)><style>body{display:none}</style>`,
  `<!-- <a href="javascript:alert(4)">here</a> <base href="file:///"> <iframe src=x>`,
  `{{.Script}} &lt;b&gt; <meta http-equiv=refresh content="0;url=x">`,
];
const hostile = exported("<img src=x onerror=alert(5)>", [
  ...attacks.map((s, n) => ({
    kind: "pitfall", content: `Case ${n} ${s}`, trigger: s, fix: s, tags: [s], paths: [`src/${s}`], miner: "import",
    evidence: [{ session: s, at: s, quote: s }],
  })),
  { kind: "fact", content: "Spans: `</code><script>alert(6)</script>` and `` a`b `` and ` alone" },
  { kind: "fact", content: `Unbroken ${"W".repeat(400)}`, fix: "-".repeat(400), tags: ["w".repeat(60)] },
  { kind: "convention", content: "Größe der Café-Rechnung: 金額は整数で保存する。 لا تستخدم الأعداد العشرية" },
]);

test("hostile text stays text, even without the policy", async (t) => {
  for (const bypass of [false, true]) {
    const page = await open(t, hostile, (page) => page.setBypassCSP(bypass));
    await openAll(page);
    const shown = await claims(page);
    attacks.forEach((s, n) => assert.ok(shown.includes(`Case ${n} ${s}`), s));
    assert.equal(await page.title(), "What is known about <img src=x onerror=alert(5)>");
    assert.equal(await page.$$eval("img, svg, iframe, base, b, script, style, [onerror], [onload]", (all) => all.map((e) => e.localName).join()), "style,script");
    assert.ok(await page.$$eval("a", (all) => all.every((a) => /^#f[0-9a-f]{16}$/.test(a.getAttribute("href")))));
    await page.type("[name=words]", attacks[1]);
    assert.deepEqual(await claims(page), [`Case 1 ${attacks[1]}`]);
  }
});

test("it fits a phone, and passes axe in light and dark", async (t) => {
  for (const file of [hostile, "demo.html"]) {
    for (const [width, scheme] of [[320, "light"], [390, "dark"], [1280, "light"]]) {
      const page = await open(t, file, (page) => page.setViewport({ width, height: 8000, isMobile: width < 500 }));
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
      await openAll(page);
      const beyond = await page.$$eval("body *", (all, width) => all.filter((e) => e.getBoundingClientRect().right > width || e.matches("li") && e.scrollWidth > e.clientWidth).length, width);
      assert.equal(beyond, 0, `${file} at ${width}`);
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      assert.deepEqual(violations.map((v) => `${v.id}: ${v.nodes[0].html}`), []);
    }
  }
});

test("all of it works by keyboard", async (t) => {
  const page = await open(t, "demo.html");
  /** @param {import("puppeteer-core").KeyInput[]} keys */
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const all = await claims(page);
  const bars = await covered(page);
  assert.ok(all.length > 2 && bars > 0);

  await page.keyboard.type("/WEBHOOK twice");
  assert.match((await claims(page)).join("|"), /^Stripe[^|]*$/);
  assert.equal(await page.$eval("#shown", (e) => e.textContent), `1 of ${all.length} match.`);
  assert.equal(await covered(page), 0);
  await press("Enter", "Escape");
  assert.deepEqual(await claims(page), all);
  assert.equal(await covered(page), bars);

  await press("Tab", "ArrowDown");
  assert.deepEqual(await page.$$eval(".trust", (all) => all.map((e) => e.textContent)), ["borne out"]);
  await press("Home", "Tab", "End");
  assert.match((await claims(page))[0], /build constraints/);
  await press("Home");
  assert.deepEqual(await claims(page), all);

  await press("Tab", "Space");
  assert.deepEqual(await claims(page), [all[0]]);
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  assert.ok(await page.$eval("#findings blockquote", (e) => e.checkVisibility()));
  assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none");

  await page.keyboard.down("Shift");
  await press("Tab");
  await page.keyboard.up("Shift");
  await press("Enter");
  assert.deepEqual(await claims(page), all);
});

test("words match without accents, and a link opens a finding that the filters hide", async (t) => {
  const page = await open(t, hostile);
  const id = await page.$eval("#findings > li", (li) => li.id);
  await page.type("[name=words]", "cafe 整数");
  assert.match((await claims(page)).join("|"), /^Größe[^|]*$/);
  await page.evaluate((id) => (location.hash = id), id);
  await page.waitForSelector(`#${id} details[open]`, { visible: true });
});

test("many findings are listed a batch at a time, and all are searched", async (t) => {
  const page = await open(t, exported("many", Array.from({ length: 250 }, (_, n) => ({ content: `Service s${n}x listens on port ${9000 + n}` }))));
  const first = await claims(page);
  assert.equal(first.length, 200);
  await page.click("#more");
  const last = (await claims(page))[249];
  assert.equal(await page.$eval("#more", (button) => button.hidden), true);
  await page.type("[name=words]", last.split(" ")[1]);
  assert.deepEqual(await claims(page), [last]);
});

test("without scripts it is whole", async (t) => {
  const page = await open(t, "demo.html", (page) => page.setJavaScriptEnabled(false));
  assert.ok((await claims(page)).length > 2 && (await covered(page)) > 0);
  assert.equal(await page.$eval("form", (form) => form.checkVisibility()), false);
});

test("a page without findings says so", async (t) => {
  const page = await open(t, exported("empty", []));
  assert.match(await page.$eval("main", (main) => main.innerText), /There are none/);
});
