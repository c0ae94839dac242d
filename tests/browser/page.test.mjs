// Every flow of the studio, in one browser and against the real server.
//     node --test [--test-name-pattern=WORDS] tests/browser/page.test.mjs
// The browser is Chromium, or Firefox with BRUME_BROWSER=firefox.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { launch } from "../support/chromium.mjs";
import { launchFirefox } from "./firefox.mjs";
import apiFlows from "./flows-api.mjs";
import cameraFlows from "./flows-camera.mjs";
import connectionFlows from "./flows-connection.mjs";
import controlFlows from "./flows-controls.mjs";
import editorFlows from "./flows-editor.mjs";
import fileFlows from "./flows-files.mjs";
import layoutFlows from "./flows-layout.mjs";
import objectFlows from "./flows-objects.mjs";
import photoFlows from "./flows-photos.mjs";
import shareFlows from "./flows-share.mjs";
import startingFlows from "./flows-starting-values.mjs";
import viewFlows from "./flows-views.mjs";
import workFlows from "./flows-work.mjs";
import { Server } from "./server.mjs";
import { Studio } from "./studio.mjs";

const IN_FIREFOX = process.env.BRUME_BROWSER === "firefox";

describe("the studio", () => {
    const shared = new Server();
    let browser;
    before(async () => {
        browser = await (IN_FIREFOX ? launchFirefox() : launch({ webgl: false }));
        await shared.start();
    });
    after(async () => {
        await browser?.close();
        await shared.stop();
    });

    /**
     * A test with a fresh browser profile and, if it gives `flags`, a server of its own. One that
     * needs touch, the clipboard or the DevTools protocol is for `chromium` alone.
     */
    function flow(name, run, { device, flags, chromium = device?.isMobile } = {}) {
        it(name, { skip: IN_FIREFOX && Boolean(chromium) }, async () => {
            const server = flags ? await new Server("--workers", "1", ...flags).start() : shared;
            const studio = await Studio.create(browser, server.url, device);
            try {
                await studio.listen(server.url);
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
        startingFlows,
        objectFlows,
        editorFlows,
        workFlows,
        viewFlows,
        fileFlows,
        photoFlows,
        shareFlows,
        connectionFlows,
        apiFlows,
    ]) {
        flows(flow);
    }
});
