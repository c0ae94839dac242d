// Where the scene's camera really is. One that is framed automatically, or placed by `pose`, `turn`
// or `from_model`, has to be asked for.
import { byId } from "../lib/dom.js";
import { isObject, without } from "../lib/json.js";
import { isVector } from "../lib/vector.js";
import { keyword } from "../service/renders.js";
import { succeed } from "../state/set-aside.js";
import { placement } from "./orbit.js";

/** @import { Studio } from "../main.js" */
/** @import { View } from "./orbit.js" */

/** @typedef {Record<string, Json>} PlainCamera with a position, a target and its lens */

// Other ways of placing a camera, which give way to a position and target.
const INDIRECT = ["pose", "pose_axes", "turn", "from_model"];

/** @param {Json} camera */
function isPlain(camera) {
    return (
        isObject(camera) &&
        isVector(camera.position) &&
        isVector(camera.target) &&
        isVector(camera.up ?? [0, 1, 0]) &&
        INDIRECT.every((key) => !(key in camera)) &&
        (keyword(camera.projection) !== "orthographic" || camera.height > 0)
    );
}

/** @type {(a: Scene, b: Scene) => boolean} whether each pixel sees the same surface in both */
export const sameView = (a, b) =>
    ["camera", "objects", "photo", "output"].every((key) => a[key] === b[key]);

export class CameraInForce {
    /** @type {(() => void)[]} called when `current` has become known */
    onKnown = [];
    #studio;
    /** @type {{scene: Scene, camera?: PlainCamera} | undefined} */
    #last;

    /** @param {Pick<Studio, "draft" | "lane" | "renders" | "schema">} studio */
    constructor(studio) {
        this.#studio = studio;
    }

    /** @returns {PlainCamera | undefined} the draft's; if it is not known yet, it is sent for */
    get current() {
        const { draft, lane } = this.#studio;
        if (isPlain(draft.scene.camera)) {
            return draft.scene.camera;
        }
        if (this.#last && sameView(this.#last.scene, draft.scene)) {
            return this.#last.camera;
        }
        lane.later("camera", async () => {
            const { scene } = draft;
            // The preview shows the cause of a failure.
            await this.of(scene).catch(() => (this.#last = { scene }));
            this.onKnown.forEach((listener) => listener());
        });
        return undefined;
    }

    /**
     * To be called within a job of the lane.
     * @param {Scene} scene
     * @returns {Promise<PlainCamera>}
     */
    async of(scene) {
        if (isPlain(scene.camera)) {
            return scene.camera;
        }
        const { up, projection, ...view } = (await this.#studio.renders.report(scene)).camera;
        const given = scene.camera ?? {};
        const ownLens = given.from_model !== undefined || (scene.photo && !given.intrinsics);
        const camera = succeed(given, {
            ...without(given, INDIRECT),
            ...placement(view),
            ...((given.pose ?? given.from_model ?? scene.photo) !== undefined && { up }),
            ...(keyword(projection) === "orthographic"
                ? { projection }
                : ownLens && { fov: view.fov }),
        });
        this.#last = { scene, camera };
        return camera;
    }

    /**
     * @param {PlainCamera} camera
     * @returns {View}
     */
    view({ position, target, up = [0, 1, 0], fov, projection, height, intrinsics }) {
        const { draft, renders, schema } = this.#studio;
        const size = renders.size(draft.scene) ?? byId("picture", HTMLCanvasElement);
        const { fx, fy = fx, cx, cy } = intrinsics ?? {};
        const lens = [fx, fy, cx, cy].every(Number.isFinite) && {
            fov: (Math.atan(size.height / 2 / fy) * 360) / Math.PI,
            pixelAspect: fy / fx,
            centre: [(cx + 0.5) / size.width, (cy + 0.5) / size.height],
        };
        return {
            position,
            target,
            up,
            fov: fov || schema.fields("camera").fov.default,
            height: keyword(projection) === "orthographic" ? height : undefined,
            ...lens,
        };
    }
}
