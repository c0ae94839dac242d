// Saves the scene, or its result at the size and in the format that the scene asks for.
import { byId, element } from "../lib/dom.js";
import { extension } from "./snippets.js";

/** @import { Studio } from "../main.js" */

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

/** @param {Studio} studio */
export function startDownloads({ draft, connection, lane, notices }) {
    const stem = () => String(draft.scene.name || "fog").replace(/\.[a-z]{3,4}$/i, "");
    byId("save-scene").addEventListener("click", () => {
        save(new Blob([draft.text], { type: "application/json" }), `${stem()}.json`);
    });

    const button = byId("save-picture");
    button.addEventListener("click", async () => {
        if (button.ariaBusy === "true") {
            return;
        }
        const { text, scene } = draft;
        // A photo's result must not take the photo's own name, nor a report the scene's.
        const name = `${stem()}-render.${extension(scene)}`;
        button.ariaBusy = "true";
        try {
            const { reply, content } = await lane.run(() => connection.request("v1/render", text));
            save(new Blob([content], { type: reply.headers.get("Content-Type") ?? "" }), name);
        } catch (error) {
            notices.fail(error);
        }
        button.ariaBusy = "false";
    });
}
