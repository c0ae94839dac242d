// A marker on the picture that tells the distance and transmittance of its pixel.
import { byId } from "../lib/dom.js";
import { clamp, metres } from "../lib/numbers.js";
import { ARROWS } from "./gestures.js";

/** @import { Studio } from "../main.js" */

/** @typedef {{scene: Scene, distance: Grid, transmittance: Grid}} Maps */

export class Probe {
    #studio;
    #probe = byId("probe");
    #marker = byId("probe-marker");
    #place = [0.5, 0.5];
    /** @type {Maps | undefined} */
    #maps;

    /** @param {Studio} studio */
    constructor(studio) {
        this.#studio = studio;
        studio.draft.watch(() => this.#update());
        byId("probe-toggle").addEventListener("click", () => {
            this.#setShown(this.#probe.hidden);
            this.#marker.focus();
        });
        this.#marker.addEventListener("keydown", (event) => this.#press(event));
        this.#marker.addEventListener("pointerdown", (event) =>
            this.#marker.setPointerCapture(event.pointerId),
        );
        this.#marker.addEventListener("pointermove", (event) => {
            if (this.#marker.hasPointerCapture(event.pointerId)) {
                const { x, y, width, height } = byId("frame").getBoundingClientRect();
                this.moveTo((event.clientX - x) / width, (event.clientY - y) / height);
            }
        });
    }

    get shown() {
        return !this.#probe.hidden;
    }

    /**
     * @param {number} x in shares of the picture's sides
     * @param {number} y
     */
    moveTo(x, y) {
        this.#place = [x, y].map((share) => clamp(share, 0, 1 - 1e-6));
        this.#setShown(true);
    }

    /** @param {boolean} shown */
    #setShown(shown) {
        this.#probe.hidden = !shown;
        byId("probe-toggle").ariaPressed = String(shown);
        this.#update();
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        const arrow = ARROWS[event.key];
        if (event.key === "Escape") {
            this.#setShown(false);
            byId("probe-toggle").focus();
        } else if (arrow) {
            event.preventDefault();
            const picture = byId("picture", HTMLCanvasElement);
            // A fine step is one of the result's own pixels.
            const { width, height } = (event.shiftKey && this.#maps?.distance) || picture;
            const pixels = event.shiftKey ? 1 : 10;
            this.moveTo(
                this.#place[0] + (arrow[0] * pixels) / width,
                this.#place[1] + (arrow[1] * pixels) / height,
            );
        }
    }

    #update() {
        if (this.#probe.hidden) {
            return;
        }
        const [x, y] = this.#place;
        Object.assign(this.#probe.style, { left: `${x * 100}%`, top: `${y * 100}%` });
        this.#probe.classList.toggle("leftward", x > 0.5);
        this.#probe.classList.toggle("upward", y > 0.5);
        const maps = this.#maps?.scene === this.#studio.draft.scene ? this.#maps : undefined;
        this.#probe.ariaBusy = String(!maps);
        if (maps) {
            this.#read(maps);
        } else {
            // A scene that cannot be drawn leaves the values dimmed, and the preview says why.
            this.#studio.lane.later("probe", () => this.#fetch().catch(() => undefined));
        }
    }

    async #fetch() {
        const {
            draft: { scene },
            renders,
        } = this.#studio;
        // At the scene's full size: a pixel of the smaller preview may see another surface.
        if (this.#maps?.scene !== scene) {
            const distance = await renders.grid(scene, "distance");
            const transmittance = await renders.grid(scene, "transmittance");
            this.#maps = { scene, distance, transmittance };
        }
        this.#update();
    }

    /** @param {Maps} maps */
    #read({ distance, transmittance }) {
        const column = Math.floor(this.#place[0] * distance.width);
        const row = Math.floor(this.#place[1] * distance.height);
        const at = row * distance.width + column;
        const far = distance.values[at];
        byId("probe-pixel").textContent = `${column}, ${row}`;
        byId("probe-distance").textContent = Number.isFinite(far) ? metres(far) : "∞ (sky)";
        byId("probe-transmittance").textContent = transmittance.values[at].toFixed(3);
    }
}
