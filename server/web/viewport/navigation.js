// Applies the viewport's gestures to the scene's camera.
import { isObject, without } from "../lib/json.js";
import { isVector } from "../lib/vector.js";
import { keyword } from "../service/renders.js";
import { placement } from "./orbit.js";

/** @import { Studio } from "../main.js" */
/** @import { View } from "./orbit.js" */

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

export class Navigation {
    #studio;
    /** @type {((view: View) => View)[]} moves that wait to hear where the camera is */
    #waiting = [];
    #moving = false;
    /** @type {{camera: Json, view: View} | undefined} keeps the digits that the scene leaves out */
    #last;

    /** @param {Studio} studio */
    constructor(studio) {
        this.#studio = studio;
    }

    /** @param {(view: View) => View} change */
    move(change) {
        const { scene } = this.#studio.draft;
        if (scene.photo) {
            return;
        }
        this.#moving = true;
        this.#waiting.push(change);
        if (isPlain(scene.camera)) {
            this.#apply(scene.camera);
        } else if (this.#waiting.length === 1) {
            this.#resolve(scene).catch(() => (this.#waiting = [])); // the preview shows the cause
        }
    }

    rest() {
        if (this.#moving) {
            this.#moving = false;
            this.#studio.draft.settle();
        }
    }

    /** @param {Scene} scene */
    async #resolve(scene) {
        const { lane, renders, draft } = this.#studio;
        const {
            camera: { position, target, up, projection, fov, height },
        } = await lane.run(() => renders.report(scene));
        if (draft.scene.camera !== scene.camera || draft.scene.objects !== scene.objects) {
            this.#waiting = [];
            return;
        }
        const given = scene.camera ?? {};
        const lens =
            keyword(projection) === "orthographic"
                ? { projection, height }
                : given.from_model !== undefined && { fov };
        const tilted = (given.pose ?? given.from_model) !== undefined && { up };
        this.#apply({ ...without(given, INDIRECT), position, target, ...tilted, ...lens });
    }

    /** @param {Record<string, Json>} camera a plain one */
    #apply(camera) {
        const last = this.#last;
        const start = last && camera === last.camera ? last.view : this.#viewOf(camera);
        const view = this.#waiting.splice(0).reduce((moved, change) => change(moved), start);
        if (isVector(view.position)) {
            this.#last = { camera: { ...camera, ...placement(view) }, view };
            this.#studio.draft.set(["camera"], this.#last.camera, {
                live: this.#moving,
                subject: "view",
            });
        }
    }

    /**
     * @param {Record<string, Json>} camera
     * @returns {View}
     */
    #viewOf({ position, target, up = [0, 1, 0], fov, projection, height, intrinsics }) {
        const { draft, renders, schema } = this.#studio;
        const rows = renders.size(draft.scene)?.height ?? NaN;
        const fromLens = (Math.atan(rows / 2 / (intrinsics?.fy ?? intrinsics?.fx)) * 360) / Math.PI;
        return {
            position,
            target,
            up,
            fov: fromLens || fov || schema.fields("camera").fov.default,
            height: keyword(projection) === "orthographic" ? height : undefined,
        };
    }
}
