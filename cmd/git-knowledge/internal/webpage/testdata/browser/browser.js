import puppeteer from "puppeteer-core";

/** Starts Debian's Chromium. Its own sandbox cannot nest in the namespace that keeps it off the network. */
export function launch() {
  return puppeteer.launch({ executablePath: "/usr/bin/chromium", pipe: true, args: ["--no-sandbox", "--disable-gpu"] });
}
