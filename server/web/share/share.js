// The dialog that gives the scene as a link, as code or as a picture's address.
import { byId } from "../lib/dom.js";
import { Tabs } from "../lib/tabs.js";
import { asProblem } from "../service/problem.js";
import { studioLink } from "../state/link.js";
import { curl, python } from "./snippets.js";

/** @import { Studio } from "../main.js" */

const SIGNED_SECONDS = 7 * 24 * 3600;

/** @type {(path: string) => string} */
const address = (path) => new URL(path.replace(/^\//, ""), location.href).href;

/**
 * @param {Studio} studio
 * @param {typeof curl} write
 */
async function code({ draft, connection: { hasToken } }, write) {
    return {
        text: write(draft.scene, { url: address("v1/render"), hasToken }),
        note: `Saves the full-size result.${hasToken ? " Set BRUME_TOKEN to the token first." : ""}`,
    };
}

/** @type {Record<string, (studio: Studio) => Promise<{text: string, note: string}>>} */
const FORMS = {
    "Link": async ({ draft }) => ({
        text: await studioLink(draft.text),
        note: "Opens this scene in the studio. Files that it names stay on this server.",
    }),
    "curl": (studio) => code(studio, curl),
    "Python": (studio) => code(studio, python),
    "<img> URL": async ({ draft, connection }) => {
        const { url, expires } = await connection.json(
            `v1/sign?ttl=${SIGNED_SECONDS}`,
            JSON.stringify(draft.scene),
        );
        const until = expires
            ? ` It works without the token until ${new Date(expires * 1000).toLocaleString()}.`
            : "";
        return { text: address(url), note: `Gives the picture, as the src of an <img>.${until}` };
    },
};

/** @param {Studio} studio */
export function startSharing(studio) {
    const box = byId("share-text", HTMLTextAreaElement);
    const copy = byId("share-copy", HTMLButtonElement);
    const note = byId("share-note");
    const tabs = new Tabs(byId("share-tabs"), fill);
    tabs.show(Object.keys(FORMS), "");

    async function fill() {
        const form = tabs.selected;
        [box.value, note.textContent, copy.disabled] = ["", "", true];
        const result = await (studio.draft.broken && form !== "Link"
            ? { text: "", note: "Mend the scene's JSON first." }
            : FORMS[form](studio).catch((error) => ({ text: "", note: asProblem(error).message })));
        if (form === tabs.selected) {
            [box.value, note.textContent, copy.disabled] = [result.text, result.note, !result.text];
        }
    }

    byId("share").addEventListener("click", () => {
        byId("share-dialog", HTMLDialogElement).showModal();
        fill();
    });
    copy.addEventListener("click", async () => {
        try {
            await navigator.clipboard.writeText(box.value);
            note.textContent = "Copied.";
        } catch {
            // Browsers keep the clipboard from pages that come over plain HTTP from another host.
            box.focus();
            box.select();
            note.textContent = "Selected. Copy it with Ctrl+C, or from the menu.";
        }
    });
}
