// A server that wants a token, is busy, or goes away.
import assert from "node:assert/strict";

import { assertWall, WALL } from "./fixtures.mjs";
import { copied, runCopied } from "./flows-share.mjs";
import { linkTo } from "./studio.mjs";

const TOKEN = "token-for-this-test";

export default function connectionFlows(flow) {
    flow(
        "the token is asked for, kept for the tab, and left out of what is shared",
        async ({ studio, page }) => {
            await page.goto(`/${linkTo(WALL)}`);
            await studio.control("Token").fill("wrong");
            await page.keyboard.press("Enter");
            await page.getByText("did not accept that token").waitFor();
            await studio.enter("Token", ` ${TOKEN} `);
            await page.reload();
            await studio.settled();
            await assertWall(studio, Math.exp(-1));
            assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(TOKEN));

            for (const form of ["Link", "curl", "Python", "<img> URL"]) {
                assert.ok(!(await copied(page, form)).includes(TOKEN));
            }
            const picture = Buffer.from(
                await (await fetch(await copied(page, "<img> URL"))).arrayBuffer(),
            );
            for (const form of ["curl", "Python"]) {
                assert.ok(picture.equals(await runCopied(page, form, { BRUME_TOKEN: TOKEN })));
            }
        },
        { flags: ["--token", TOKEN], chromium: true },
    );

    flow(
        "a busy server is named as such, and tried again",
        async ({ studio, page, server }) => {
            await studio.open(WALL);
            const slow = { ...WALL, output: { width: 1600, height: 1600 } };
            let crowded = true;
            const crowd = Array.from({ length: 4 }, async (_, client) => {
                for (let time = 0; crowded; time++) {
                    await server
                        .render({ ...slow, camera: { turn: client + time / 1000 } })
                        .catch(() => page.waitForTimeout(10));
                }
            });
            try {
                const busy = page.getByText("The server is busy");
                while (await busy.isHidden()) {
                    await studio.control("Density").press("ArrowLeft");
                }
            } finally {
                crowded = false;
                await Promise.all(crowd);
            }
            await studio.enter("Density value", "0.2");
            await assertWall(studio, Math.exp(-2));
            assert.ok(await page.locator("#connection").isHidden());
        },
        { flags: ["--queue", "1"] },
    );

    flow(
        "a frozen server is named as such",
        async ({ studio, page, server }) => {
            await studio.open(WALL);
            server.freeze(true);
            try {
                await studio.control("Density value").fill("0.2");
                await page.keyboard.press("Enter");
                await page.getByText("The server is not answering").waitFor();
            } finally {
                server.freeze(false);
            }
            await studio.settled();
            await assertWall(studio, Math.exp(-2));
            assert.ok(await page.locator("#connection").isHidden());
        },
        { flags: [] },
    );

    flow(
        "a server that goes away is waited for, and no edit is lost",
        async ({ studio, page, server }) => {
            await studio.open(WALL);
            await server.stop();
            await studio.control("Density value").fill("0.2");
            await page.keyboard.press("Enter");
            await page.getByText("The server cannot be reached").waitFor();
            await assertWall(studio, Math.exp(-1));
            await server.start();
            await studio.settled();
            await assertWall(studio, Math.exp(-2));
            assert.ok(await page.locator("#connection").isHidden());
        },
        { flags: [] },
    );
}
