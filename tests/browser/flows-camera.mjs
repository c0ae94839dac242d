// Orbit, pan and zoom, and the flow of frames while they last.
import assert from "node:assert/strict";

import { assertNear, assertWall, distance, example, gate, WALL } from "./fixtures.mjs";
import { PHONE } from "./studio.mjs";

export default function cameraFlows(flow) {
    flow(
        "dragging orbits with reduced frames, then shows the full one",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await page.mouse.move(...(await studio.at(0.5, 0.5)));
            await page.mouse.down();
            await page.mouse.move(...(await studio.at(0.7, 0.5)), { steps: 5 });
            await page.locator('#picture[data-quality="reduced"]').waitFor();
            assert.ok(studio.asked.output.width <= 160);
            await page.mouse.up();
            await studio.settled();

            const { output, camera } = studio.asked;
            assert.deepEqual([output.width, output.samples], [320, undefined]);
            assert.equal(await page.locator("#picture").getAttribute("data-quality"), "full");
            assert.ok(camera.position[0] < -1);
            assertNear(distance(camera.position, WALL.camera.target), 10, 0.01);
            await studio.click("Undo");
            assert.deepEqual(studio.asked.camera, WALL.camera);
        },
    );

    flow("the right button pans, and the wheel zooms", async ({ studio, page }) => {
        await studio.open(WALL);
        await studio.drag([0.5, 0.25], [0.5, 0.75], { button: "right" });
        const { position, target } = studio.asked.camera;
        const halfSeen = 10 * Math.tan(Math.PI / 8);
        assertNear(target[1], 1 + halfSeen, 0.03);
        assertNear(position[1], 1 + halfSeen, 0.03);

        await studio.click("Undo");
        await page.mouse.move(...(await studio.at(0.5, 0.5)));
        const full = page.waitForRequest((request) => request.postData()?.includes('"width":320'));
        await page.mouse.wheel(0, -500);
        await full;
        await studio.settled();
        assert.ok(studio.asked.camera.position[2] < 8);
        await assertWall(studio, Math.exp(-0.1 * studio.asked.camera.position[2]));
    });

    flow("the keyboard orbits, pans and zooms", async ({ studio, page }) => {
        await studio.open(WALL);
        const after = async (key) => {
            await page.getByRole("application", { name: "Camera" }).press(key);
            await studio.settled();
            return studio.asked.camera;
        };
        assert.ok((await after("+")).position[2] < 10);
        assert.ok((await after("Shift+ArrowLeft")).target[0] > 0);
        const { position, target } = await after("ArrowDown");
        assert.ok(position[1] > 1 && target[1] === 1);
    });

    flow(
        "one finger orbits, and two pinch",
        async ({ studio, page }) => {
            await studio.open(WALL);
            const protocol = await page.context().newCDPSession(page);
            const swipe = async (from, to) => {
                for (const [type, places] of [
                    ["touchStart", from],
                    ["touchMove", to],
                    ["touchEnd", []],
                ]) {
                    const points = await Promise.all(places.map((x) => studio.at(x, 0.5)));
                    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
                    await protocol.send("Input.dispatchTouchEvent", { type, touchPoints });
                }
                await studio.settled();
                return studio.asked.camera;
            };
            const { position, target } = await swipe([0.4, 0.6], [0.3, 0.7]);
            assertNear(distance(position, target), 5, 0.05);
            assert.ok((await swipe([0.5], [0.3])).position[0] > 1);
        },
        { device: PHONE },
    );

    flow(
        "a scene with no camera, or a pose, orbits from where it stands",
        async ({ studio, server }) => {
            const pose = [
                [1, 0, 0, 0],
                [0, -1, 0, 1],
                [0, 0, -1, 10],
            ];
            for (const camera of [undefined, { pose }, { turn: 40, projection: "orthographic" }]) {
                const scene = { ...WALL, camera };
                const output = { ...WALL.output, format: "json" };
                const before = JSON.parse(await server.render({ ...scene, output })).camera;
                await studio.open(scene);
                await studio.drag([0.5, 0.5], [0.52, 0.5]);
                await studio.until(() => studio.asked.camera?.position);
                const moved = distance(studio.asked.camera.position, before.position);
                assert.ok(moved > 0 && moved < 0.1 * distance(before.position, before.target));
                assert.equal(await studio.problem(), null);
            }
        },
    );

    flow("a smaller preview keeps the view that intrinsics give", async ({ studio }) => {
        const intrinsics = { fx: 2000, cx: 999.5, cy: 899.5 };
        const output = { width: 4000, height: 1800 };
        await studio.open({ ...WALL, output, camera: { ...WALL.camera, intrinsics } });
        assert.ok(studio.asked.output.width < 1440);
        // The wall's right edge is 4 m off the axis and 10 m away: at 1000 + 800 pixels.
        assert.ok((await studio.pixel(1790 / 4000))[1] < 230);
        assert.equal((await studio.pixel(1810 / 4000))[1], 255);
    });

    flow("the camera stays above a floor and above hills", async ({ studio, page, server }) => {
        const floor = { shape: "plane", position: [0, 0.5, 0], scale: 60 };
        const hills = { terrain: { seed: 2 }, position: [0, -3, 0], scale: [60, 5, 60] };
        for (const ground of [floor, hills]) {
            const camera = { position: [0, 6, 10], target: [0, -2, 0] };
            await studio.open({ ...WALL, camera, objects: [ground] });
            await studio.drag([0.5, 0.95], [0.5, 0.05]);
            await page.locator("#undo:enabled").waitFor();
            await studio.until(() => studio.asked.camera.position[1] !== 6);
            const { position } = studio.asked.camera;
            const below = await server.render({
                objects: [ground],
                camera: { position, target: position.with(1, -99), up: [0, 0, -1] },
                output: { width: 1, height: 1, channel: "depth", format: "npy" },
            });
            const height = below.readFloatLE(below.length - 4);
            assert.ok(height > 0 && height < 3, `${height} m above the ground`);
        }
    });

    flow("framing leaves the floor out, and stops short of the fog", async ({ studio, page }) => {
        const objects = [...WALL.objects, { shape: "plane", position: [0, -2, 0], scale: 2000 }];
        await studio.open({ ...WALL, objects, fog: { mode: "exp", density: 0.01 } });
        await studio.click("Camera", "tab");
        await studio.click("Frame the whole scene");
        // The wall is 6 m high and 1 m thick, the view 45° high, and a tenth is margin.
        const { position, target } = studio.asked.camera;
        assertNear(distance(position, target), 1.1 * (0.5 + 3 / Math.tan(Math.PI / 8)), 0.05);

        // Here the road underfoot is clear from any distance, and the houses are not.
        await studio.open({ ...example("night-street.json"), output: { width: 160, height: 90 } });
        await studio.click("Frame the whole scene");
        assert.match(await page.locator("#news").textContent(), /the fog hides the scene/i);
        const reds = (await studio.picture()).filter((_, at) => at % 3 === 0);
        assert.ok(Math.max(...reds) > 100, "no lamp or window shows");
    });

    flow("edits made while the server is slow become one request", async ({ studio, page }) => {
        await studio.open(WALL);
        const slow = gate();
        await page.route("**/v1/render", (route) => slow.opened.then(() => route.continue()));
        const before = studio.requests.length;
        for (let press = 0; press < 20; press++) {
            await studio.control("Density").press("ArrowRight");
        }
        assert.equal(studio.requests.length, before + 1);
        slow.open();
        await studio.settled();
        assert.equal(studio.requests.length, before + 2);
        await assertWall(
            studio,
            Math.exp(-10 * (await studio.control("Density value").inputValue())),
        );
    });

    flow("a picture that is decoded late never replaces a newer one", async ({ studio, page }) => {
        await studio.open(WALL);
        await page.evaluate(() => {
            const decode = createImageBitmap;
            window.createImageBitmap = async (file) => {
                window.createImageBitmap = decode;
                const bitmap = await decode(file);
                await new Promise((resolve) => (window.finishDecoding = resolve));
                return bitmap;
            };
        });
        await studio.control("Density value").fill("0.3");
        await page.keyboard.press("Enter");
        await page.waitForFunction(() => Boolean(window.finishDecoding));
        await studio.enter("Density value", "0.02");
        await page.evaluate(() => window.finishDecoding());
        await studio.settled();
        await assertWall(studio, Math.exp(-0.2));
    });
}
