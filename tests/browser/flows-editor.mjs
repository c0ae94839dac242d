// The JSON editor, errors, undo, and what a reload keeps.
import assert from "node:assert/strict";

import { assertWall, WALL } from "./fixtures.mjs";

const withFog = (fog) => JSON.stringify({ ...WALL, fog }, null, 1);

const markedLine = (page) =>
    page.locator(".CodeMirror-line", { has: page.locator(".fault") }).textContent();

export default function editorFlows(flow) {
    flow("the editor and the controls follow each other", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.paste(withFog({ mode: "EXP", density: 0.05 }));
        assert.equal(await studio.control("Density value").inputValue(), "0.05");
        assert.equal(await studio.control("Mode").inputValue(), "exp");
        await assertWall(studio, Math.exp(-0.5));
        await studio.enter("Density value", "0.2");
        assert.deepEqual(await studio.scene(), { ...WALL, fog: { mode: "EXP", density: 0.2 } });
        assert.ok(await page.locator(".cm-number", { hasText: "0.2" }).isVisible());
    });

    flow(
        "an error is marked at its place while the last good picture stays",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const fog = [
                { mode: "exp", density: 0.1 },
                { mode: "exp", density: 77 },
            ];
            const cases = [
                ['"densty": 77', /densty.*"density"/],
                ['"density": -77', /density/],
                ['"density": 77 88', /line \d+/],
                ['"density": 77, "density": 78', /density/],
                ['"density": 77e999', /line \d+/],
            ];
            for (const [field, message] of cases) {
                await studio.paste(withFog(fog).replace('"density": 77', field));
                assert.match(await studio.problem(), message);
                await studio.click("Show in JSON");
                assert.equal((await markedLine(page)).trim(), field);
                assert.equal((await studio.pixel())[1], 208); // 1 − 1/e, in sRGB
            }
            await studio.paste(withFog({ ...fog[0], densty: 1 }));
            await studio.click("Reset densty");
            assert.equal(await page.locator(".fault, .fault-note:visible").count(), 0);

            await studio.enter("Max opacity value", "3");
            assert.match(
                await page.locator('[data-pointer="/fog/max_opacity"] .fault-note').innerText(),
                /max_opacity/,
            );
        },
    );

    flow("output that the server would refuse is marked at once", async ({ studio, page }) => {
        for (const [output, field] of [
            [{ channel: "depth", format: "jpeg" }, "format"],
            [{ width: 9000, height: 9000 }, "width"],
            [{ format: "webp", bit_depth: 16 }, "bit_depth"],
            [{ channel: "depth", depth_scale: 0.00001 }, "depth_scale"],
        ]) {
            await studio.open({ ...WALL, output: { ...WALL.output, ...output } });
            await studio.click("Fog", "tab");
            await studio.click("Show the control");
            await page.locator(`[data-pointer="/output/${field}"] .fault-note`).waitFor();
        }
        await studio.click("Reset Channel");
        assert.equal(await studio.problem(), null);
    });

    flow("undo and redo pass through typing and controls alike", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.paste(withFog({ mode: "exp", density: 0.05 }));
        await studio.enter("Density value", "0.2");
        await page.locator(".CodeMirror").click();
        for (const [key, density] of [
            ["z", 0.05],
            ["z", 0.1],
            ["Shift+Z", 0.05],
            ["y", 0.2],
        ]) {
            await page.keyboard.press(`Control+${key}`);
            await studio.settled();
            await assertWall(studio, Math.exp(-10 * density));
        }
        await studio.control("Density").press("Control+z");
        await studio.settled();
        assert.equal(await studio.text(), withFog({ mode: "exp", density: 0.05 }));
    });

    flow(
        "a reload keeps half-typed text, the last good scene and the history",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.enter("Density value", "0.2");
            await studio.paste('{"fog": ');
            await page.reload();
            await studio.settled();
            assert.equal(await studio.text(), '{"fog": ');
            assert.equal((await studio.pixel())[1], 239); // 1 − 1/e², in sRGB
            await studio.click("Undo");
            await studio.click("Undo");
            await assertWall(studio, Math.exp(-1));
        },
    );

    flow("a scene of the wrong shape breaks nothing", async ({ studio }) => {
        await studio.open(WALL);
        const scenes = [
            [],
            { output: 3, camera: "x", fog: [null, 7, [1]], lights: [null, "x"], background: 5 },
            { objects: [null, 3, { children: 1, scatter: 2, position: "x" }], fog: { choice: [] } },
            { fog: { engine: "nope" }, camera: { position: "x" }, lights: {}, photo: true },
        ];
        for (const scene of scenes) {
            await studio.paste(JSON.stringify(scene));
            for (const tab of [
                scene.photo ? "Photo" : "Objects",
                "Camera",
                "Light",
                "Output",
                "Fog",
            ]) {
                await studio.click(tab, "tab");
            }
            assert.ok(await studio.problem());
        }
    });
}
