// A marker on the picture that tells the distance and transmittance of its pixel.
import { byId } from "../lib/dom.js";
import { clamp, metres } from "../lib/numbers.js";
import { ARROWS } from "./gestures.js";

/** @import { Studio } from "../main.js" */
/** @import { Preview } from "./preview.js" */

/** @typedef {{scene: Scene, distance: Grid, transmittance: Grid}} Maps */

export class Probe {
    #studio;
    #preview;
    #probe = byId("probe");
    #marker = byId("probe-marker");
    #place = [0.5, 0.5];
    /** @type {Maps | undefined} */
    #maps;

    /**
     * @param {Studio} studio
     * @param {Preview} preview
     */
    constructor(studio, preview) {
        this.#studio = studio;
        this.#preview = preview;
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
            const { width, height } = byId("picture", HTMLCanvasElement);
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
        const fitted = this.#preview.fitted;
        if (this.#maps?.scene !== scene) {
            const distance = await renders.grid(fitted, "distance");
            const transmittance = await renders.grid(fitted, "transmittance");
            this.#maps = { scene, distance, transmittance };
        }
        this.#update();
    }

    /** @param {Maps} maps */
    #read({ scene, distance, transmittance }) {
        /** @param {Size} size */
        const pixel = ({ width, height }) => [
            Math.floor(this.#place[0] * width),
            Math.floor(this.#place[1] * height),
        ];
        const [column, row] = pixel(distance);
        const at = row * distance.width + column;
        const far = distance.values[at];
        const size = this.#studio.renders.size(scene) ?? distance;
        byId("probe-pixel").textContent = pixel(size).join(", ");
        byId("probe-distance").textContent = Number.isFinite(far) ? metres(far) : "∞ (sky)";
        byId("probe-transmittance").textContent = transmittance.values[at].toFixed(3);
    }
}
