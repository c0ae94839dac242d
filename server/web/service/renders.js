// The renders that the page asks for: the user's scene at another size, or in another channel.
import { isObject, withValue, without } from "../lib/json.js";
import { readNpy } from "../lib/npy.js";

/** @import { Connection } from "./connection.js" */

const PICTURE_CHANNELS = ["color", "clear", "normal"];
const PICTURE_FORMATS = ["png", "jpeg", "webp"];
const REPORT_SIDE = 160;

/**
 * @typedef {object} Frame
 * @property {string} channel
 * @property {ArrayBuffer} content an NPY file for a data channel, else a picture
 * @property {Headers} headers
 *
 * @typedef {object} Report
 * @property {{position: Vector, target: Vector, up: Vector, projection: string, fov?: number,
 *     height?: number}} camera
 * @property {{min: Vector, max: Vector} | null} bounds
 */

/** @type {(value: Json) => string} keywords ignore letter case */
export const keyword = (value) => String(value).toLowerCase();

/** @type {(channel: string) => boolean} */
export const isData = (channel) => !PICTURE_CHANNELS.includes(channel);

export class Renders {
    #connection;
    #output;
    /** @type {{key: string, report: Report} | undefined} */
    #lastReport;

    /**
     * @param {Connection} connection
     * @param {Record<string, Schema>} output the schema of each field of `output`
     */
    constructor(connection, output) {
        this.#connection = connection;
        this.#output = output;
    }

    /**
     * The size of the scene's picture. A photo has its own, and a wrong one is left for the server
     * to explain.
     * @param {Scene} scene
     * @returns {Size | undefined}
     */
    size(scene) {
        const [width, height] = ["width", "height"].map((side) => {
            const value = scene.output?.[side] ?? this.#output[side].default;
            return Number.isInteger(value) && value > 0 && value <= this.#output[side].maximum
                ? value
                : 0;
        });
        const known = width && height && !scene.photo && isObject(scene.output ?? {});
        return known ? { width, height } : undefined;
    }

    /**
     * The same view, no larger than `box`.
     * @param {Scene} scene
     * @param {Size} box
     * @returns {Scene}
     */
    within(scene, box) {
        const size = this.size(scene);
        const factor = size ? Math.min(box.width / size.width, box.height / size.height) : 1;
        if (!size || factor >= 1) {
            return scene;
        }
        const [width, height] = [size.width, size.height].map((side) =>
            Math.max(Math.round(side * factor), 1),
        );
        const smaller = { ...scene, output: { ...scene.output, width, height } };
        const { fx, fy = fx, cx, cy } = scene.camera?.intrinsics ?? {};
        if (![fx, fy, cx, cy].every(Number.isFinite)) {
            return smaller;
        }
        const [x, y] = [width / size.width, height / size.height];
        return withValue(smaller, ["camera", "intrinsics"], {
            ...scene.camera.intrinsics,
            fx: fx * x,
            fy: fy * y,
            cx: (cx + 0.5) * x - 0.5,
            cy: (cy + 0.5) * y - 0.5,
        });
    }

    /**
     * The scene in a form that the page can show.
     * @param {Scene} scene
     * @param {string} [channel] in place of the scene's own
     * @returns {Promise<Frame>}
     */
    async frame(scene, channel) {
        const output = scene.output ?? {};
        const shown = channel ?? keyword(output.channel ?? "color");
        const asked = isObject(output)
            ? { ...scene, output: this.#showable(output, shown) }
            : scene;
        const { reply, content } = await this.#connection.request(
            "v1/render",
            // A fit is given only in a report.
            JSON.stringify(
                scene.photo?.fit ? withValue(asked, ["photo", "fit"], undefined) : asked,
            ),
        );
        return { channel: shown, content, headers: reply.headers };
    }

    /**
     * Fails if the server refuses a scene that `frame` shows in another format, as it does when a
     * depth PNG's scale is too fine for what is in view.
     * @param {Scene} scene
     */
    async checkFormat(scene) {
        const { channel = "color", format } = scene.output ?? {};
        if (isData(keyword(channel)) && keyword(format) !== "npy") {
            await this.#connection.request("v1/render", JSON.stringify(scene));
        }
    }

    /**
     * @param {Scene} scene
     * @param {string} channel
     */
    async grid(scene, channel) {
        return readNpy((await this.frame(scene, channel)).content);
    }

    /**
     * The resolved camera and the bounds, which depend on neither fog nor size.
     * @param {Scene} scene
     * @returns {Promise<Report>}
     */
    async report(scene) {
        const small = this.within(without(scene, ["fog"]), {
            width: REPORT_SIDE,
            height: REPORT_SIDE,
        });
        const { width, height } = small.output ?? {};
        const output = { width, height, format: "json", labels: "none" };
        const key = JSON.stringify({ ...small, output });
        if (this.#lastReport?.key !== key) {
            this.#lastReport = { key, report: await this.#connection.json("v1/render", key) };
        }
        return this.#lastReport.report;
    }

    /**
     * @param {Record<string, Json>} output
     * @param {string} channel
     */
    #showable(output, channel) {
        if (isData(channel)) {
            const ofFormats = Object.keys(output).filter((name) => this.#output[name]?.["x-when"]);
            return { ...without(output, ofFormats), format: "npy", channel };
        }
        const showable = PICTURE_FORMATS.includes(keyword(output.format ?? "png"));
        return { ...output, format: showable ? output.format : "png", channel };
    }
}
