// JSON Schemas as tables of fields.
import { element, prose } from "../lib/dom.js";
import { pointerKeys } from "../lib/json.js";

/** @import { Child } from "../lib/dom.js" */

const NO_LIMIT = 1e9; // larger limits only keep arithmetic finite, and tell a reader nothing

/** @type {Record<string, string | undefined>} by `x-kind`, where that says more than the type */
const KINDS = {
    color: "colour",
    file: "file",
    vec2: "[x, y]",
    vec3: "[x, y, z]",
    scale: "number or [x, y, z]",
    matrix: "4 × 4 matrix",
    numbers: "list of numbers",
};

/** @type {(value: Json) => HTMLElement} */
const literal = (value) => element("code", {}, JSON.stringify(value));

/** @type {(items: Child[][], between: string) => Child[]} */
const joined = (items, between) => items.flatMap((item, at) => (at ? [between, ...item] : item));

/** @type {(name: string) => string} */
export const schemaAnchor = (name) => `schema-${name}`;

/**
 * What a value may be, in a few words.
 * @param {Schema} schema
 * @returns {Child[]}
 */
export function typeOf(schema) {
    const { $ref, enum: choices, items, type } = schema;
    /** @type {Schema[] | undefined} */
    const forms = schema.anyOf ?? schema.oneOf;
    if ($ref) {
        const [owner, ...inside] = pointerKeys($ref).slice(2);
        return [element("a", { href: `#${schemaAnchor(owner)}` }, inside.at(-1) ?? owner)];
    }
    if (choices || "const" in schema) {
        return joined(
            (choices ?? [schema.const]).map((/** @type {Json} */ one) => [literal(one)]),
            " ",
        );
    }
    if (KINDS[schema["x-kind"]]) {
        return [KINDS[schema["x-kind"]]];
    }
    if (forms) {
        return joined(forms.map(typeOf), " or ");
    }
    return type === "array" && items
        ? ["list of ", ...typeOf(items)]
        : [[type ?? schema.contentMediaType ?? "any"].flat().join(" or ")];
}

/**
 * Default, range and conditions.
 * @param {Schema} schema
 * @returns {Child[][]}
 */
function facts(schema) {
    const {
        "x-unit": unit,
        "x-unset": unset,
        "x-when": when = {},
        "x-excludes": excludes,
    } = schema;
    const bounds = [
        ["at least", schema.minimum],
        ["above", schema.exclusiveMinimum],
        ["at most", schema.maximum],
    ].filter(([, bound]) => Math.abs(bound) < NO_LIMIT);
    return [
        unit && [`in ${unit}`],
        "default" in schema
            ? ["default ", literal(schema.default)]
            : unset && ["if left out: ", ...prose(unset)],
        ...bounds.map((bound) => [bound.join(" ")]),
        ...Object.entries(when).map(([name, values]) =>
            prose(`when \`${name}\` is ${values.join(", ")}`),
        ),
        schema["x-needs"] && prose(`with \`${schema["x-needs"]}\``),
        excludes && prose(`not with \`${excludes.join("`, `")}\``),
    ].filter(Boolean);
}

/**
 * One row of a list of fields, parameters or headers.
 * @param {string} name
 * @param {Schema} schema
 * @param {string} [remark]
 * @returns {HTMLElement}
 */
export function fieldEntry(name, schema, remark) {
    return element(
        "div",
        {},
        element("dt", {}, element("code", {}, name), remark && element("small", {}, remark)),
        element(
            "dd",
            {},
            element("p", { class: "type" }, ...typeOf(schema)),
            element("p", {}, ...prose(schema.description ?? "")),
            element("p", { class: "facts" }, ...joined(facts(schema), " · ")),
            fieldList(schema.items ?? schema),
        ),
    );
}

/** @param {Schema} schema */
export function fieldList({ properties, required = [] }) {
    return (
        properties &&
        element(
            "dl",
            { class: "fields" },
            ...Object.entries(properties).map(([name, field]) =>
                fieldEntry(name, field, required.includes(name) ? "required" : ""),
            ),
        )
    );
}

/**
 * @param {string} name
 * @param {Schema} schema
 */
export function schemaSection(name, schema) {
    return element(
        "section",
        { id: schemaAnchor(name) },
        element("h3", {}, element("code", {}, name), element("span", {}, schema.title ?? "")),
        element("p", {}, ...prose(schema.description ?? "")),
        fieldList(schema) || element("p", { class: "type" }, ...typeOf(schema)),
    );
}
