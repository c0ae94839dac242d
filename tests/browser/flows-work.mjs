// What the user has made is never lost: to a control, to another tab, or to an upgrade.
import assert from "node:assert/strict";

import { assertNear, assertWall, WALL } from "./fixtures.mjs";
import { Studio } from "./studio.mjs";

async function newTab(studio) {
    const tab = new Studio(await studio.page.context().newPage());
    await tab.open();
    return tab;
}

/** Leaving the page is what closing a tab does, and unlike that it can be waited for. */
const leave = (tab) => tab.page.goto("/healthz");

export default function workFlows(flow) {
    flow("typed text with a slip in it outlasts drags and controls", async ({ studio, page }) => {
        await studio.open(WALL);
        const typed = JSON.stringify(WALL).replace('"objects":[', '"objects":[{"shape":"cone"} ');
        await studio.paste(typed);
        await studio.drag([0.5, 0.7], [0.7, 0.7]);
        await studio.control("Density").fill("100");
        await studio.click("Add layer");
        await page.locator("#time").fill("3");
        assert.equal(await studio.text(), typed);
        assert.match(await page.locator("#news").textContent(), /Mend it or undo it first/);
        assert.equal(await studio.control("Density value").inputValue(), "0.1");
    });

    flow("a control shows what is in force, and touches only its own field", async ({ studio }) => {
        await studio.open(WALL);
        for (const [fog, label, value] of [
            [{ engine: "three", density: 0.1 }, "Density value", "0.1"],
            [{ engine: "three.js", type: "THREE.FogExp2", density: 0.1 }, "Type", "FogExp2"],
            [
                { engine: "unity", fogMode: "Exponential Squared", fogDensity: 0.2 },
                "fogMode",
                "ExponentialSquared",
            ],
            [
                { engine: "unity", m_FogMode: 2, m_FogDensity: 0.2, m_LinearFogEnd: 9 },
                "fogDensity value",
                "0.2",
            ],
            [{ engine: "hdrp", color: "#ff0000", meanFreePath: 20 }, "colorMode", "ConstantColor"],
            [{ preset: "dense-fog", visibility: 10 }, "Mode", "exp"],
        ]) {
            await studio.paste(JSON.stringify({ ...WALL, fog }));
            assert.equal(await studio.control(label).inputValue(), value);
            const color = fog.engine === "unity" ? "fogColor" : "color";
            await studio.enter(color === "color" ? "Color value" : "fogColor value", "#00ff00");
            assert.deepEqual(studio.asked.fog, { ...fog, [color]: "#00ff00" });
        }
        await studio.paste(
            JSON.stringify({ ...WALL, fog: { engine: "unity", m_FogDensity: 0.2 } }),
        );
        await studio.enter("fogDensity value", "0.1");
        assert.deepEqual(studio.asked.fog, { engine: "unity", m_FogDensity: 0.1 });
    });

    flow("a choice keeps what still applies, and gives the rest back", async ({ studio }) => {
        const unity = { fogMode: "Linear", fogEndDistance: 20, fogDensity: 0.3, fogColor: "#fff" };
        const camera = { ...WALL.camera, fov: 30 };
        await studio.open({ ...WALL, camera, fog: { engine: "unity", ...unity } });
        await studio.choose("Engine", "unity_urp");
        assert.deepEqual(studio.asked.fog, { engine: "unity_urp", ...unity });
        await studio.choose("fogMode", "Exponential");
        assert.equal(studio.asked.fog.fogEndDistance, 20);

        const ground = { mode: "ground", density: 0.3, top: 7, noise: { seed: 5 } };
        await studio.open({ ...WALL, camera, fog: ground });
        await studio.choose("Mode", "linear");
        await studio.choose("Mode", "ground");
        await studio.choose("Engine", "godot");
        await studio.choose("Engine", "");
        await studio.click("Noise", "checkbox");
        await studio.click("Noise", "checkbox");
        assert.deepEqual(studio.asked.fog, ground);

        await studio.click("Camera", "tab");
        await studio.choose("Projection", "orthographic");
        assertNear(studio.asked.camera.height, 20 * Math.tan(Math.PI / 12), 0.01);
        await studio.choose("Projection", "perspective");
        assert.deepEqual(studio.asked.camera, { ...camera, projection: "perspective" });
        await studio.enter("Position Y", "");
        assert.deepEqual(studio.asked.camera.position, [0, 0, 10]);
    });

    flow("one part of a list changes alone, from what was in force", async ({ studio, page }) => {
        await studio.open({ ...WALL, fog: { ...WALL.fog[0], extinction: [3, 2, 1] } });
        await page.getByText("More", { exact: true }).click();
        await studio.enter("Inscattering G value", "0.5");
        assert.deepEqual(studio.asked.fog.inscattering, [3, 0.5, 1]);
        await studio.enter("Extinction value", "2");
        assert.equal(studio.asked.fog.extinction, 2);

        await studio.click("Objects", "tab");
        await studio.click("Object 1", "treeitem");
        await page.getByRole("group", { name: "Material" }).getByText("More").click();
        await studio.enter("Texture repeat X", "4");
        assert.deepEqual(studio.asked.objects[0].material.texture_repeat, [4, 1]);
        await studio.enter("Scale Y", "");
        assert.deepEqual(studio.asked.objects[0].scale, [8, 1, 1]);
    });

    flow("a double click removes one layer", async ({ studio, page }) => {
        await studio.open({ ...WALL, fog: ["mist", "haze", "fog"] });
        const { x, y } = await page.getByRole("button", { name: "Remove Layer 1" }).boundingBox();
        await studio.doubleClick(x + 10, y + 10);
        assert.deepEqual(studio.asked.fog, ["haze", "fog"]);
    });

    flow("no tab's work is lost to another tab", async ({ studio }) => {
        await studio.open(WALL);
        await studio.page.reload();
        await studio.settled();
        const [idle, busy] = [await newTab(studio), await newTab(studio)];
        await busy.enter("Density value", "0.2");
        await leave(busy);
        await leave(idle);
        const next = await newTab(studio);
        await assertWall(next, Math.exp(-2));
        await next.click("Undo");
        await assertWall(next, Math.exp(-1));
        await next.click("Redo");
        await leave(next);

        // The oldest tab is now edited too, so that two drafts are wanted.
        await studio.enter("Density value", "0.05");
        await leave(studio);
        const last = await newTab(studio);
        await assertWall(last, Math.exp(-0.5));
        await last.click("Draft: Wall");
        await assertWall(last, Math.exp(-2));
    });

    flow("a draft that version 0.1.0 saved opens whole", async ({ studio, page }) => {
        const withDensity = (density) => ({ ...WALL, fog: [{ mode: "exp", density }] });
        const versions = [
            { text: JSON.stringify(WALL) },
            { scene: withDensity(0.2) },
            { text: '{"fog": ', scene: withDensity(0.2) },
            { text: JSON.stringify(withDensity(0.05)) },
        ];
        await page.goto("/healthz");
        await page.evaluate((draft) => (localStorage["brume.draft"] = JSON.stringify(draft)), {
            versions,
            at: 2,
        });
        await studio.open();
        assert.equal(await studio.text(), '{"fog": ');
        for (const [button, density] of [["Redo", 0.05], ["Undo"], ["Undo", 0.2], ["Undo", 0.1]]) {
            await studio.click(button);
            await (density && assertWall(studio, Math.exp(-10 * density)));
        }
        await page.reload();
        await studio.settled();
        assert.equal(await studio.text(), versions[0].text);
        assert.equal(await page.getByRole("button", { name: /^Draft/ }).count(), 0);
    });
}
