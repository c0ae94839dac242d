// three.js in a warm headless Chromium, behind HTTP: `node three_server.mjs FOLDER` prints its port.
// POST /load takes a description of a scene whose files lie in FOLDER; POST /render, a camera.
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";

import { BLANK_PAGE, ROOT, launch } from "../../support/chromium.mjs";

const folder = process.argv[2];
const browser = await launch();
const page = await browser.newPage();
// The DevTools protocol, used directly, is the quickest way in and out of a page.
const devtools = await page.context().newCDPSession(page);

async function evaluate(expression) {
    const { result, exceptionDetails } =
        await devtools.send("Runtime.evaluate", { expression, awaitPromise: true });
    if (exceptionDetails) {
        throw new Error(result.description);
    }
    return result.value;
}

function sendFile(name, response) {
    const model = name.endsWith(".glb");
    response.setHeader("Content-Type", model ? "model/gltf-binary" : "text/javascript");
    createReadStream(path.join(model ? folder : ROOT, name))
        .on("error", () => response.writeHead(404).end())
        .pipe(response);
}

const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const name = new URL(request.url, "http://localhost").pathname;
    if (name === "/render") {
        const url = await evaluate(`render(${await text(request)})`);
        response.end(Buffer.from(url.slice(url.indexOf(",") + 1), "base64"));
    } else if (name === "/load") {
        await evaluate(`import("/tests/bench/peers/three_page.js").then(
            async ({ load }) => { globalThis.render = await load(${await text(request)}); })`);
        response.end();
    } else if (name === "/") {
        response.setHeader("Content-Type", "text/html").end(BLANK_PAGE);
    } else {
        sendFile(name, response);
    }
});

process.on("SIGTERM", () => browser.close().then(() => process.exit()));
server.listen(0, "127.0.0.1", async () => {
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    console.log(server.address().port);
});
