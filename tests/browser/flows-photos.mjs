// Photos with their depth maps, LiDAR sweeps and calibration files.
import assert from "node:assert/strict";

import { assertNear, assertWall, probed, WALL } from "./fixtures.mjs";

const { width, height } = WALL.output;

/** A channel of a black wall that fills the picture, `far` metres away. */
const wall = (server, far, output) =>
    server.render({
        ...WALL,
        camera: { position: [0, 1, far], target: [0, 1, 0] },
        output: { width, height, ...output },
    });
const photoOf = (server) => wall(server, 4, { channel: "clear" });
const depthOf = (server, far, scale) => wall(server, far, { channel: "depth", depth_scale: scale });

const pfm = (value) =>
    Buffer.concat([
        Buffer.from(`Pf\n${width} ${height}\n-1\n`),
        Buffer.from(new Float32Array(width * height).fill(value).buffer),
    ]);

/** Confirms the dialog, and waits for the photo of that name. */
async function openPhoto(studio, name) {
    await studio.page.getByRole("button", { name: "Open photo" }).click();
    await studio.opened(name);
}

/** The distance that the probe gives at a place, in metres. */
async function distanceAt(studio, x = 0.5, y = 0.5) {
    await studio.page.mouse.click(...(await studio.at(x, y)));
    return parseFloat((await probed(studio.page)).far);
}

export default function photoFlows(flow) {
    flow("a photo with its depth map is fogged by that depth", async ({ studio, page, server }) => {
        await studio.open(WALL);
        await studio.drop({
            "a.png": await depthOf(server, 4, 0.01),
            "b.png": await photoOf(server),
            "notes.json": '{"photo": "b.png"}',
        });
        await studio.control("Its values are").selectOption("Centimetres");
        await openPhoto(studio, "b.png");
        const { visibility } = studio.asked.fog[0];
        assert.ok(visibility > 16 && visibility < 48, `${visibility} m for a wall 4 m away`);
        await studio.enter("Color value", "white");
        await assertWall(studio, 0.05 ** (4 / visibility));
        await studio.click("Photo", "tab");
        await studio.enter("Depth scale", "0.02");
        await assertWall(studio, 0.05 ** (8 / visibility));

        const drawn = page.waitForRequest("**/v1/render");
        await page.locator('[data-pointer="/photo/depth"] [type="file"]').setInputFiles({
            name: "c.png",
            mimeType: "image/png",
            buffer: await depthOf(server, 4, 0.04),
        });
        await drawn;
        await studio.settled();
        await assertWall(studio, 0.05 ** (2 / visibility));
        assert.equal(await studio.control("Depth").inputValue(), "c.png");
    });

    flow("the plots follow a photo's fog that has halos", async ({ studio, page, server }) => {
        await studio.open(WALL);
        await studio.drop({
            "rgb.png": await photoOf(server),
            "depth.png": await depthOf(server, 4, 0.001),
        });
        await openPhoto(studio, "rgb.png");
        await studio.click("Forward scattering", "checkbox");
        await studio.enter("Visibility value", "5");
        await studio.click("Plots", "tab");
        const chart = page.locator('#plots[aria-busy="false"] svg').first();
        const [, plotted, far] = /([\d.]+) at (\S+) m;/.exec(
            await chart.getAttribute("aria-label"),
        );
        assertNear(Number(plotted), 0.05 ** (far / 5), 0.003);
        await studio.click("Probe");
        assertNear((await probed(page)).transmittance, 0.05 ** (4 / 5), 0.003);
    });

    flow("a preset brings its own scale, and its own controls", async ({ studio, server }) => {
        await studio.open(WALL);
        await studio.drop({
            "rgb.png": await photoOf(server),
            "depth.png": await depthOf(server, 2.184, 1 / 5000),
        });
        await openPhoto(studio, "rgb.png");
        await studio.click("Photo", "tab");
        await studio.choose("Preset", "tum");
        assertNear(await distanceAt(studio), 2.184, 0.001);

        // The lens that is shown is the one in use, which a preset may bring.
        await studio.click("Camera", "tab");
        const output = { format: "json" };
        const { fov } = JSON.parse(await server.render({ ...studio.asked, output })).camera;
        await studio.until(
            async () =>
                Math.abs((await studio.control("Field of view value").inputValue()) - fov) < 0.01,
        );

        await studio.click("Photo", "tab");
        await studio.choose("Preset", "middlebury");
        await studio.enter("Depth scale", "0.01");
        assert.match(await studio.problem(), /baseline/);
        await studio.enter("Baseline", "0.2");
        assert.match(await studio.problem(), /focal length/); // the next thing that it needs
        await studio.choose("Preset", "tum");
        assertNear(await distanceAt(studio), 2.184, 0.001);
    });

    flow(
        "a folder's photos get their own depth maps, and its camera",
        async ({ studio, server }) => {
            await studio.open(WALL);
            const photo = await photoOf(server);
            const camera = (fx) => JSON.stringify({ fx, fy: fx, cx: 159.5, cy: 89.5 });
            await studio.drop({
                "rgb/1.png": photo,
                "rgb/2.png": photo,
                "depth/1.png": await depthOf(server, 3, 0.001),
                "depth/2.png": await depthOf(server, 2, 0.001),
                "camera.json": camera(100),
            });
            const depth = studio.control("Depth map or LiDAR sweep");
            assert.equal(await depth.inputValue(), "depth/1.png");
            await studio.control("Photo").selectOption("rgb/2.png");
            assert.equal(await depth.inputValue(), "depth/2.png");
            await openPhoto(studio, "2.png");
            // 80 pixels from the axis.
            assertNear(await distanceAt(studio, 0.25), 2 * Math.hypot(1, 0.8), 0.02);

            await studio.drop({ "lens.json": camera(200) });
            await studio.until(() => studio.asked.camera.intrinsics.fx !== 100);
            assertNear(await distanceAt(studio, 0.25), 2 * Math.hypot(1, 0.4), 0.02);
        },
    );

    flow("the fog of a foggy photo is matched", async ({ studio, page, server }) => {
        const boxes = ["#123", "#c40", "#fff"].map((color, at) => ({
            shape: "box",
            material: { color, unlit: true },
            instances: [2, 6, 12, 20, 30].map((far, row) => ({
                position: [(at - 1) * 2.5 + row * 0.4, 0, -far],
            })),
        }));
        const floor = {
            shape: "plane",
            position: [0, -0.5, 0],
            scale: 100,
            material: { color: "#232" },
        };
        const street = {
            camera: { position: [0, 3, 6], target: [0, 0, -6] },
            objects: [floor, ...boxes],
        };
        const fog = { mode: "exp", visibility: 45, color: "#ccd" };
        const draw = (output) =>
            server.render({ ...street, fog, output: { width, height, samples: 1, ...output } });
        await studio.open(WALL);
        await studio.drop({
            "rgb.png": await draw({ channel: "clear" }),
            "depth.npy": await draw({ channel: "depth", format: "npy" }),
        });
        await openPhoto(studio, "rgb.png");
        await studio.click("Photo", "tab");
        const [chooser] = await Promise.all([
            page.waitForEvent("filechooser"),
            studio.click("Match a foggy photo of this view"),
        ]);
        await chooser.setFiles({
            name: "foggy.png",
            mimeType: "image/png",
            buffer: await draw({}),
        });
        await page.getByText("The fog is now the one found").waitFor();
        await studio.settled();
        assertNear(studio.asked.fog[0].visibility, 45, 2);
        await studio.click("Undo");
        await studio.click("Measure the fog in this photo");
        assert.ok(await page.locator("#news .notice").isVisible());
        assert.equal(await studio.problem(), null);
    });

    flow("a disparity map is taken as one, with its calibration", async ({ studio, server }) => {
        await studio.open(WALL);
        const calibration = "cam0=[300 0 159.5; 0 300 89.5; 0 0 1]\ndoffs=10\nbaseline=200\n";
        await studio.drop({
            "im0.png": await photoOf(server),
            "disp0.pfm": pfm(20),
            "calib.txt": calibration,
        });
        await openPhoto(studio, "im0.png");
        assertNear(await distanceAt(studio), (300 * 0.2) / (20 + 10), 0.001);
    });

    flow("a LiDAR sweep is placed by KITTI's calibration", async ({ studio, server }) => {
        await studio.open(WALL);
        // A wall 6 m ahead of a sensor whose X points forwards and Z up.
        const points = Array.from({ length: 120 * 40 }, (_, at) => [
            6,
            (at % 120) / 15 - 4,
            Math.floor(at / 120) / 10 - 2,
            0.5,
        ]);
        const lens = "300 0 159.5 0 0 300 89.5 0 0 0 1 0";
        await studio.drop({
            "000007.png": await photoOf(server),
            "000007.bin": Buffer.from(Float32Array.from(points.flat()).buffer),
            "000007.txt": `${[0, 1, 2, 3].map((camera) => `P${camera}: ${lens}\n`).join("")}R0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: 0 -1 0 0 0 0 -1 0 1 0 0 0\n`,
        });
        await openPhoto(studio, "000007.png");
        assertNear(await distanceAt(studio), 6, 0.01);
        await studio.click("Photo", "tab");
        assert.equal(await studio.control("Points").inputValue(), "000007.bin");
        await studio.enter("Projection", "159.5 -300 0 319\n89.5 0 -300 179\n1 0 0 2");
        assertNear(await distanceAt(studio), 8, 0.01);
    });

    flow(
        "a lone photo gets level ground, and a format that is not read is named",
        async ({ studio, page, server }) => {
            await studio.open(WALL);
            await studio.drop({
                "street.gif": "GIF89a".padEnd(64, "\0"),
                "street_depth.pfm": pfm(5),
            });
            await page.getByRole("button", { name: "Open photo" }).click();
            assert.match(await page.locator("#faulty-detail:visible").textContent(), /GIF/);
            await studio.click("Keep my scene");

            const pgm = Buffer.concat([
                Buffer.from(`P5 ${width} ${height} 65535\n`),
                Buffer.alloc(2 * width * height, 10),
            ]);
            await studio.drop({ "room.png": await photoOf(server), "room.pgm": pgm });
            await openPhoto(studio, "room.png");
            assertNear(await distanceAt(studio), 2.57, 0.001);

            await studio.drop({ "street.png": await photoOf(server) });
            await openPhoto(studio, "street.png");
            assert.equal(studio.asked.photo.estimate_depth, true);
            assert.equal(await studio.problem(), null);
        },
    );
}
