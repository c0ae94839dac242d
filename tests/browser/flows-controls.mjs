// The controls that are built from the schema.
import assert from "node:assert/strict";

import { assertNear, assertWall, WALL } from "./fixtures.mjs";

const choices = (list) =>
    list.locator("option").evaluateAll((all) => all.map(({ value }) => value));

export default function controlFlows(flow) {
    flow(
        "a fog slider is logarithmic, and changes nothing but the fog",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const first = studio.asked;
            const densities = [];
            for (const position of ["100", "180", "260"]) {
                await studio.control("Density").fill(position);
                await studio.settled();
                assert.deepEqual({ ...studio.asked, fog: first.fog }, first);
                densities.push(studio.asked.fog[0].density);
            }
            assertNear(densities[2] / densities[1] / (densities[1] / densities[0]), 1, 0.03);
            await assertWall(studio, Math.exp(-10 * densities[2]));
            assert.match(await studio.control("Density").getAttribute("aria-valuetext"), / 1\/m$/);

            const help = page.locator('[data-pointer="/fog/0/visibility"] .help');
            assert.ok(await help.isHidden());
            await studio.click("Show help");
            assert.match(await help.innerText(), /5%/);
        },
    );

    flow("numbers are read as people type them, or refused", async ({ studio }) => {
        await studio.open(WALL);
        for (const [text, visibility] of [
            ["12,5", 12.5],
            [" 30 m", 30],
            ["2e1", 20],
        ]) {
            await studio.enter("Visibility value", text);
            assert.deepEqual(studio.asked.fog, [{ mode: "exp", visibility }]);
        }
        for (const [text, message] of [
            ["1,500", /1500 or 1\.500/],
            ["thick", /Enter a number/],
        ]) {
            await studio.enter("Visibility value", text);
            assert.match(
                await studio.control("Visibility value").evaluate((box) => box.validationMessage),
                message,
            );
        }
        await assertWall(studio, 0.05 ** 0.5);
    });

    flow("layers are added and removed", async ({ studio, page }) => {
        await studio.open({ ...WALL, fog: WALL.fog[0] });
        await studio.click("Add layer");
        const second = page.getByRole("group", { name: "Layer 2" });
        await studio.enter("Color value", "white", second);
        await studio.enter("Density value", "0.05", second);
        await assertWall(studio, Math.exp(-1.5));
        await studio.click("Remove Layer 1");
        await assertWall(studio, Math.exp(-0.5));
        await studio.click("Remove Layer 1");
        await assertWall(studio, 1);
    });

    flow("every mode, preset and engine gives a picture", async ({ studio }) => {
        await studio.open({ ...WALL, output: { width: 64, height: 36 } });
        await studio.choose("Mode", "linear");
        await assertWall(studio, 2 / 3); // it ends at the visibility that it had, 30 m
        assert.equal(await studio.control("Density").count(), 0);
        for (const label of ["Mode", "Preset", "Engine"]) {
            const values = await choices(studio.control(label));
            assert.ok(values.length >= 8, label);
            for (const value of values.filter(Boolean)) {
                await studio.choose(label, value);
                assert.equal(studio.asked.fog[0][label.toLowerCase()], value);
                assert.equal(await studio.problem(), null, value);
            }
        }
    });

    flow("a preset's values show, and can be overridden", async ({ studio }) => {
        await studio.open({ ...WALL, fog: "dry_ice" });
        assert.equal(await studio.control("Mode").inputValue(), "ground");
        await studio.enter("Octaves value", "2");
        assert.deepEqual(studio.asked.fog, { preset: "dry_ice", noise: { octaves: 2 } });
        await studio.control("Noise").uncheck();
        await studio.choose("Mode", "exp");
        await studio.enter("Visibility value", "10");
        await studio.enter("Color value", "#fff");
        await assertWall(studio, 0.05);
        await studio.choose("Preset", "");
        assert.equal(studio.asked.fog.preset, undefined);
        await assertWall(studio, 0.05);
    });

    flow("camera, sun, background and output have controls", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.click("Camera", "tab");
        await studio.enter("Position Z", "5");
        await assertWall(studio, Math.exp(-0.5));
        await studio.enter("Position Z", "20");

        await studio.click("Light", "tab");
        await studio.enter("Azimuth value", "90");
        await studio.enter("Elevation value", "30");
        const { direction } = studio.asked.lights.find(({ type }) => type === "directional");
        [-Math.sqrt(0.75), -0.5, 0].forEach((value, axis) =>
            assertNear(direction[axis], value, 0.001),
        );
        await studio.choose("Type", "sky", page.getByRole("group", { name: "Background" }));
        assert.deepEqual(studio.asked.background, { type: "sky" });

        await studio.click("Output", "tab");
        await studio.enter("Width value", "200");
        assert.equal(await page.locator("#picture").getAttribute("width"), "200");
        await studio.choose("Format", "npy");
        await studio.choose("Channel", "clear");
        await assertWall(studio, 1);
        await studio.click("Reset Channel");
        await assertWall(studio, Math.exp(-2));
    });

    flow("a spot with no direction shows the one in force", async ({ studio, page }) => {
        await studio.open({ ...WALL, lights: [{ type: "spot", position: [0, 5, 0] }] });
        await studio.click("Light", "tab");
        await page.getByText("Light 1").click();
        assert.equal(await studio.control("Elevation value").inputValue(), "90");
        await studio.control("Elevation").press("ArrowLeft");
        await studio.settled();
        assertNear(studio.asked.lights[0].direction[1], -1, 0.001);
    });

    flow("a random value is shown as it is written, and kept", async ({ studio }) => {
        const fog = { mode: "exp", visibility: { range: [30, 30] } };
        await studio.open({ ...WALL, fog });
        assert.deepEqual(
            JSON.parse(await studio.control("Visibility").inputValue()),
            fog.visibility,
        );
        assertNear(await studio.control("Density value").inputValue(), 0.1, 0.001);
        await studio.enter("Sky value", "0.5");
        assert.deepEqual(studio.asked.fog, { ...fog, sky: 0.5 });
    });

    flow("a field that is new in the schema gets a control", async ({ studio, page }) => {
        await page.route("**/v1/schema", async (route) => {
            const json = await (await route.fetch()).json();
            const field = {
                "description": "New.",
                "x-kind": "number",
                "x-unit": "kg",
                "default": 2,
            };
            json.$defs.fog_layer.properties.wetness = { ...field, title: "Wetness" };
            json.properties.gravity = { ...field, title: "Gravity" };
            await route.fulfill({ json });
        });
        await studio.open(WALL);
        await studio.enter("Wetness", "3 kg");
        assert.equal(studio.asked.fog[0].wetness, 3);
        await studio.click("Output", "tab");
        assert.equal(await studio.control("Gravity").inputValue(), "2");
    });
}
