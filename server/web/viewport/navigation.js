// Applies the viewport's gestures to the scene's camera.
import { isVector } from "../lib/vector.js";
import { viewingDistance } from "./survey.js";
import { succeed } from "../state/set-aside.js";
import { sameView } from "./camera.js";
import { placement } from "./orbit.js";

/** @import { Studio } from "../main.js" */
/** @import { PlainCamera } from "./camera.js" */
/** @import { View } from "./orbit.js" */

export class Navigation {
    #studio;
    /** @type {((view: View) => View)[]} moves that wait to hear where the camera and the ground are */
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
        const { draft, camera: cameras, ground } = this.#studio;
        const { scene } = draft;
        if (scene.photo) {
            return;
        }
        const underWay = this.#moving && this.#last?.camera === scene.camera;
        this.#moving = true;
        if (this.#waiting.push(change) > 1) {
            return;
        }
        const camera = cameras.current;
        if (
            camera &&
            (underWay || ground.unknown(scene, viewingDistance({ camera })).length === 0)
        ) {
            this.#apply(camera);
        } else {
            this.#prepare(scene).catch(() => (this.#waiting = [])); // the preview shows the cause
        }
    }

    rest() {
        if (this.#moving) {
            this.#moving = false;
            this.#studio.draft.settle();
        }
    }

    /** @param {Scene} scene */
    async #prepare(scene) {
        const { lane, draft, camera: cameras, ground } = this.#studio;
        const camera = await lane.run(async () => {
            const found = await cameras.of(scene);
            await ground.learn(ground.unknown(scene, viewingDistance({ camera: found })));
            return found;
        });
        if (sameView(draft.scene, scene)) {
            this.#apply(camera);
        }
        this.#waiting = [];
    }

    /** @param {PlainCamera} camera */
    #apply(camera) {
        const { draft, camera: cameras, ground } = this.#studio;
        const last = this.#last;
        const view = this.#waiting
            .splice(0)
            .reduce(
                (from, change) => ground.keepAbove(draft.scene, from, change(from)),
                last && camera === last.camera ? last.view : cameras.view(camera),
            );
        if (isVector(view.position)) {
            this.#last = { camera: succeed(camera, { ...camera, ...placement(view) }), view };
            draft.set(["camera"], this.#last.camera, { live: this.#moving, subject: "view" });
        }
    }
}
