// New lights and layers show in the scene at hand, whatever its size, and do not blank it.
import assert from "node:assert/strict";

import { example, WALL } from "./fixtures.mjs";

const output = { width: 160, height: 90 };

/** A dark floor with a box on it, seen from about `size` metres away. */
const yard = (size) => ({
    output,
    camera: { position: [0, size / 4, size], target: [0, 0, 0] },
    background: "#000",
    objects: [
        { shape: "plane", scale: 3 * size, material: { color: "#222" } },
        { shape: "box", scale: size / 5, material: { color: "#400" } },
    ],
});

const change = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

const choices = (list) =>
    list.locator("option").evaluateAll((all) => all.map(({ value }) => value).filter(Boolean));

export default function startingFlows(flow) {
    flow("a new lamp shows in the valley, and says where its glow is", async ({ studio, page }) => {
        await page.setViewportSize({ width: 1200, height: 600 });
        await studio.open({ ...example("valley.json"), output });
        const before = await studio.picture();
        await studio.click("Light", "tab");
        await studio.click("Add light");
        const lamp = page.getByRole("group", { name: "Light 3" });
        assert.ok((await studio.control("Type", lamp).boundingBox()).y < 500);
        assert.ok(change(before, await studio.picture()) > 20);
        await studio.choose("Type", "spot", lamp);
        assert.ok(change(before, await studio.picture()) > 20);

        const { intensity } = studio.asked.lights[2];
        await studio.control("Intensity", lamp).press("End");
        await studio.settled();
        assert.ok(studio.asked.lights[2].intensity > 3 * intensity);
        await studio.click("Turn it on");
        assert.ok(studio.asked.fog.every(({ lamps }) => lamps));
        await studio.choose("Type", "ambient", lamp);
        assert.deepEqual(studio.asked.lights[2], { type: "ambient" });
    });

    flow("a new lamp joins the studio light of a lone model", async ({ studio }) => {
        const model = `data:;base64,${btoa("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")}`;
        await studio.open({ output, objects: [{ model }] });
        await studio.click("Light", "tab");
        await studio.click("Add light");
        assert.deepEqual(studio.asked.lights[0], { type: "environment", studio: true });
        assert.equal(studio.asked.lights.length, 3);
    });

    for (const size of [0.2, 900]) {
        flow(
            `every mode and engine shows at ${size} m, beside another layer`,
            async ({ studio, page }) => {
                await studio.open({
                    ...yard(size),
                    fog: [{ mode: "exp", density: 0, color: "#fff" }],
                });
                const clear = await studio.picture();
                await studio.click("Add layer");
                const layer = page.getByRole("group", { name: "Layer 2" });
                for (const label of ["Mode", "Engine"]) {
                    for (const value of (await choices(studio.control(label, layer))).reverse()) {
                        await studio.choose(label, value, layer);
                        assert.equal(await studio.problem(), null, value);
                        // The lower half is all floor and box.
                        const [was, is] = [clear, await studio.picture()].map((all) =>
                            all.slice(all.length / 2),
                        );
                        assert.ok(change(was, is) > 15, `${value} does not show`);
                        assert.ok(Math.min(...is) < 215, `${value} hides everything`);
                    }
                }
            },
        );
    }

    flow("linear fog leaves the valley in view, and new noise drifts", async ({ studio, page }) => {
        await studio.open({ ...example("valley.json"), output });
        await studio.choose("Mode", "linear", page.getByRole("group", { name: "Layer 1" }));
        assert.ok(Math.min(...(await studio.picture())) < 170);

        await studio.open({ ...yard(900), fog: { ...WALL.fog[0], density: 0.001 } });
        await studio.click("Noise", "checkbox");
        const still = await studio.picture();
        await page.locator("#time").fill("2");
        await studio.settled();
        assert.ok(change(still, await studio.picture()) > 10);
    });
}
