// Choosing whose parameters a fog layer takes: Brume's own, or an engine's.
import { isObject, without } from "../lib/json.js";
import { layerPath, layersOf } from "../state/selection.js";
import { setAsideFor, succeed } from "../state/set-aside.js";
import { engineSeeds, usualVisibility } from "./fog-seeds.js";

/** @import { Survey } from "../viewport/survey.js" */
/** @import { Binding, Members } from "./binding.js" */
/** @import { Extras, Form } from "./form.js" */

const USUAL_COLOR = "#dfe4ea";

/**
 * @param {Form} form
 * @param {Binding} layer
 * @param {string} engine
 * @returns {Extras}
 */
export function engineExtras(form, layer, engine) {
    /** @type {(name: string, value: Json, view: Survey) => void} */
    const choose = (name, value, view) => {
        const seeds = engineSeeds(view, engine);
        // In Godot's depth mode, the density is the greatest opacity.
        const density = value === "FOG_MODE_DEPTH" ? 1 : seeds.fog_density;
        layer.choose(name, value, {
            seeds,
            changes: name === "fog_mode" ? { fog_density: density } : {},
        });
    };
    const selectors = Object.keys(layer.fields).filter((name) => layer.selects(name));
    return {
        fields: Object.fromEntries(
            selectors.map((name) => [
                name,
                {
                    set: (/** @type {Json} */ value) =>
                        form.fitted((view) => choose(name, value, view)),
                },
            ]),
        ),
    };
}

/**
 * The space in which the layers other than one mix their colours, and so that one must too.
 * @param {Form} form
 * @param {number} at
 */
function commonSpace({ studio: { resolver } }, at) {
    return resolver.values.fog?.find(
        (/** @type {Json} */ _, /** @type {number} */ other) => other !== at,
    )?.space;
}

/**
 * @param {Form} form
 * @param {number} at
 * @param {Survey} view
 */
export function newLayer(form, at, view) {
    const own = layersOf(form.studio.draft.scene).find((layer) => isObject(layer) && !layer.engine);
    const space = commonSpace(form, at);
    return {
        mode: "exp",
        visibility: usualVisibility(view),
        color: own?.color ?? USUAL_COLOR,
        ...(space === "srgb" && { space }),
    };
}

/**
 * The layer under another engine, with each value that means the same there.
 * @param {Form} form
 * @param {{layer: Binding, at: number, engine: string}} change
 * @param {Survey} view
 * @returns {Members}
 */
function underEngine(form, { layer, at, engine }, view) {
    const fields = form.studio.schema.layerKinds.get(engine)?.properties ?? {};
    const { given } = layer;
    const kept = Object.entries(without(given, ["engine"])).filter(
        ([name]) =>
            name === "name" ||
            JSON.stringify(fields[name]) === JSON.stringify(layer.fields[name] ?? null),
    );
    const next = Object.fromEntries(kept);
    if (!engine) {
        return { ...newLayer(form, at, view), ...next };
    }
    /** @type {(some: Record<string, Schema>) => string} */
    const colorOf = (some) =>
        Object.keys(some).find((name) => some[name]["x-kind"] === "color") ?? "";
    const color = layer.value(colorOf(layer.fields));
    const seeds = Object.entries(engineSeeds(view, engine)).filter(([name]) =>
        Object.entries(fields[name]?.["x-when"] ?? {}).every(([selector, values]) =>
            values.includes(selector in next ? layer.value(selector) : fields[selector].default),
        ),
    );
    // Only a hexadecimal colour means the same to every engine.
    seeds.push([colorOf(fields), /^#\w+$/.test(color) ? color : USUAL_COLOR]);
    const space = commonSpace(form, at);
    return { engine, ...Object.fromEntries(seeds), ...next, ...(space && { space }) };
}

/**
 * @param {Form} form
 * @param {Binding} layer
 * @param {number} at
 */
export function engineRow(form, layer, at) {
    const { draft, schema } = form.studio;
    const kinds = schema.layerKinds;
    const engine = layer.fields.engine?.enum[0] ?? "";
    /** @type {(chosen: string, view: Survey) => void} an earlier engine gets back what it had */
    const changeEngine = (chosen, view) => {
        const old = layersOf(draft.scene)[at];
        const earlier = setAsideFor(old, `engine=${chosen}`);
        const fresh = underEngine(form, { layer, at, engine: chosen }, view);
        const carried = Object.entries(fresh).filter(
            ([name]) => name === "space" || layer.given[name] === fresh[name],
        );
        const next = earlier ? { ...earlier, ...Object.fromEntries(carried) } : fresh;
        draft.set(
            layerPath(draft.scene, at),
            succeed(old, next, { [`engine=${engine}`]: layer.given }),
        );
    };
    return form.row({
        pointer: `${layer.pointer}/engine`,
        schema: {
            title: "Engine",
            description: "Whose parameters the layer takes: Brume's own, or an engine's.",
            enum: [...kinds.keys()],
            default: "",
        },
        names: Object.fromEntries(
            [...kinds].map(([name, { title }]) => [name, name ? title : "Brume"]),
        ),
        value: engine,
        given: engine !== "",
        resettable: false,
        set: (chosen) => form.fitted((view) => changeEngine(chosen, view)),
    });
}
