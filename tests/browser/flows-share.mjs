// Downloads, code and links, each of which must give the server's own picture.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { assertWall, MARKUP, WALL } from "./fixtures.mjs";
import { linkTo } from "./studio.mjs";

const AWKWARD = { ...WALL, name: `it's $HOME \`true\` \\ ''' é 霧\nSCENE\n${MARKUP}` };

/** What the Copy button puts on the clipboard. */
export async function copied(page, form) {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("tab", { name: form }).click();
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied.").waitFor();
    await page.keyboard.press("Escape");
    return page.evaluate(() => navigator.clipboard.readText());
}

/** The picture that a copied program saves. */
export async function runCopied(page, form, variables = {}) {
    const program = form === "curl" ? "sh" : "/usr/bin/python3";
    const cwd = await mkdtemp(path.join(tmpdir(), "brume-test-"));
    try {
        const env = { PATH: process.env.PATH, ...variables };
        await promisify(execFile)(program, ["-c", await copied(page, form)], { cwd, env });
        return await readFile(path.join(cwd, "fog.png"));
    } finally {
        await rm(cwd, { recursive: true });
    }
}

export default function shareFlows(flow) {
    flow(
        "the picture is downloaded at full size, and the scene as written",
        async ({ studio, server }) => {
            const scene = { ...WALL, output: { width: 1600, height: 900, format: "jpeg" } };
            await studio.open(scene);
            assert.ok(studio.asked.output.width < 1600);
            assert.deepEqual(await studio.download("Download"), [
                "Wall-render.jpg",
                await server.render(scene),
            ]);
            assert.deepEqual(await studio.download("Save scene"), [
                "Wall.json",
                Buffer.from(JSON.stringify(scene)),
            ]);
        },
    );

    flow("Download saves the channel that is in view", async ({ studio, page, server }) => {
        await studio.open({ ...WALL, output: { ...WALL.output, format: "jpeg" } });
        for (const view of ["Depth", "Transmittance"]) {
            const channel = view.toLowerCase();
            await studio.click(view, "tab");
            assert.deepEqual(await studio.download("Download"), [
                `Wall-${channel}.png`,
                await server.render({ ...WALL, output: { ...WALL.output, channel } }),
            ]);
            await page
                .getByText(new RegExp(`${channel}.png.*Multiply its values by \\d`))
                .waitFor();
        }
    });

    flow(
        "the copied curl, Python and image URL all give the picture",
        async ({ studio, page, server }) => {
            await studio.open(AWKWARD);
            const picture = await server.render(AWKWARD);
            assert.ok(picture.equals(await runCopied(page, "curl")));
            assert.ok(picture.equals(await runCopied(page, "Python")));
            const url = await copied(page, "<img> URL");
            const reply = await fetch(url);
            assert.ok(picture.equals(Buffer.from(await reply.arrayBuffer())));
            const headers = { "If-None-Match": reply.headers.get("ETag") };
            assert.equal((await fetch(url, { headers })).status, 304);
        },
        { chromium: true },
    );

    flow(
        "a link restores the scene, and undo the one it replaced",
        async ({ studio, page }) => {
            await studio.open(AWKWARD);
            const link = await copied(page, "Link");
            await studio.enter("Density value", "0.2");
            await page.goto("/api.html");
            await page.goto(link);
            await studio.settled();
            assert.deepEqual(await studio.scene(), AWKWARD);
            await studio.click("Undo");
            await assertWall(studio, Math.exp(-2));

            await page.goto(link.slice(0, -20));
            await page.getByText("may have been cut short").waitFor();
            await page.goto(`/${linkTo({ name: " ".repeat(33 << 20) })}`);
            await page.getByText("larger than 32 MiB").waitFor();
            await assertWall(studio, Math.exp(-2));
        },
        { chromium: true },
    );
}
