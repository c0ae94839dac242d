// The wipe, the data views, the probe, the plots, time and timings.
import assert from "node:assert/strict";

import { assertNear, assertWall, probed, WALL } from "./fixtures.mjs";

/** The readings in a chart's description, as [name, transmittance, metres]. */
async function readings(chart) {
    return (await chart.getAttribute("aria-label"))
        .split("; ")
        .flatMap((series) =>
            [...series.matchAll(/([\d.]+) at (\S+) m/g)].map(([, value, place]) => [
                series.split(":")[0],
                Number(value),
                Number(place),
            ]),
        );
}

export default function viewFlows(flow) {
    flow("the wipe uncovers the scene without fog", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.click("Before / after", "tab");
        assert.deepEqual(await studio.pixel(0.5, 0.5, "#clear"), [0, 0, 0]);
        await page.mouse.move(...(await studio.at(0.5, 0.5)));
        await page.mouse.down();
        await page.mouse.move(...(await studio.at(0.8, 0.5)));
        await page.mouse.up();
        assertNear(
            (await page.locator(".seam").boundingBox()).x,
            (await studio.at(0.8, 0.5))[0],
            6,
        );

        const before = studio.requests.length;
        await studio.enter("Density value", "0.2");
        await assertWall(studio, Math.exp(-2));
        assert.equal(studio.requests.length, before + 1);
        assert.deepEqual(studio.asked.camera, WALL.camera);
    });

    flow("depth and transmittance are read off their legends", async ({ studio, page }) => {
        const near = { shape: "box", position: [1, 1, 5.5] };
        await studio.open({ ...WALL, objects: [...WALL.objects, near] });
        const legend = (share) => studio.pixel(share, 0, "#legend-strip");
        await studio.click("Depth", "tab");
        const labels = await page.locator("#legend-labels span").allTextContents();
        assert.deepEqual([labels[0], labels.at(-1)], ["10 m", "4 m"]);
        assert.deepEqual(await studio.pixel(), await legend(0));

        await studio.click("Transmittance", "tab");
        const expected = await legend(Math.exp(-1));
        (await studio.pixel()).forEach((value, at) => assertNear(value, expected[at], 2));
        await studio.click("Picture", "tab");
        assert.ok(await page.locator("#legend").isHidden());
    });

    flow(
        "the probe gives distance and transmittance, and follows the fog",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.click("Probe");
            await page.mouse.click(...(await studio.at(0.5, 0.25)));
            const slant = 10 * Math.hypot(1, Math.tan(Math.PI / 8) / 2);
            const { far, transmittance } = await probed(page);
            assertNear(parseFloat(far), slant, 0.02);
            assertNear(transmittance, Math.exp(-0.1 * slant), 0.002);
            await studio.enter("Density value", "0.02");
            assertNear((await probed(page)).transmittance, Math.exp(-0.02 * slant), 0.002);
            for (let press = 0; press < 4; press++) {
                await page.locator("#probe-marker").press("ArrowUp");
            }
            const sky = await probed(page);
            assert.deepEqual([sky.far, sky.transmittance], ["∞ (sky)", 0]);
            await page.keyboard.press("Escape");
            assert.ok(await page.locator("#probe-marker").isHidden());
        },
    );

    flow(
        "the probe reads the pixel that it names, not the smaller preview's",
        async ({ studio, page, server }) => {
            // Bars one pixel wide, in every other column of the result.
            const instances = Array.from({ length: 40 }, (_, at) => ({
                position: [at / 50 - 0.395, 1, 5],
            }));
            const camera = { ...WALL.camera, projection: "orthographic", height: 2 };
            const objects = [...WALL.objects, { shape: "box", scale: [0.01, 4, 0.01], instances }];
            const scene = { ...WALL, camera, objects, output: { width: 1500, height: 200 } };
            const truth = await server.render({
                ...scene,
                output: { ...scene.output, channel: "distance", format: "npy" },
            });
            await studio.open(scene);
            await studio.click("Probe");
            const seen = new Set();
            for (let step = 0; step < 4; step++) {
                const { pixel, far } = await probed(page);
                const [column, row] = pixel.split(", ").map(Number);
                assert.equal(column, 750 + step);
                assertNear(
                    parseFloat(far),
                    truth.readFloatLE(truth.length - 4 * (1500 * (200 - row) - column)),
                    0.005,
                );
                seen.add(far);
                await page.locator("#probe-marker").press("Shift+ArrowRight");
            }
            assert.equal(seen.size, 2);
        },
    );

    flow("the id channel gives each object a colour", async ({ studio }) => {
        const objects = [...WALL.objects, { shape: "box", position: [1, 1, 5.5] }];
        await studio.open({ ...WALL, objects, output: { ...WALL.output, channel: "id" } });
        const [wall, box] = [await studio.pixel(), await studio.pixel(0.65, 0.5)];
        assert.ok(Math.max(...wall) > 150 && Math.max(...box) > 150);
        assert.ok(wall.some((value, at) => Math.abs(value - box[at]) > 60));
    });

    flow("the plots agree with the integral of height fog", async ({ studio, page }) => {
        const camera = { position: [0, 3, 10], target: [0, 1, 0] };
        await studio.open({ ...WALL, camera, fog: { mode: "height", density: 0.2, falloff: 0.4 } });
        await studio.click("Plots", "tab");
        await page.locator('#plots[aria-busy="false"] svg').first().waitFor();
        const through = (length, rise) =>
            Math.exp(
                -0.2 *
                    Math.exp(-0.4 * 3) *
                    length *
                    (rise ? -Math.expm1(-0.4 * rise) / (0.4 * rise) : 1),
            );
        const [byDistance, byHeight] = await Promise.all(
            (await page.locator("#plots svg").all()).map(readings),
        );
        assert.deepEqual([byDistance.length, byHeight.length], [8, 8]);
        for (const [name, value, far] of byDistance) {
            assertNear(
                value,
                through(far, name === "level" ? 0 : (far * -2) / Math.hypot(2, 10)),
                0.003,
            );
        }
        for (const [name, value, height] of byHeight) {
            assertNear(value, through(Math.hypot(parseFloat(name), height - 3), height - 3), 0.003);
        }
    });

    flow("playing moves the wind, and is no step to undo", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.click("Play");
        assert.match(await page.locator("#news").textContent(), /Nothing here moves/);

        const fog = { ...WALL.fog[0], noise: { scale: 4, strength: 1, wind: [5, 0, 0] } };
        await studio.open({ ...WALL, fog });
        const row = () => Promise.all([0.3, 0.4, 0.5, 0.6, 0.7].map((x) => studio.pixel(x, 0.5)));
        const still = await row();
        await page.getByRole("button", { name: "Play" }).click();
        await page.waitForFunction(() => document.getElementById("time").valueAsNumber > 0.5);
        await studio.click("Play");
        assert.notDeepEqual(await row(), still);
        assert.equal((await studio.scene()).time, studio.asked.time);
        await studio.click("Undo");
        assert.deepEqual(await studio.scene(), WALL);
    });

    flow("the timings are the server's", async ({ studio, page }) => {
        const reply = page.waitForResponse("**/v1/render");
        await studio.open(WALL);
        await studio.click("Timings", "tab");
        const header = await (await reply).headerValue("Server-Timing");
        for (const stage of ["draw", "fog", "encode"]) {
            const shown = page.locator("#timings div", { hasText: stage }).locator("dd").first();
            const [, sent] = new RegExp(`${stage};[^,]*dur=([\\d.]+)`).exec(header);
            assertNear(
                parseFloat(await shown.textContent()),
                Number(sent),
                sent < 100 ? 0.06 : 0.6,
            );
        }
    });
}
