// Runs the scene's time, which moves wind and animations.
import { byId, setText } from "../lib/dom.js";
import { roundedTo } from "../lib/numbers.js";
import { flatten } from "../lib/objects.js";

/** @import { Studio } from "../main.js" */
/** @import { Preview } from "./preview.js" */

const SLIDER_SECONDS = 60; // the slider grows by this much when time runs past its end
const LONGEST_STEP = 1; // seconds; a hidden tab or a stalled server does not make time leap

/** @type {(objects: Json, layers?: Json[]) => boolean} */
const moves = (objects, layers = []) =>
    layers.some(({ noise }) => noise?.wind?.some(Boolean)) ||
    flatten(objects).some(({ object }) => object?.animation !== undefined);

export class Player {
    #draft;
    #button = byId("play");
    #playing = false;
    #clock = 0;
    #frame = 0;

    /**
     * @param {Studio} studio
     * @param {Preview} preview
     */
    constructor({ draft, notices, resolver }, preview) {
        this.#draft = draft;
        const slider = byId("time", HTMLInputElement);
        slider.addEventListener("input", () =>
            draft.set(["time"], slider.valueAsNumber, { live: true, subject: "time" }),
        );
        slider.addEventListener("change", () => draft.settle());
        draft.watchFrames(() => {
            const spans = Math.max(Math.ceil(this.#time / SLIDER_SECONDS), 1);
            slider.max = String(spans * SLIDER_SECONDS);
            slider.value = String(this.#time);
            setText(byId("time-value"), `${this.#time.toFixed(1)} s`);
        });
        this.#button.addEventListener("click", () => {
            if (this.#playing || moves(draft.scene.objects, resolver.values.fog)) {
                this.#setPlaying(!this.#playing);
            } else {
                notices.say("Nothing here moves. Add noise to a fog layer, and give it a wind.");
            }
        });
        // Each picture asks for the next, so time runs true at whatever rate the server keeps.
        preview.onShown.push(() => this.#schedule());
        notices.onProblem.push((problem) => problem && this.#playing && this.#setPlaying(false));
    }

    get #time() {
        return Number(this.#draft.scene.time) || 0;
    }

    /** @param {boolean} playing */
    #setPlaying(playing) {
        this.#playing = playing;
        this.#button.ariaPressed = String(playing);
        this.#clock = performance.now();
        this.#schedule();
        this.#draft.settle();
    }

    #schedule() {
        cancelAnimationFrame(this.#frame);
        if (this.#playing) {
            this.#frame = requestAnimationFrame(() => this.#advance());
        }
    }

    #advance() {
        // Rewriting the scene would overturn what the user is typing.
        if (this.#draft.broken || byId("editor").contains(document.activeElement)) {
            this.#setPlaying(false);
            return;
        }
        const before = this.#clock;
        this.#clock = performance.now();
        const time = this.#time + Math.min((this.#clock - before) / 1000, LONGEST_STEP);
        this.#draft.advance(roundedTo(time, 0.001));
    }
}
