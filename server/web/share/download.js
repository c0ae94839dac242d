// Saves the scene, or its result at the size and in the format that the scene asks for.
import { byId, confirmed, element } from "../lib/dom.js";
import { assetsIn } from "../service/assets.js";
import { keyword } from "../service/renders.js";
import { bundle } from "./bundle.js";
import { extension } from "./snippets.js";

/** @import { Studio } from "../main.js" */
/** @import { Preview } from "../viewport/preview.js" */

const KEEP_MS = 60000; // how long the browser has to start saving

/**
 * @param {Blob} file
 * @param {string} name the browser makes it safe for the file system
 */
function save(file, name) {
    const href = URL.createObjectURL(file);
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

/** @type {(scene: Scene) => string} */
const stem = (scene) => String(scene.name || "fog").replace(/\.[a-z]{3,4}$/i, "");

/** @param {Studio} studio */
async function saveScene({ draft: { text, scene }, assets }) {
    const hasFiles = assetsIn(text).length > 0;
    if (hasFiles && !(await confirmed(byId("save-dialog", HTMLDialogElement)))) {
        return;
    }
    if (hasFiles && byId("save-files", HTMLInputElement).checked) {
        save(
            new Blob([await bundle(assets, text)], { type: "application/zip" }),
            `${stem(scene)}.zip`,
        );
    } else {
        save(new Blob([text], { type: "application/json" }), `${stem(scene)}.json`);
    }
}

/**
 * The scene with a data channel, in its own format if that can hold one.
 * @param {Scene} scene
 * @param {string} channel
 */
function inChannel(scene, channel) {
    const format = keyword(scene.output?.format) === "npy" ? "npy" : "png";
    return { ...scene, output: { ...scene.output, channel, format } };
}

/**
 * @param {Studio} studio
 * @param {string} [channel] the one in view, if that is not the scene's own
 */
async function savePicture({ draft, connection, lane, notices }, channel) {
    const scene = channel ? inChannel(draft.scene, channel) : draft.scene;
    const text = channel && !draft.broken ? JSON.stringify(scene) : draft.text;
    const { reply, content } = await lane.run(() => connection.request("v1/render", text));
    // A photo's result must not take the photo's own name, nor a report the scene's.
    const name = `${stem(scene)}-${channel ?? "render"}.${extension(scene)}`;
    save(new Blob([content], { type: reply.headers.get("Content-Type") ?? "" }), name);
    const scale = reply.headers.get("Brume-Scale");
    if (scale) {
        notices.say(`Saved ${name}, a 16-bit PNG. Multiply its values by ${scale}.`);
    }
}

/**
 * @param {Studio} studio
 * @param {Preview} preview
 */
export function startDownloads(studio, preview) {
    const actions = {
        "save-scene": () => saveScene(studio),
        "save-picture": () => savePicture(studio, preview.channel),
    };
    for (const [id, act] of Object.entries(actions)) {
        const button = byId(id);
        button.addEventListener("click", async () => {
            if (button.ariaBusy !== "true") {
                button.ariaBusy = "true";
                studio.notices.clearNews();
                await act().catch((error) => studio.notices.fail(error));
                button.ariaBusy = "false";
            }
        });
    }
}
