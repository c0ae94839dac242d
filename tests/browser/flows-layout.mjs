// The first visit, the gallery, the themes, a phone, and use without a mouse.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";

import { ROOT } from "../support/chromium.mjs";
import { assertWall, example, MARKUP, WALL } from "./fixtures.mjs";
import { PHONE } from "./studio.mjs";

const EXAMPLES = path.join(ROOT, "docs/examples");

export default function layoutFlows(flow) {
    flow(
        "a first visit shows the valley, and the gallery opens each example",
        async ({ studio, page }) => {
            await page.setViewportSize({ width: 900, height: 480 });
            await studio.open();
            assert.deepEqual(studio.asked.fog, example("valley.json").fog);
            assert.notDeepEqual(await studio.pixel(0.5, 0.05), await studio.pixel(0.5, 0.95));

            const names = readdirSync(EXAMPLES).filter((name) => name.endsWith(".json"));
            assert.equal(await page.locator(".card:not(.blank)").count(), names.length);
            // The thumbnails are part of the page: nothing is drawn for them.
            await page
                .locator(".card img")
                .evaluateAll((all) => Promise.all(all.map((one) => one.decode())));
            assert.equal(
                await page.locator(".card img").count(),
                names.length,
                "run docs/examples/thumbnails.sh",
            );
            assert.ok(studio.requests.every((text) => JSON.parse(text).name === "Misty valley"));
            for (const { name } of names.map(example)) {
                await studio.click(name);
                await studio.opened(name);
                assert.equal(await studio.problem(), null, name);
            }
        },
    );

    flow("the theme follows the system until the user picks one", async ({ studio, page }) => {
        const brightness = () =>
            page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
        await page.emulateMedia({ colorScheme: "dark" });
        await studio.open(WALL);
        assert.ok((await brightness()) < 50);
        await studio.click("Switch theme");
        await page.reload();
        await studio.settled();
        assert.ok((await brightness()) > 200);
    });

    flow(
        "on a phone nothing overflows, and the picture stays in view",
        async ({ studio, page }) => {
            await studio.open({ ...WALL, name: "A long name ".repeat(20) });
            for (const tab of ["Plots", "Objects", "Camera", "Light", "Output", "Fog"]) {
                await studio.click(tab, "tab");
                assert.equal(
                    await page.evaluate(() => document.documentElement.scrollWidth),
                    PHONE.viewport.width,
                );
            }
            await studio.enter("Max opacity value", "0.25");
            await assertWall(studio, 0.75);
            await page.getByRole("button", { name: "Add layer" }).scrollIntoViewIfNeeded();
            const { y, width } = await page.locator("#frame").boundingBox();
            assert.ok(y >= 0 && width > 360);
        },
        { device: PHONE },
    );

    flow(
        "on a phone Undo, the picture and small numbers stay in sight, upright or on its side",
        async ({ studio, page }) => {
            const inView = (selector) =>
                page.locator(selector).evaluate((node) => {
                    const { x, y, width, height, bottom } = node.getBoundingClientRect();
                    const top = document.elementFromPoint(x + width / 2, y + height / 2);
                    return y >= 0 && bottom <= innerHeight + 1 && node.contains(top);
                });
            await studio.open({ ...WALL, fog: [{ mode: "exp", density: 0.00012345 }, "mist"] });
            const box = studio.control("Density value").first();
            assert.equal(Number(await box.inputValue()), 0.00012345);
            assert.ok(await box.evaluate((node) => node.scrollWidth <= node.clientWidth));

            await studio.enter(
                "Color value",
                "a colour of no known name",
                page.getByRole("group", { name: "Layer 1" }),
            );
            const heights = ["#problem", "#frame"].map(
                async (one) => (await page.locator(one).boundingBox()).height,
            );
            assert.ok((await heights[0]) < 0.2 * (await heights[1]));
            for (const size of [
                PHONE.viewport,
                { width: 740, height: 360 },
                { width: 915, height: 412 },
            ]) {
                await page.setViewportSize(size);
                await page.getByRole("button", { name: "Add layer" }).scrollIntoViewIfNeeded();
                for (const selector of ["#undo", "#frame", "#controls > .action"]) {
                    assert.ok(await inView(selector), `${selector} at ${size.width}`);
                }
                assert.ok((await page.locator("#frame").boundingBox()).height > 190);
            }
        },
        { device: PHONE },
    );

    flow(
        "every control has a name and can be reached by Tab",
        async ({ studio, page }) => {
            await studio.open({ ...WALL, fog: { mode: "volume", noise: {}, sun: {} } });
            await studio.text();
            const protocol = await page.context().newCDPSession(page);
            for (const tab of ["Objects", "Camera", "Light", "Output", "Fog"]) {
                await studio.click(tab, "tab");
                if (tab === "Objects") {
                    await studio.click("Object 1", "treeitem");
                }
                await page
                    .locator("details")
                    .evaluateAll((all) => all.forEach((fold) => (fold.open = true)));
                await studio.settled();
                const { nodes } = await protocol.send("Accessibility.getFullAXTree");
                const controls = nodes.filter(
                    ({ ignored, role }) =>
                        !ignored && /button|slider|box$|tab$|link|ColorWell/.test(role.value),
                );
                assert.ok(controls.length > 25);
                assert.deepEqual(
                    controls.filter(({ name }) => !name.value),
                    [],
                );
            }

            await page.evaluate(() => {
                addEventListener("focusin", ({ target }) => (target.dataset.reached = ""));
                document.activeElement.blur();
                document.getElementById("undo").focus();
            });
            while (!(await page.evaluate(() => document.activeElement.matches(".action")))) {
                await page.keyboard.press("Tab");
            }
            const missed = page.locator(
                ':is(button, input, select, summary, a):not([data-reached], :disabled, [aria-selected="false"]):visible',
            );
            assert.deepEqual(
                await missed.evaluateAll((all) => all.map((one) => one.outerHTML)),
                [],
            );
            await page.getByRole("tab", { name: "Fog", exact: true }).press("ArrowRight");
            assert.ok(await page.getByRole("tree").isVisible());
        },
        { chromium: true },
    );

    flow("names with HTML in them stay text", async ({ studio, page }) => {
        await studio.open({ ...WALL, name: MARKUP, fog: { name: MARKUP, color: MARKUP } });
        await studio.click("Show in JSON");
        assert.equal(await page.title(), `${MARKUP} · Brume`);
        for (const place of [
            "#scene-name",
            ".panel .note",
            "#problem-detail",
            "#editor .fault-note",
            "#controls .fault-note:visible",
        ]) {
            assert.match(await page.locator(place).first().textContent(), /<img src=x/, place);
        }
        await studio.drop({ [`${MARKUP}.glb`]: "not a model" });
        assert.ok((await page.locator("#news .bad").textContent()).includes(MARKUP));
        assert.equal(await page.locator('img[src="x"]').count(), 0);
    });
}
