// The studio, as a user drives it.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true };

const PATIENCE_MS = 90000; // for a loaded machine, or a build with sanitizers

export const linkTo = (scene) =>
    `#scene=${deflateSync(JSON.stringify(scene)).toString("base64url")}`;

/** Runs in the page. Over BiDi, Playwright tells neither requests' bodies nor downloads. */
function noteTraffic() {
    const [send, address] = [fetch, URL.createObjectURL];
    window.traffic = { renders: [] };
    window.fetch = (path, options) => {
        window.traffic.renders.push(...(path === "v1/render" ? [options.body] : []));
        return send(path, options);
    };
    URL.createObjectURL = (file) => address((window.traffic.file = file));
    HTMLAnchorElement.prototype.click = function () {
        window.traffic.saved = this.download;
    };
}

export class Studio {
    /** The body of every render that the page has asked for. */
    requests = [];
    /** Uncaught errors, refusals under the security policy, and requests to other hosts. */
    faults = [];

    static async create(browser, url, options = DESKTOP) {
        const context = await browser.newContext({ ...options, baseURL: url });
        context.setDefaultTimeout(PATIENCE_MS);
        return new Studio(await context.newPage());
    }

    constructor(page) {
        this.page = page;
    }

    get #inFirefox() {
        return this.page.context().browser().browserType().name() === "firefox";
    }

    /** Starts to fill `requests` and `faults`, which takes time that a measurement cannot spare. */
    async listen(url) {
        const { page } = this;
        if (this.#inFirefox) {
            await page.addInitScript(noteTraffic);
        }
        page.on("pageerror", (error) => this.faults.push(error.stack));
        page.on("console", (message) => {
            if (message.text().includes("Content Security Policy")) {
                this.faults.push(message.text());
            }
        });
        page.on("request", (request) => {
            if (new URL(request.url()).origin !== new URL(url).origin) {
                this.faults.push(request.url());
            } else if (request.url().endsWith("/v1/render") && !this.#inFirefox) {
                this.requests.push(request.postData());
            }
        });
    }

    async open(scene) {
        await this.page.goto(scene ? `/${linkTo(scene)}` : "/");
        await this.page.waitForURL((url) => !url.hash);
        await this.settled();
    }

    /** Waits until the page shows the outcome of the last edit. */
    async settled() {
        await this.page.waitForFunction(
            () =>
                document.querySelector('#frame[aria-busy="false"]') &&
                !document.querySelector('#controls[aria-busy="true"]'),
        );
        const noted = await this.page.evaluate(async () => {
            await new Promise(requestAnimationFrame);
            return window.traffic?.renders.splice(0) ?? [];
        });
        this.requests.push(...noted);
    }

    /** Waits for an outcome that comes only after the page has asked the server something. */
    async until(holds) {
        const end = performance.now() + PATIENCE_MS;
        while (!(await holds())) {
            assert.ok(performance.now() < end, `it never came to pass: ${holds}`);
            await this.settled();
        }
        await this.settled();
    }

    /** The scene in the last request for a picture. */
    get asked() {
        return this.requests
            .map((text) => JSON.parse(text))
            .findLast(({ output }) => !["npy", "json"].includes(output?.format));
    }

    async click(name, role = "button") {
        await this.page.getByRole(role, { name, exact: true }).click();
        await this.settled();
    }

    /** The second click comes once the page has shown the outcome of the first. */
    async doubleClick(x, y) {
        const { page } = this;
        await page.mouse.click(x, y);
        await this.settled();
        if (this.#inFirefox) {
            // Over BiDi, every click of Playwright's arrives as a single one.
            await page.evaluate(
                (place) =>
                    document
                        .elementFromPoint(...place)
                        .dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 })),
                [x, y],
            );
        } else {
            await page.mouse.down({ clickCount: 2 });
            await page.mouse.up({ clickCount: 2 });
        }
        await this.settled();
    }

    control(label, within = this.page) {
        return within
            .getByLabel(label, { exact: true })
            .and(this.page.locator(":is(input, select):visible"));
    }

    async enter(label, text, within) {
        await this.control(label, within).fill(text);
        await this.control(label, within).press("Enter");
        await this.settled();
    }

    async choose(label, value, within) {
        await this.control(label, within).selectOption(value);
        await this.settled();
    }

    /** The editor's text. Opens the editor if need be. */
    async text() {
        if (await this.page.locator("#source").isHidden()) {
            await this.click("JSON");
        }
        return this.page.locator(".CodeMirror").evaluate((node) => node.CodeMirror.getValue());
    }

    async scene() {
        return JSON.parse(await this.text());
    }

    /** Replaces the editor's text, as by pasting. */
    async paste(text) {
        await this.text();
        await this.page.locator(".CodeMirror").click();
        await this.page.keyboard.press("Control+a");
        // Firefox would be sent key by key, and the editor would close each bracket.
        await (this.#inFirefox
            ? this.page.evaluate(
                  (pasted) => document.execCommand("insertText", false, pasted),
                  text,
              )
            : this.page.keyboard.insertText(text));
        await this.page.waitForFunction(
            (wanted) => document.querySelector(".CodeMirror").CodeMirror.getValue() === wanted,
            text,
        );
        await this.settled();
    }

    /** The page's position of a point, given in shares of the picture's sides. */
    async at(x, y) {
        const box = await this.page.locator("#frame").boundingBox();
        return [box.x + x * box.width, box.y + y * box.height];
    }

    /** Drags with the mouse between two such points. */
    async drag(from, to, options) {
        await this.page.mouse.move(...(await this.at(...from)));
        await this.page.mouse.down(options);
        await this.page.mouse.move(...(await this.at(...to)), { steps: 4 });
        await this.page.mouse.up(options);
        await this.settled();
    }

    /** The name and the bytes of the file that a button saves. */
    async download(name) {
        if (this.#inFirefox) {
            await this.click(name);
            await this.page.waitForFunction(() => window.traffic.saved);
            const [saved, bytes] = await this.page.evaluate(async () => {
                const { saved: as, file } = window.traffic;
                window.traffic.saved = "";
                return [as, [...new Uint8Array(await file.arrayBuffer())]];
            });
            return [saved, Buffer.from(bytes)];
        }
        const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
        return [file.suggestedFilename(), await readFile(await file.path())];
    }

    /** The picture's bytes, to tell how much an edit changes it. */
    picture() {
        return this.page.locator("#picture").evaluate((canvas) => {
            const pen = new OffscreenCanvas(96, 54).getContext("2d");
            pen.drawImage(canvas, 0, 0, 96, 54);
            return [...pen.getImageData(0, 0, 96, 54).data].filter((_, at) => at % 4 < 3);
        });
    }

    /** Red, green and blue at a point of a canvas, given likewise. */
    pixel(x = 0.5, y = 0.5, selector = "#picture") {
        return this.page.locator(selector).evaluate(
            (canvas, [across, down]) => {
                const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
                pen.drawImage(canvas, 0, 0);
                const place = [across * canvas.width, down * canvas.height].map(Math.floor);
                return [...pen.getImageData(...place, 1, 1).data.slice(0, 3)];
            },
            [x, y],
        );
    }

    /** Drops files, given by name, on the page. */
    async drop(files) {
        const dataTransfer = await this.page.evaluateHandle(
            (entries) => {
                const transfer = new DataTransfer();
                for (const [name, bytes] of entries) {
                    transfer.items.add(new File([Uint8Array.from(bytes)], name));
                }
                return transfer;
            },
            Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
        );
        await this.page.dispatchEvent("#stage", "dragover", { dataTransfer });
        await this.page.locator("#drop-hint").dispatchEvent("drop", { dataTransfer });
    }

    /** Waits until the scene of that name is open and drawn. */
    async opened(name) {
        await this.page.waitForFunction(
            (wanted) => document.getElementById("scene-name").textContent === wanted,
            name,
        );
        await this.settled();
    }

    /** The text of the problem in view, or null. */
    async problem() {
        const detail = this.page.locator("#problem-detail");
        return (await detail.isVisible()) ? detail.textContent() : null;
    }

    /** The text of the notice that something has failed, once there is one. */
    failure() {
        return this.page.locator("#news .bad").textContent();
    }

    close() {
        return this.page.context().close();
    }
}
