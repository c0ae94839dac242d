// The Objects tab, and selecting and moving things in the picture.
import assert from "node:assert/strict";

import { assertNear, assertRed, assertWall, distance, RED, WALL } from "./fixtures.mjs";

const unlit = (color) => ({ color, unlit: true });

/** Seen from straight above, 16 m by 9: a place in the picture is a place on the floor. */
const PLAN = {
    output: { width: 320, height: 180 },
    camera: {
        position: [0, 20, 0],
        target: [0, 0, 0],
        up: [0, 0, -1],
        projection: "orthographic",
        height: 9,
    },
    lights: [{ type: "point", position: [-4, 3, -2] }],
    objects: [
        { name: "floor", shape: "plane", scale: 100, material: unlit("#000") },
        {
            name: "cart",
            position: [4, 0, 0],
            rotation: [0, 90, 0],
            scale: 2,
            children: [{ name: "load", shape: "box", material: unlit("#f00") }],
        },
    ],
    fog: [{ mode: "volume", position: [-4, 1, 2], scale: 3, density: 0.1 }],
};
const onPlan = (x, z) => [0.5 + x / 16, 0.5 + z / 9];

const assertAt = (point, expected) =>
    expected.forEach((value, axis) => assertNear(point[axis], value, 0.06));

async function select(studio, place, name) {
    await studio.page.mouse.click(...(await studio.at(...place)));
    await studio.page.getByRole("treeitem", { name, selected: true }).waitFor();
    await studio.page.locator("#outline").waitFor();
}

export default function objectFlows(flow) {
    flow(
        "objects are added, placed, coloured, duplicated and deleted",
        async ({ studio, page }) => {
            await studio.open(WALL);
            await studio.click("Objects", "tab");
            await studio.click("Add object");
            await studio.click("sphere");
            assert.ok(
                (await studio.picture()).some(
                    (red, at, all) => at % 3 === 0 && red > all[at + 1] + 8,
                ),
            );
            for (const [label, text] of Object.entries({
                "Position X": "0",
                "Position Y": "1",
                "Position Z": "5",
                "Scale Z": "2",
                "Color value": "black",
            })) {
                await studio.enter(label, text);
            }
            await studio.click("Unlit", "checkbox");
            await assertWall(studio, Math.exp(-0.4));

            await studio.click("Duplicate object");
            assert.deepEqual(await page.getByRole("treeitem").locator("b").allTextContents(), [
                "Object 1",
                "sphere",
                "sphere 2",
            ]);
            await page.getByRole("treeitem", { name: "sphere 2" }).press("ArrowUp");
            await studio.click("Delete object");
            assert.deepEqual(
                studio.asked.objects.map(({ name }) => name),
                [undefined, "sphere 2"],
            );

            for (const kind of ["terrain", "group", "torus"]) {
                await studio.click("Add object");
                await studio.click(kind);
                assert.equal(await studio.problem(), null, kind);
            }
            assert.equal(studio.asked.objects.at(-1).children[0].shape, "torus");
        },
    );

    flow(
        "in a new scene, objects are set on the ground and clear of each other",
        async ({ studio, page }) => {
            await page.setViewportSize({ width: 900, height: 560 });
            await studio.open(WALL);
            await studio.click("New scene");
            for (const kind of ["box", "cone", "box"]) {
                await studio.click("Add object");
                await studio.click(kind);
            }
            const added = studio.asked.objects.slice(1);
            added.forEach(({ position, scale }, at) => {
                assertNear(position[1], scale / 2, 0.03);
                assert.ok(distance(position, added.at(at - 1).position) > scale);
            });
        },
    );

    flow("what is scattered on a terrain follows its name", async ({ studio }) => {
        const firs = { shape: "cone", scatter: { on: "hills", size: [5, 5] } };
        await studio.open({ ...WALL, objects: [{ name: "hills", terrain: {}, scale: 9 }, firs] });
        await studio.click("Objects", "tab");
        await studio.click("hills", "treeitem");
        await studio.enter("Name", "downs");
        assert.equal(studio.asked.objects[1].scatter.on, "downs");
        await studio.click("Delete object");
        assert.deepEqual(studio.asked.objects, [{ shape: "cone", scatter: { size: [5, 5] } }]);
    });

    flow("a model is added to the scene with its files", async ({ studio, page }) => {
        await studio.open({ ...WALL, fog: [] });
        await studio.click("Objects", "tab");
        await studio.click("Add object");
        const [chooser] = await Promise.all([
            page.waitForEvent("filechooser"),
            studio.click("model from a file…"),
        ]);
        await chooser.setFiles(
            Object.entries(RED).map(([name, text]) => ({
                name,
                mimeType: "text/plain",
                buffer: Buffer.from(text),
            })),
        );
        await page.getByRole("treeitem", { name: "sign.obj" }).waitFor();
        assert.equal(await studio.control("Model").inputValue(), "sign.obj.zip");
        await studio.enter("Position Z", "1");
        await assertRed(studio);
    });

    flow(
        "a click selects a group and then its child, and a drag moves it",
        async ({ studio, page }) => {
            await studio.open(PLAN);
            await select(studio, onPlan(3.2, -0.8), "cart");
            await studio.drag(onPlan(3.2, -0.8), onPlan(1.2, -1.8));
            assertAt(studio.asked.objects[1].position, [2, 0, -1]);

            await select(studio, onPlan(1.2, -1.8), "load");
            await studio.drag(onPlan(1.2, -1.8), onPlan(-0.8, -0.8));
            // 2 m to the left and 1 m down, in a group that is turned a quarter and twice the size.
            assertAt(studio.asked.objects[1].children[0].position, [-0.5, 0, -1]);
            await assertRed(studio);
            await studio.click("Undo");
            assert.deepEqual(studio.asked.objects[1].children, PLAN.objects[1].children);

            const { x, y, width, height } = await page.evaluate(() =>
                document.querySelector(".axis-x circle").getBoundingClientRect().toJSON(),
            );
            await page.mouse.move(x + width / 2, y + height / 2);
            await page.mouse.down();
            await page.mouse.move(x + 80, y + 80, { steps: 3 });
            await page.mouse.up();
            await studio.settled();
            const { position } = studio.asked.objects[1].children[0];
            assert.ok(position[0] === 0 && position[2] > 0.2, `${position}`);
            assert.deepEqual(studio.asked.camera, PLAN.camera);
        },
    );

    flow(
        "lamps and fog volumes are moved too, but a drag on the floor turns the camera",
        async ({ studio, page }) => {
            await studio.open(PLAN);
            await studio.drag(onPlan(-4, -2), onPlan(-1, -3));
            assertAt(studio.asked.lights[0].position, [-1, 3, -3]);
            await page.locator(".panel.selected", { hasText: "Light 1" }).waitFor();

            await page.mouse.click(...(await studio.at(...onPlan(-5, 1))));
            await page.locator(".panel.selected", { hasText: "Layer 1" }).waitFor();
            await studio.drag(onPlan(-5, 1), onPlan(-3, 2));
            assertAt(studio.asked.fog[0].position, [-2, 1, 3]);

            await select(studio, onPlan(6, 3), "floor");
            await studio.drag(onPlan(6, 3), onPlan(7, 3));
            await studio.until(() => studio.asked.camera.position[0] !== 0);
            assert.deepEqual(studio.asked.objects, PLAN.objects);
        },
    );

    flow("a material shows a default only where it holds", async ({ studio }) => {
        await studio.open({ ...WALL, objects: [{ name: "ball", shape: "sphere" }] });
        await studio.click("Objects", "tab");
        await studio.click("ball", "treeitem");
        const shown = await studio.control("Roughness value").inputValue();
        const before = await studio.picture();
        await studio.enter("Transmission value", "1");
        assert.equal(await studio.control("Roughness value").inputValue(), "");
        await studio.enter("Transmission value", "");
        assert.notEqual(shown, "");
        await studio.paste(
            JSON.stringify({
                ...WALL,
                objects: [{ shape: "sphere", material: { roughness: Number(shown) } }],
            }),
        );
        assert.deepEqual(await studio.picture(), before);
    });

    flow("in perspective, what is dragged stays under the pointer", async ({ studio }) => {
        const objects = [
            { name: "ball", shape: "sphere", scale: 3, material: unlit("#f00") },
            { shape: "plane", position: [0, -1.5, 0], scale: 9 },
        ];
        await studio.open({ output: WALL.output, objects }); // the camera frames it by itself
        const reds = (await studio.picture()).flatMap((green, at) =>
            at % 3 === 1 && green === 0 ? [(at - 1) / 3] : [],
        );
        const middle = (values) => values.reduce((sum, value) => sum + value) / values.length;
        // Within the ball, and clear of the handles at its middle.
        const onBall = [
            middle(reds.map((at) => at % 96)) / 96 - 0.04,
            middle(reds) / 96 / 54 - 0.04,
        ];
        await select(studio, onBall, "ball");
        await studio.drag(onBall, [0.3, 0.6]);
        assert.deepEqual(await studio.pixel(0.3, 0.6), [255, 0, 0]);
        assert.equal(studio.asked.objects[0].position[1], 0);
    });
}
