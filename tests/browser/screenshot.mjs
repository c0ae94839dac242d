// Redraws docs/studio.jpg:  node tests/browser/screenshot.mjs
import path from "node:path";

import { launch, ROOT } from "../support/chromium.mjs";
import { Server } from "./server.mjs";
import { DESKTOP, Studio } from "./studio.mjs";

const server = await new Server().start();
const browser = await launch({ webgl: false });
try {
    const studio = await Studio.create(browser, server.url, { ...DESKTOP, colorScheme: "dark" });
    await studio.open();
    // The picture in view is then one that did not wait for a program to be compiled.
    await studio.click("Depth", "tab");
    await studio.click("Picture", "tab");
    await studio.page.screenshot({
        path: path.join(ROOT, "docs/studio.jpg"),
        quality: 88,
        animations: "disabled",
    });
} finally {
    await browser.close();
    await server.stop();
}
