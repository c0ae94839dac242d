// Dropping models, archives, photos and scenes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

import { assertNear, assertRed, gate, MARKUP, RED, square, WALL } from "./fixtures.mjs";
import { Server } from "./server.mjs";
import { Studio } from "./studio.mjs";

function zipOf(files) {
    const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)`;
    return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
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
        { ...small, chromium: true },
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

    flow("a scene's models keep their own files", async ({ studio }) => {
        await studio.open(WALL);
        const objects = [{ model: "sign.obj", position: [-0.5, 0.5, 5] }];
        await studio.drop({
            "scene.json": JSON.stringify({ ...WALL, name: "Sign", objects }),
            ...RED,
        });
        await studio.opened("Sign");
        await assertRed(studio);
    });

    flow(
        "a saved scene opens on another server, as a ZIP or as JSON with its files",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.drop(RED);
            await studio.opened("sign.obj");
            await page.getByRole("button", { name: "Save scene" }).click();
            const [name, bundle] = await studio.download("Save");
            assert.equal(name, "sign.zip");
            await page.getByRole("button", { name: "Save scene" }).click();
            await studio.control("With its files, in one ZIP").uncheck();
            const [, json] = await studio.download("Save");

            const server = await new Server("--workers", "1").start();
            const other = await Studio.create(page.context().browser(), server.url, small.device);
            try {
                await other.open(WALL);
                await other.drop({ "sign.json": json });
                assert.match(
                    await other.page.locator("#faulty-detail:visible").textContent(),
                    /open the scene together with its files/,
                );
                await other.click("Keep my scene");
                for (const files of [{ "sign.json": json, ...RED }, { [name]: bundle }]) {
                    await other.drop(files);
                    await other.opened("sign.obj");
                    await assertRed(other);
                    const ids = await server.assetIds();
                    assert.deepEqual(ids, [(await other.scene()).objects[0].model]);
                    await other.click("Undo");
                    await fetch(`${server.url}/v1/assets/${ids[0]}`, { method: "DELETE" });
                }
            } finally {
                await other.close();
                await server.stop();
            }
        },
        small,
    );

    flow(
        "a wrong file is refused by name, and leaves the scene and the store as they were",
        async ({ studio, page, server }) => {
            await studio.open(WALL);
            const stored = await server.assetIds();
            for (const [files, message] of [
                [{ "cut.glb": "glTF\x02\0\0\0\x7f\x7f\0\0" }, /cut\.glb/],
                [{ "nothing.obj": "" }, /^nothing\.obj is empty\.$/],
                [
                    {
                        "package.json":
                            '{"name": "x", "version": "1", "output": "dist", "main": "a"}',
                    },
                    /package\.json is not a scene/,
                ],
                [{ "list.json": "[1, 2" }, /list\.json is not a scene/],
            ]) {
                await studio.drop(files);
                await page.locator("#news .bad", { hasText: message }).waitFor();
                assert.doesNotMatch(await studio.failure(), /sha256|curl/);
            }
            await studio.drop({
                "slip.json": '{"objects": [{"model": "x.obj", "colour": 1}]}',
                "x.obj": square(7),
            });
            await studio.click("Keep my scene");
            await studio.click("Objects", "tab");
            await studio.click("Object 1", "treeitem");
            await page
                .locator('[data-pointer="/objects/0/material/texture"] [type="file"]')
                .setInputFiles({
                    name: "bark.png",
                    mimeType: "image/png",
                    buffer: Buffer.from("bark"),
                });
            assert.match(await page.locator("#faulty-detail:visible").textContent(), /bark\.png/);
            await studio.click("Keep my scene");
            await page.locator("#upload").waitFor({ state: "hidden" });
            await studio.click("Fog", "tab");
            assert.deepEqual(await studio.scene(), WALL);
            assert.deepEqual(await server.assetIds(), stored);

            await studio.drop({ "nothing.obj": "" });
            await studio.failure();
            await studio.enter("Density value", "0.2");
            assert.equal(await page.locator("#news .bad").count(), 0);
        },
    );
}
