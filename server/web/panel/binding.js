// Ties one object of the scene to its schema and to the values that the server says are in force.
// An edit touches the fields that it names, and others only if the server would refuse them now.
import { isObject, withValue, without } from "../lib/json.js";
import { keyword } from "../service/renders.js";
import { setAsideFor, succeed } from "../state/set-aside.js";

/** @typedef {Record<string, Json>} Members */
/** @typedef {{live?: boolean, subject?: string}} EditOptions */

/**
 * @typedef {object} Source
 * @property {string} pointer
 * @property {Record<string, Schema>} fields
 * @property {() => Json} read the object as it stands in the scene now
 * @property {(value: Members, options: EditOptions) => void} write
 * @property {() => Json} inForce its values as the server has worked them out
 * @property {(key: string, name: string) => boolean} spells whether a key is a field's alias
 */

/** @type {(conditions: Json, selector: string, value: Json) => boolean} */
const among = (conditions, selector, value) =>
    Boolean(conditions?.[selector]?.map(keyword).includes(keyword(value)));

export class Binding {
    #source;

    /** @param {Source} source */
    constructor(source) {
        this.#source = source;
        this.pointer = source.pointer;
        this.fields = source.fields;
    }

    /** @returns {Members} with the keys as the user spelled them */
    get #written() {
        const written = this.#source.read();
        return isObject(written) ? written : {};
    }

    /** @returns {Members} what the scene says itself, by the schema's names */
    get given() {
        return Object.fromEntries(
            Object.entries(this.#written).map(([key, value]) => [this.#nameOf(key), value]),
        );
    }

    /** @returns {Members} */
    get inForce() {
        const values = this.#source.inForce();
        return isObject(values) ? values : {};
    }

    /**
     * The key that a field has in the scene, or would have.
     * @param {string} name
     */
    key(name) {
        return Object.keys(this.#written).find((key) => this.#nameOf(key) === name) ?? name;
    }

    /**
     * What holds for a field. A given value goes first, as the server's answer lags during a drag.
     * @param {string} name
     */
    value(name) {
        const field = this.fields[name] ?? {};
        const [given, inForce] = [this.#written[this.key(name)], this.inForce[name]];
        if (given === undefined || given === null) {
            return inForce ?? field.default;
        }
        const respelled = field.enum
            ? !field.enum.includes(given)
            : field["x-kind"] === "boolean" && typeof given === "number";
        return respelled && !isObject(given) ? (inForce ?? given) : given;
    }

    /** The names of the fields that have a meaning as things stand. */
    get applicable() {
        const { given } = this;
        return Object.keys(this.fields).filter((name, at, names) => {
            const { "x-when": when = {}, "x-needs": needed } = this.fields[name];
            // Of two fields that need each other, the first is where to begin.
            const begins = this.fields[needed]?.["x-needs"] === name && names.indexOf(needed) > at;
            // Moving `fov` must not do away with `intrinsics`, which has a switch of its own.
            const replaced = names.some(
                (other) =>
                    given[other] &&
                    this.fields[other]["x-kind"] === "optional" &&
                    this.fields[other]["x-excludes"]?.includes(name),
            );
            // An engine's feature that is not translated can only be off.
            const fixed = this.fields[name].anyOf?.every(
                (/** @type {Schema} */ form) => "const" in form,
            );
            return (
                !fixed &&
                !replaced &&
                (!needed || begins || (given[needed] ?? undefined) !== undefined) &&
                Object.keys(when).every((other) => among(when, other, this.#chosen(other)))
            );
        });
    }

    /**
     * Whether other fields apply or not by this one's value.
     * @param {string} name
     */
    selects(name) {
        return Object.values(this.fields).some((field) => field["x-when"]?.[name]);
    }

    /**
     * @param {Members} changes undefined removes a field
     * @param {EditOptions} [options]
     */
    set(changes, options = {}) {
        this.#source.write(succeed(this.#written, this.#edited(changes)), options);
    }

    /**
     * Sets a field that decides what else applies: a keyword, a switch or an optional object. What
     * this removes or replaces is set aside, and comes back when the choice is taken back.
     * @param {string} name
     * @param {Json} value
     * @param {{seeds?: Members, changes?: Members}} [more] seeds: what fields start at if they
     *     come to apply; changes: further ones to make
     */
    choose(name, value, { seeds = {}, changes = {} } = {}) {
        const [written, before, applied] = [this.#written, this.given, this.applicable];
        const { "enum": choices, "x-kind": kind } = this.fields[name];
        /** @type {(chosen: Json) => string} */
        const choice = (chosen) => `${name}=${choices ? keyword(chosen) : Boolean(chosen)}`;
        const earlier = setAsideFor(written, choice(value));
        const fresh = Object.entries(seeds).filter(
            ([other]) =>
                !earlier &&
                !applied.includes(other) &&
                !(other in before) &&
                among(this.fields[other]?.["x-when"], name, value),
        );
        const restored = Object.entries(earlier ?? {});
        const next = this.#edited(
            Object.fromEntries([[name, value], ...fresh, ...Object.entries(changes), ...restored]),
        );
        const lost = Object.entries(before).filter(
            ([other, had]) =>
                next[this.key(other)] !== had && (other !== name || kind === "optional"),
        );
        const aside = { [choice(this.value(name))]: Object.fromEntries(lost) };
        this.#source.write(succeed(written, next, aside), {});
    }

    /**
     * An object that is the value of a field, or an entry of its list.
     * @param {Path} path the field's name, and then perhaps an index
     * @param {Record<string, Schema>} fields
     * @param {Partial<Source>} [source]
     */
    child([name, at], fields, source) {
        const own = String(name);
        /** @type {(value: Json) => Json} */
        const within = (value) => (at === undefined ? value : value?.[at]);
        return new Binding({
            pointer: `${this.pointer}/${this.key(own)}${at === undefined ? "" : `/${at}`}`,
            fields,
            read: () => within(this.given[own]),
            write: (value, options) =>
                this.set(
                    { [own]: withValue(this.given[own], at === undefined ? [] : [at], value) },
                    options,
                ),
            inForce: () => within(this.inForce[own]),
            spells: this.#source.spells,
            ...source,
        });
    }

    /** @param {string} key */
    #nameOf(key) {
        return key in this.fields
            ? key
            : (Object.keys(this.fields).find((name) => this.#source.spells(key, name)) ?? key);
    }

    /** @param {string} selector whose value may be drawn at random */
    #chosen(selector) {
        const value = this.value(selector);
        return isObject(value) ? this.inForce[selector] : value;
    }

    /** @param {Members} changes */
    #edited(changes) {
        let next = this.#written;
        for (const [name, value] of Object.entries(changes)) {
            const refused = Object.keys(this.fields).filter((other) =>
                this.#rulesOut(name, value, other),
            );
            const kept = without(
                next,
                refused.map((other) => this.key(other)),
            );
            next = withValue(kept, [this.key(name)], value);
        }
        return next;
    }

    /**
     * Whether the server refuses the field `other` once `name` has that value.
     * @param {string} name
     * @param {Json} value
     * @param {string} other
     * @returns {boolean}
     */
    #rulesOut(name, value, other) {
        const { "x-when": when, "x-idle": idle, "x-needs": needed } = this.fields[other];
        if (value === undefined) {
            return (
                needed === name ||
                (Boolean(needed) && this.fields[needed]["x-needs"] === name && other !== name)
            );
        }
        /** @type {(one: string) => boolean} the schema lists a pair on one side only */
        const clashes = (one) =>
            value !== null &&
            value !== false &&
            Boolean(
                this.fields[one]?.["x-excludes"]?.includes(name) ||
                this.fields[name]?.["x-excludes"]?.includes(one),
            );
        const misfits =
            Boolean(when?.[name]) && !among(when, name, value) && !among(idle, name, value);
        return misfits || clashes(other) || (Boolean(needed) && clashes(needed));
    }
}
