// Scenes whose right answers follow from a formula, and checks against those answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";

import { ROOT } from "../support/chromium.mjs";

/** A black wall 10 m from the camera, across the middle of the picture, in white fog. */
export const WALL = {
    name: "Wall",
    output: { width: 320, height: 180 },
    camera: { position: [0, 1, 10], target: [0, 1, 0] },
    background: "#ffffff",
    objects: [
        {
            shape: "box",
            position: [0, 1, -0.5],
            scale: [8, 6, 1],
            material: { color: "#000", unlit: true },
        },
    ],
    fog: [{ mode: "exp", density: 0.1 }],
};

export const MARKUP = '<img src=x onerror="document.title=1">&amp;';

export function assertNear(actual, expected, tolerance) {
    assert.ok(
        Math.abs(actual - expected) <= tolerance,
        `${actual} is not within ${tolerance} of ${expected}`,
    );
}

/** Checks that the wall shows through white fog of this transmittance. */
export async function assertWall(studio, transmittance) {
    assert.equal(await studio.problem(), null);
    const light = 1 - transmittance;
    const encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
    assertNear((await studio.pixel())[1], 255 * encoded, 1.5);
}

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** A promise, and the function that fulfils it. */
export function gate() {
    let open;
    const opened = new Promise((resolve) => (open = resolve));
    return { opened, open };
}

export const example = (name) =>
    JSON.parse(readFileSync(path.join(ROOT, "docs/examples", name), "utf8"));

/** An upright square that faces +Z, as OBJ. */
export const square = (side, header = "") =>
    `${header}v 0 0 0\nv ${side} 0 0\nv ${side} ${side} 0\nv 0 ${side} 0\nf 1 2 3 4\n`;

export const RED = {
    "sign.obj": square(1, "mtllib sign.mtl\nusemtl red\n"),
    "sign.mtl": "newmtl red\nKd 1 0 0\n",
};

export async function assertRed(studio) {
    const [red, green] = await studio.pixel();
    assert.ok(red > green + 40, `red is ${red} and green ${green}`);
}

/** What the probe reads, once it has. */
export async function probed(page) {
    await page.locator('#probe[aria-busy="false"] dl').waitFor();
    const [pixel, far, transmittance] = await page.locator("#probe dd").allTextContents();
    return { pixel, far, transmittance: Number(transmittance) };
}
