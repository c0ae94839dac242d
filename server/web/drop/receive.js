// Takes files from a drop anywhere on the page, or from the file picker.
import { byId } from "../lib/dom.js";

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesIn(entry) {
    if (entry.isFile) {
        const file = await new Promise((resolve, reject) =>
            /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
        );
        return [[entry.fullPath.slice(1), file]];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    for (;;) {
        /** @type {FileSystemEntry[]} */
        const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
        if (batch.length === 0) {
            return found;
        }
        found.push(...(await Promise.all(batch.map(filesIn))).flat());
    }
}

/** @type {(files: Iterable<File>) => [string, File][]} */
const byName = (files) => [...files].map((file) => [file.name, file]);

/** @param {DataTransfer} transfer which is good only until the first await */
async function dropped(transfer) {
    const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    return entries.some((entry) => entry.isDirectory)
        ? (await Promise.all(entries.map(filesIn))).flat()
        : byName(transfer.files);
}

/** @type {((files: Files) => void) | undefined} takes the next files picked, in place of Open */
let taker;

/** @param {(files: Files) => void} [take] */
export function pickFiles(take) {
    taker = take;
    byId("files").click();
}

/** @param {(files: Files | Promise<Files>) => void} open */
export function receiveFiles(open) {
    const picker = byId("files", HTMLInputElement);
    byId("open").addEventListener("click", () => pickFiles());
    picker.addEventListener("change", () => {
        if (picker.files?.length) {
            (taker ?? open)(new Map(byName(picker.files)));
        }
        taker = undefined;
        picker.value = "";
    });

    const hint = byId("drop-hint");
    addEventListener("dragover", (event) => {
        if (event.dataTransfer?.types.includes("Files")) {
            event.preventDefault();
            hint.hidden = false;
        }
    });
    addEventListener("dragleave", (event) => (hint.hidden ||= event.relatedTarget === null));
    addEventListener("drop", (event) => {
        hint.hidden = true;
        if (event.dataTransfer?.types.includes("Files")) {
            event.preventDefault();
            open(dropped(event.dataTransfer).then((files) => new Map(files)));
        }
    });
}
