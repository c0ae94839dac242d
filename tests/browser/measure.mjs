// Times the studio against a running server, and prints one line of JSON.
//     node tests/browser/measure.mjs URL SCENE.json
// slider_ms: from a fog slider's input event to the start of the frame that paints its picture.
// orbit_fps: pictures shown in a second while the mouse drags the view around.
import { readFileSync } from "node:fs";

import { launch } from "../support/chromium.mjs";
import { DESKTOP, Studio } from "./studio.mjs";

const WARM_UP = 8;
const MOVES = 40;
const ORBIT_MS = 4000;

/** Runs in the page. */
async function timeSlider(slider, count) {
    const start = slider.valueAsNumber;
    const times = [];
    for (let move = 0; move < count; move++) {
        // Moves come at any moment of a frame, and each has a value of its own.
        await new Promise((resolve) => setTimeout(resolve, 40 + (move % 17)));
        const shown = new Promise((resolve) => {
            new MutationObserver((_, observer) => {
                observer.disconnect();
                requestAnimationFrame(() => resolve(performance.now()));
            }).observe(document.getElementById("picture"), { attributeFilter: ["data-quality"] });
        });
        slider.value = start + (start > count ? -1 : 1) * (move + 1);
        const moved = performance.now();
        slider.dispatchEvent(new Event("input"));
        times.push((await shown) - moved);
    }
    const { width, height } = document.getElementById("picture");
    slider.dispatchEvent(new Event("change"));
    return { times, size: [width, height] };
}

/** Runs in the page. It makes its own pointer moves, so that driving them costs no time. */
async function countOrbitFrames(surface, duration) {
    const picture = document.getElementById("picture");
    const { x, y, width, height } = surface.getBoundingClientRect();
    let frames = 0;
    new MutationObserver(() => frames++).observe(picture, { attributeFilter: ["data-quality"] });
    const start = performance.now();
    while (performance.now() - start < duration) {
        const clientX = x + width * (0.5 + 0.15 * Math.sin((performance.now() - start) / 600));
        const move = { pointerId: 1, buttons: 1, clientX, clientY: y + height / 2 };
        surface.dispatchEvent(new PointerEvent("pointermove", move));
        await new Promise(requestAnimationFrame);
    }
    return {
        fps: (frames * 1000) / (performance.now() - start),
        size: [picture.width, picture.height],
    };
}

async function measure(studio) {
    const { page } = studio;
    const slider = await page
        .locator('.field.given [type="range"]')
        .first()
        .evaluate(timeSlider, WARM_UP + MOVES);
    const times = slider.times.slice(WARM_UP).sort((a, b) => a - b);
    await studio.settled();

    await page.mouse.move(...(await studio.at(0.5, 0.5)));
    await page.mouse.down();
    await page.locator("#surface").evaluate(countOrbitFrames, ORBIT_MS / 4);
    const orbit = await page.locator("#surface").evaluate(countOrbitFrames, ORBIT_MS);
    const tenths = (value) => Number(value.toFixed(1));
    return {
        slider_ms: { median: tenths(times[MOVES / 2]), p95: tenths(times[MOVES * 0.95 - 1]) },
        slider_size: slider.size,
        orbit_fps: tenths(orbit.fps),
        orbit_size: orbit.size,
        window: Object.values(DESKTOP.viewport),
    };
}

const [url, file] = process.argv.slice(2);
if (!file) {
    console.error("usage: node tests/browser/measure.mjs URL SCENE.json");
    process.exit(2);
}
const browser = await launch({ webgl: false });
try {
    const studio = await Studio.create(browser, url);
    await studio.open(JSON.parse(readFileSync(file, "utf8")));
    if (await studio.problem()) {
        throw new Error(await studio.problem());
    }
    console.log(JSON.stringify(await measure(studio)));
} finally {
    await browser.close();
}
