// Keeps the viewport's picture up to date with the draft.
import { byId } from "../lib/dom.js";
import { withValue } from "../lib/json.js";
import { Tabs } from "../lib/tabs.js";
import { asProblem, Problem } from "../service/problem.js";
import { isData } from "../service/renders.js";
import { preference, setPreference } from "../state/preferences.js";
import { AdaptiveResolution } from "./resolution.js";
import { Screen } from "./screen.js";

/** @import { Studio } from "../main.js" */

const WIPE = "Before / after";
const RESIZE_MS = 150;

/** @type {Record<string, string | undefined>} the channel of each view; by default the scene's */
const VIEWS = {
    Picture: undefined,
    [WIPE]: "color",
    Depth: "depth",
    Transmittance: "transmittance",
};

/**
 * @typedef {object} Shown
 * @property {Headers} headers
 * @property {number} milliseconds from asking to showing
 * @property {boolean} reduced
 */

/**
 * @param {Scene} a
 * @param {Scene} b
 * @param {string[]} ignored
 */
function sameApartFrom(a, b, ignored) {
    return Object.keys({ ...a, ...b }).every((key) => ignored.includes(key) || a[key] === b[key]);
}

export class Preview {
    /** @type {((shown: Shown) => void)[]} called after each new picture */
    onShown = [];
    #studio;
    #screen = new Screen();
    #resolution = new AdaptiveResolution();
    #views = new Tabs(byId("views"), (view) => {
        setPreference("view", view);
        this.#refresh();
    });
    #wanted = 0;
    /** @type {Size} the stage, in device pixels */
    #room = { width: 0, height: 0 };
    /** @type {{scene: Scene, form: string}} what was last drawn, and in which view and size */
    #drawn = { scene: {}, form: "" };
    /** @type {Promise<void>} */
    #showing = Promise.resolve();

    /** @param {Studio} studio */
    constructor(studio) {
        this.#studio = studio;
        this.#views.show(Object.keys(VIEWS), preference("view", ""));
        this.#measure();
        studio.draft.watch(() => this.#refresh());
        let timer = 0;
        new ResizeObserver(() => {
            clearTimeout(timer);
            timer = setTimeout(() => {
                this.#measure();
                this.#refresh();
            }, RESIZE_MS);
        }).observe(byId("stage"));
    }

    /** The scene at the size of the viewport's full picture. */
    get fitted() {
        return this.#studio.renders.within(this.#studio.draft.scene, this.#room);
    }

    /** The data channel that the view shows in place of the scene's own, if it does. */
    get channel() {
        const channel = VIEWS[this.#views.selected];
        return channel && isData(channel) ? channel : undefined;
    }

    #measure() {
        const { width, height } = byId("stage").getBoundingClientRect();
        this.#room = { width: width * devicePixelRatio, height: height * devicePixelRatio };
    }

    #refresh() {
        const turn = ++this.#wanted;
        byId("frame").ariaBusy = "true";
        this.#studio.lane.now("picture", async () => {
            const problem = await this.#update().catch(asProblem);
            this.#showing
                .then(() => problem, asProblem)
                .then(async (found) => {
                    // The preview has a size and format of its own, which may pass where the scene's do not.
                    const { resolver, notices } = this.#studio;
                    await resolver.pending;
                    if (turn === this.#wanted) {
                        notices.showProblem(found || resolver.problem);
                        byId("frame").ariaBusy = "false";
                    }
                });
        });
    }

    async #update() {
        const { draft, connection, renders } = this.#studio;
        if (!draft.broken) {
            await this.#draw();
            return draft.live ? undefined : renders.checkFormat(this.fitted);
        }
        // The server says best what is wrong with the text. The last readable scene stays in view.
        const text = draft.text;
        await this.#draw().catch(() => undefined);
        await connection.request("v1/resolve", text);
        throw new Problem({ detail: "A scene is one JSON object, with each key once." });
    }

    async #draw() {
        const {
            draft: { scene, live },
            renders,
        } = this.#studio;
        const before = this.#drawn;
        const fogOnly = sameApartFrom(scene, before.scene, ["fog", "time"]);
        const share = this.#resolution.share({ live, fogOnly });
        const asked = share < 1 ? this.#reduced(share) : this.fitted;
        const reduced = share < 1 && renders.size(scene) !== undefined;
        const view = this.#views.selected;
        const form = JSON.stringify([view, reduced, renders.size(asked)]);
        if (scene === before.scene && form === before.form) {
            return;
        }

        const start = performance.now();
        const frame = await renders.frame(asked, VIEWS[view]);
        const wipe = view === WIPE;
        const clearHolds = form === before.form && sameApartFrom(scene, before.scene, ["fog"]);
        const clear = wipe && !clearHolds ? await renders.frame(asked, "clear") : undefined;
        this.#drawn = { scene, form };
        this.#resolution.record(share, performance.now() - start);
        this.#showing = this.#screen.show(frame, { reduced, wipe, clear }).then((shown) => {
            const milliseconds = performance.now() - start;
            for (const listener of shown ? this.onShown : []) {
                listener({ headers: frame.headers, milliseconds, reduced });
            }
        });
    }

    /** @param {number} share */
    #reduced(share) {
        const { renders, schema } = this.#studio;
        const full = this.fitted;
        const size = renders.size(full);
        if (!size) {
            return full;
        }
        const box = { width: size.width * share, height: size.height * share };
        const small = withValue(renders.within(full, box), ["output", "samples"], 1);
        // Noise and light shafts are marched on a grid of their own, which costs more than the pixels.
        const { default: usual, minimum } = schema.fields("quality").fog_columns;
        const columns = Math.round((full.quality?.fog_columns ?? usual) * share ** 1.5);
        return withValue(small, ["quality", "fog_columns"], Math.max(columns, minimum));
    }
}
