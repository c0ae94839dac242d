// Dropping models, archives, photos and scenes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

import { assertNear, assertWall, gate, MARKUP, WALL } from "./fixtures.mjs";

/** An upright square that faces +Z. */
const square = (side, header = "") =>
    `${header}v 0 0 0\nv ${side} 0 0\nv ${side} ${side} 0\nv 0 ${side} 0\nf 1 2 3 4\n`;

const RED = {
    "sign.obj": square(1, "mtllib sign.mtl\nusemtl red\n"),
    "sign.mtl": "newmtl red\nKd 1 0 0\n",
};

function zipOf(files) {
    const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)`;
    return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
}

async function assertRed(studio) {
    const [red, green] = await studio.pixel();
    assert.ok(red > green + 40, `red is ${red} and green ${green}`);
}

export default function fileFlows(flow) {
    const small = { device: { viewport: { width: 900, height: 560 } } };

    flow(
        "a dropped model gets the same fog whatever its size",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.click("Probe");
            const seen = [];
            for (const side of [0.02, 3000]) {
                await studio.drop({ [`${side}.OBJ`]: square(side) });
                await studio.opened(`${side}.OBJ`);
                await page.locator('#probe[aria-busy="false"] dl').waitFor();
                seen.push(Number(await page.locator("#probe-transmittance").textContent()));
            }
            assert.ok(seen[0] > 0.5 && seen[0] < 0.97, `${seen}`);
            assertNear(seen[0], seen[1], 0.02);
        },
        small,
    );

    flow(
        "a model keeps its files, and shows the upload's progress",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const slow = gate();
            await page.route("**/v1/assets", (route) => slow.opened.then(() => route.continue()));
            await page.locator("#files").setInputFiles(
                Object.entries(RED).map(([name, text]) => ({
                    name,
                    mimeType: "text/plain",
                    buffer: Buffer.from(text),
                })),
            );
            await page.getByRole("progressbar", { name: /Uploading sign\.obj/ }).waitFor();
            slow.open();
            await studio.opened("sign.obj");
            await assertRed(studio);
            assert.ok(await page.locator("#upload").isHidden());
        },
        small,
    );

    flow(
        "a folder can be dropped whole",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const folder = await mkdtemp(path.join(tmpdir(), "brume-test-"));
            try {
                await mkdir(path.join(folder, "modèle"));
                for (const [name, text] of Object.entries({ ...RED, "._sign.obj": "litter" })) {
                    await writeFile(path.join(folder, "modèle", name), text);
                }
                const protocol = await page.context().newCDPSession(page);
                const data = { items: [], files: [folder], dragOperationsMask: 1 };
                for (const type of ["dragEnter", "dragOver", "drop"]) {
                    await protocol.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
                }
                await studio.opened("sign.obj");
            } finally {
                await rm(folder, { recursive: true });
            }
            await assertRed(studio);
        },
        small,
    );

    flow(
        "a ZIP with several models asks which one",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.drop({ "pack.zip": zipOf({ "plain.obj": square(1), ...RED }) });
            await studio.control("Model to show").selectOption("sign.obj");
            await page.getByRole("button", { name: "Open model" }).click();
            await studio.opened("sign.obj");
            await assertRed(studio);
        },
        small,
    );

    flow("a photo with its depth map is fogged by that depth", async ({ studio, page, server }) => {
        await studio.open(WALL);
        const wide = { ...WALL, camera: { position: [0, 1, 4], target: [0, 1, 0] } };
        const channel = (output) =>
            server.render({ ...wide, output: { ...WALL.output, ...output } });
        const photo = await channel({ channel: "clear" });
        await studio.drop({ "b.png": photo });
        assert.match(await page.locator("#news .bad").textContent(), /needs its depth map/);

        const depth = await channel({ channel: "depth", depth_scale: 0.01 });
        await studio.drop({ "a.png": depth, "b.png": photo, "camera.json": '{"photo": "b.png"}' });
        await studio.control("Its values are").selectOption("Centimetres");
        await page.getByRole("button", { name: "Open photo" }).click();
        await studio.opened("b.png");
        const { visibility } = studio.asked.fog[0];
        assert.ok(visibility > 16 && visibility < 48, `${visibility} m for a wall 4 m away`);
        await studio.enter("Color value", "white");
        await assertWall(studio, 0.05 ** (4 / visibility));
        await studio.click("Photo", "tab");
        await studio.enter("Depth scale", "0.02");
        await assertWall(studio, 0.05 ** (8 / visibility));

        const buffer = await channel({ channel: "depth", depth_scale: 0.04 });
        const drawn = page.waitForRequest("**/v1/render");
        await page
            .locator('[data-pointer="/photo/depth"] [type="file"]')
            .setInputFiles({ name: "c.png", mimeType: "image/png", buffer });
        await drawn;
        await studio.settled();
        await assertWall(studio, 0.05 ** (2 / visibility));
    });

    flow("a scene is opened with the files that it names", async ({ studio, page }) => {
        await studio.open(WALL);
        const sign = {
            model: "./parts/sign.obj",
            position: [-1, 0, 5],
            material: { color: "red" },
        };
        const scene = JSON.stringify({ ...WALL, name: "Sign", objects: [sign] });
        await studio.drop({ "scene.json": Buffer.from(scene, "utf16le") });
        assert.match(await page.locator("#news .bad").textContent(), /UTF-16/);
        await studio.drop({ "scene.json": `\uFEFF${scene}`, "sign.obj": square(2) });
        await studio.opened("Sign");
        assert.equal(await studio.problem(), null);
        await assertRed(studio);
    });

    flow(
        "the server's warnings are shown with the picture",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const positions = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
            const gltf = {
                asset: { version: "2.0" },
                extensionsUsed: [`é, ${MARKUP}`],
                scenes: [{ nodes: [0] }],
                nodes: [{ mesh: 0 }],
                meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
                accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
                bufferViews: [{ buffer: 0, byteLength: 36 }],
                buffers: [{ uri: "corners.bin", byteLength: 36 }],
            };
            await studio.drop({ "odd.gltf": JSON.stringify(gltf), "corners.bin": positions });
            await studio.opened("odd.gltf");
            assert.ok((await page.locator("#warnings").textContent()).includes(`é, ${MARKUP}`));
            await studio.click("Undo");
            assert.ok(await page.locator("#warnings").isHidden());
        },
        small,
    );

    flow("a damaged model is refused by name, and the scene stays", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.drop({ "cut.glb": "glTF\x02\0\0\0\x7f\x7f\0\0" });
        assert.match(await page.locator("#news .bad").textContent(), /^cut\.glb: \S+/);
        assert.deepEqual(await studio.scene(), WALL);
    });
}
