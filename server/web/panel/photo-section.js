// The photo's fields.
import { deliver } from "../drop/delivery.js";
import { openFiles } from "../drop/open.js";
import { displacedBy } from "../drop/photo.js";
import { pickFiles } from "../drop/receive.js";
import { metres } from "../lib/numbers.js";
import { part } from "../lib/parts.js";
import { action } from "./rows.js";

/** @import { Studio } from "../main.js" */
/** @import { Binding, Members } from "./binding.js" */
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

/**
 * Gives the scene the fog that the server finds in a photo.
 * @param {Studio} studio
 * @param {Members} changes to the photo, which ask for the fit
 */
async function takeFittedFog({ draft, lane, connection, notices }, changes) {
    const { photo, camera } = draft.scene;
    const asked = { photo: { ...photo, ...changes }, camera, output: { format: "json" } };
    const { fitted_fog: fog, warnings } = await lane.run(() =>
        connection.json("v1/render", JSON.stringify(asked)),
    );
    draft.set(["fog"], [fog]);
    notices.say(
        [
            `The fog is now the one found, with a visibility of ${metres(fog.visibility)}.`,
            ...warnings,
        ].join("\n"),
    );
}

/** @param {Studio} studio */
function matchFoggyPhoto(studio) {
    pickFiles(([[path, file]]) =>
        deliver(studio, async (upload) => {
            const fit = { clear: studio.draft.scene.photo.color };
            await takeFittedFog(studio, { color: await upload(file, path), fit });
        }),
    );
}

/** @param {Form} form */
export function photoSection(form) {
    const { studio } = form;
    const photo = form.bind(["photo"], studio.schema.fields("photo"));
    return [
        ...form.parts(photo, {
            omit: photo.given.fit ? [] : ["fit"], // the buttons below stand for it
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
        part("match", action, {
            title: "Match a foggy photo of this view",
            icon: "open",
            act: () => matchFoggyPhoto(studio),
        }),
        part("measure", action, {
            title: "Measure the fog in this photo",
            icon: "probe",
            act: () => form.during(takeFittedFog(studio, { fit: true })),
        }),
    ];
}
