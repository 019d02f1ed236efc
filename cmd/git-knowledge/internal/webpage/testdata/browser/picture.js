// Takes the README's picture of demo.html, as picture.png: `make picture`.
import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const browser = await launch();
const page = await browser.newPage();
await page.setViewport({ width: 900, height: 600, deviceScaleFactor: 1.25 });
await page.goto(pathToFileURL("demo.html").href);
await page.select("[name=order]", "steps");
await page.click("#findings [data-kind=convention] summary");
await page.evaluate(() => (document.body.style.fontFamily = "Inter")); // for the system's font, which a server lacks
await page.screenshot({ path: "picture.png", fullPage: true });
await browser.close();
