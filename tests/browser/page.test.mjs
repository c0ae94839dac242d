// Every flow of the preview page, in one browser and against the real server.
//     node --test [--test-name-pattern=WORDS] tests/browser/page.test.mjs
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { launch } from "../support/chromium.mjs";
import apiFlows from "./flows-api.mjs";
import cameraFlows from "./flows-camera.mjs";
import connectionFlows from "./flows-connection.mjs";
import controlFlows from "./flows-controls.mjs";
import editorFlows from "./flows-editor.mjs";
import fileFlows from "./flows-files.mjs";
import layoutFlows from "./flows-layout.mjs";
import shareFlows from "./flows-share.mjs";
import viewFlows from "./flows-views.mjs";
import { Server } from "./server.mjs";
import { Studio } from "./studio.mjs";

describe("the preview page", () => {
    const shared = new Server();
    let browser;
    before(async () => {
        browser = await launch({ webgl: false });
        await shared.start();
    });
    after(async () => {
        await browser?.close();
        await shared.stop();
    });

    /** A test with a fresh browser profile and, if it gives `flags`, a server of its own. */
    function flow(name, run, { device, flags } = {}) {
        it(name, async () => {
            const server = flags ? await new Server("--workers", "1", ...flags).start() : shared;
            const studio = await Studio.create(browser, server.url, device);
            try {
                studio.listen(server.url);
                await studio.withoutThumbnails();
                await run({ studio, page: studio.page, server });
            } finally {
                await studio.close();
                await (flags && server.stop());
                assert.deepEqual(studio.faults, []);
            }
        });
    }

    for (const flows of [
        layoutFlows,
        cameraFlows,
        controlFlows,
        editorFlows,
        viewFlows,
        fileFlows,
        shareFlows,
        connectionFlows,
        apiFlows,
    ]) {
        flows(flow);
    }
});
