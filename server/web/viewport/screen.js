// Puts frames on the screen: the picture, the clear one that the wipe uncovers, and the legend.
import { byId, element } from "../lib/dom.js";
import { readNpy } from "../lib/npy.js";
import { isData } from "../service/renders.js";
import { paint, paintLabels, paletteStrip } from "./palette.js";

/** @import { Frame } from "../service/renders.js" */

/** @type {Record<string, string>} */
const LEGENDS = {
    depth: "Depth along the view axis; black is sky",
    distance: "Distance along the ray; black is sky",
    transmittance: "Transmittance; 0 is hidden by fog",
};

/**
 * @param {Frame} frame
 * @returns {Promise<{bitmap: ImageBitmap, labels?: string[]}>}
 */
async function decode({ channel, content }) {
    if (!isData(channel)) {
        return { bitmap: await createImageBitmap(new Blob([content])) };
    }
    if (!LEGENDS[channel]) {
        return { bitmap: await createImageBitmap(paintLabels(readNpy(content))) };
    }
    const { image, labels } = paint(readNpy(content), channel);
    return { bitmap: await createImageBitmap(image), labels };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} bitmap which is used up
 */
function present(canvas, bitmap) {
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
        [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    }
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
}

export class Screen {
    #picture = byId("picture", HTMLCanvasElement);
    #clear = byId("clear", HTMLCanvasElement);
    #frame = byId("frame");
    #offered = 0;
    #shown = 0;
    #clearShown = 0;

    constructor() {
        const strip = byId("legend-strip", HTMLCanvasElement);
        strip.getContext("2d")?.putImageData(paletteStrip(), 0, 0);
        const wipe = byId("wipe-position", HTMLInputElement);
        wipe.addEventListener("input", () => {
            this.#frame.style.setProperty("--wipe", `${wipe.value}%`);
        });
    }

    /**
     * Decoding overlaps the next request, so a slow one can finish late; it is then dropped.
     * @param {Frame} frame
     * @param {{reduced: boolean, wipe: boolean, clear?: Frame}} options
     *     clear: absent when the last one still holds
     * @returns {Promise<boolean>} whether the frame was shown
     */
    async show(frame, { reduced, wipe, clear }) {
        const turn = ++this.#offered;
        const [{ bitmap, labels }, before] = await Promise.all([
            decode(frame),
            clear && decode(clear),
        ]);
        if (before && turn > this.#clearShown) {
            this.#clearShown = turn;
            present(this.#clear, before.bitmap);
        }
        if (turn < this.#shown) {
            bitmap.close();
            return false;
        }
        this.#shown = turn;
        if (!reduced) {
            this.#frame.style.setProperty("--aspect", String(bitmap.width / bitmap.height));
        }
        present(this.#picture, bitmap);
        this.#picture.dataset.quality = reduced ? "reduced" : "full";
        byId("wipe").hidden = !wipe;
        byId("legend").hidden = !labels;
        if (labels) {
            byId("legend-title").textContent = LEGENDS[frame.channel];
            byId("legend-labels").replaceChildren(
                ...labels.map((text) => element("span", {}, text)),
            );
        }
        return true;
    }
}
