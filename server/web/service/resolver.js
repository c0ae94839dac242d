// Learns from the server which values are in force in the draft, and whether it would be refused.
import { without } from "../lib/json.js";
import { listOf } from "../lib/objects.js";
import { Problem } from "./problem.js";

/** @import { Draft } from "../state/draft.js" */
/** @import { Connection } from "./connection.js" */

export class Resolver {
    /** @type {Record<string, Json>} shaped as a scene, with `fog` and `lights` always as lists */
    values = {};
    /** @type {Problem | undefined} */
    problem;
    /** @type {Promise<void> | undefined} there while `values` lags behind the draft */
    pending;
    /** @type {(() => void)[]} */
    onResolved = [];
    #connection;
    #draft;
    #asked = "";
    /** @type {Set<string>} pairs of a key and the field that it spells */
    #aliases = new Set();

    /**
     * @param {Connection} connection
     * @param {Draft} draft
     */
    constructor(connection, draft) {
        this.#connection = connection;
        this.#draft = draft;
        draft.watch(() => {
            if (!this.pending && this.#isBehind) {
                this.pending = this.#catchUp();
            }
        });
    }

    /**
     * Whether a key, such as `m_FogDensity`, is another spelling of a field.
     * @param {string} key
     * @param {string} name
     */
    spells(key, name) {
        return this.#aliases.has(`${key}\n${name}`);
    }

    /**
     * The answer for any scene's text.
     * @param {string} text
     * @returns {Promise<{values: Json, aliases: Record<string, string>, problem?: Problem}>}
     */
    async ask(text) {
        const { problem, ...rest } = await this.#connection.json("v1/resolve", text);
        return { ...rest, problem: problem && new Problem(problem) };
    }

    /** Objects may be many and large, and all that follows from them is a lone model's light. */
    get #question() {
        const { scene } = this.#draft;
        const [first, ...rest] = listOf(scene.objects);
        const lone = !scene.lights && first?.model && rest.length === 0;
        return JSON.stringify({
            ...without(scene, ["objects", "time"]),
            objects: lone ? [{ ...first, model: "model" }] : undefined,
        });
    }

    /** A drag changes only values that are given, so it need not be followed. */
    get #isBehind() {
        return !this.#draft.live && this.#question !== this.#asked;
    }

    async #catchUp() {
        while (this.#isBehind) {
            this.#asked = this.#question;
            // If even this is refused, so is the picture, and that says why.
            const answer = await this.ask(this.#asked).catch(() => undefined);
            this.values = answer?.values ?? {};
            this.problem = answer?.problem;
            for (const pair of Object.entries(answer?.aliases ?? {})) {
                this.#aliases.add(pair.join("\n"));
            }
        }
        this.pending = undefined;
        this.onResolved.forEach((listener) => listener());
    }
}
