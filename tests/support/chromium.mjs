// Headless Chromium with software WebGL, for the tests and the benchmark.
import { accessSync, constants, existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

// Requests to this origin are answered from disk and never leave the browser.
const ORIGIN = "http://localhost";

const WEBGL_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

const FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

const IMPORTS = {
    "three": "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
};

/** An empty page whose modules can import the peers' packages by name. */
export const BLANK_PAGE =
    `<!doctype html><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;

/** The program that CHROMIUM names, or else `chromium` on PATH. */
function findChromium() {
    const folders = (process.env.PATH ?? "").split(path.delimiter);
    const program = process.env.CHROMIUM ??
        folders.map((folder) => path.join(folder, "chromium")).find(existsSync);
    if (!program) {
        throw new Error("chromium is not on PATH: install it, or name it in CHROMIUM");
    }
    accessSync(program, constants.X_OK);
    return program;
}

/**
 * Starts a browser, which the caller closes. Without `webgl`, pages are composited far more cheaply.
 * Chromium's sandbox cannot run as root.
 */
export function launch({ webgl = true } = {}) {
    return chromium.launch({
        executablePath: findChromium(),
        chromiumSandbox: process.getuid?.() !== 0,
        args: [...FLAGS, ...(webgl ? WEBGL_FLAGS : ["--disable-gpu"])],
    });
}

/**
 * Opens a blank page that sees the repository at `/`, so that code given to `page.evaluate` can
 * `await import("three")` or `await import("/tests/x.mjs")`.
 * @param {import("playwright-core").Browser} browser
 * @param {Record<string, string>} mounts more folders by URL prefix, as {"/models/": "/tmp/x"}
 */
export async function openLocalPage(browser, mounts = {}) {
    const folders = [...Object.entries(mounts), ["/", ROOT]];
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    await page.route(`${ORIGIN}/**`, (route) => {
        const name = decodeURIComponent(new URL(route.request().url()).pathname);
        if (name === "/") {
            return route.fulfill({ contentType: "text/html", body: BLANK_PAGE });
        }
        const [prefix, folder] = folders.find(([start]) => name.startsWith(start)) ?? [];
        const file = path.join(String(folder), name.slice(String(prefix).length));
        return route.fulfill(existsSync(file) ? { path: file } : { status: 404 });
    });
    await page.goto(`${ORIGIN}/`);
    return page;
}
