// The server's JSON Schema of a scene, from which every control is built.
import { resolve } from "../lib/references.js";

export class SceneSchema {
    /** @param {Schema} root */
    constructor(root) {
        this.root = root;
    }

    /**
     * The fields of the object that a schema stands for, whatever shorthands it also allows.
     * @param {Schema} schema
     * @returns {Record<string, Schema>}
     */
    members(schema) {
        return resolve(this.root, schema.anyOf?.[0] ?? schema).properties ?? {};
    }

    /** @param {string} name of a field of the scene itself */
    fields(name) {
        return this.members(this.root.properties[name]);
    }

    /**
     * The kinds of fog layer, by their `engine`. Brume's own has the empty name.
     * @returns {Map<string, Schema>}
     */
    get layerKinds() {
        /** @type {Schema[]} */
        const forms = this.root.$defs.fog_entry.anyOf;
        return new Map(
            forms
                .map((form) => resolve(this.root, form))
                .filter((form) => form.properties)
                .map((form) => [form.properties.engine?.enum[0] ?? "", form]),
        );
    }
}
