// The photo's fields.
import { openFiles } from "../drop/open.js";
import { displacedBy } from "../drop/photo.js";
import { pickFiles } from "../drop/receive.js";
import { part } from "../lib/parts.js";
import { action } from "./rows.js";

/** @import { Binding } from "./binding.js" */
/** @import { Form } from "./form.js" */

/**
 * A preset brings its own scale and kind of depth, so those that were given make way for it.
 * @param {Form} form
 * @param {Binding} photo
 * @param {string} preset
 */
async function choosePreset({ studio }, photo, preset) {
    const dropped = (await displacedBy(studio, { preset })).map((name) => [name, undefined]);
    photo.choose("preset", preset, { changes: Object.fromEntries(dropped) });
}

/** @param {Form} form */
export function photoSection(form) {
    const { studio } = form;
    const photo = form.bind(["photo"], studio.schema.fields("photo"));
    return [
        ...form.parts(photo, {
            fields: {
                depth_kind: {
                    set: (kind) =>
                        photo.choose("depth_kind", kind, { seeds: { nearest: 1, farthest: 50 } }),
                },
                preset: {
                    set: (preset) => form.during(choosePreset(form, photo, preset ?? "none")),
                },
            },
        }),
        part("calibrate", action, {
            title: "Read a calibration file",
            icon: "open",
            act: () => pickFiles((files) => openFiles(studio, files)),
        }),
    ];
}
