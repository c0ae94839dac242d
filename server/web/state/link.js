// Scenes in URLs: base64url of the zlib stream of their JSON.

const MAX_CHARACTERS = 32 << 20;

/** @param {string} text */
async function packScene(text) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const packed = new Uint8Array(await new Response(stream).arrayBuffer());
    return btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""))
        .replace(/\+/g, "-")
        .replace(/\//g, "_")
        .replace(/=/g, "");
}

/** @param {string} packed */
async function unpackScene(packed) {
    const binary = atob(packed.replace(/-/g, "+").replace(/_/g, "/"));
    const reader = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))])
        .stream()
        .pipeThrough(new DecompressionStream("deflate"))
        .pipeThrough(new TextDecoderStream())
        .getReader();
    let text = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        text += part.value;
        if (text.length > MAX_CHARACTERS) {
            await reader.cancel();
            throw new RangeError("The scene in this link is larger than 32 MiB.");
        }
    }
    return text;
}

/** @param {string} text */
export async function studioLink(text) {
    return new URL(`#scene=${await packScene(text)}`, location.href).href;
}

/**
 * The scene in the address, if there is one. It is taken out, so that a reload keeps later edits.
 * @returns {Promise<string | undefined>}
 */
export async function takeLinkedScene() {
    const packed = new URLSearchParams(location.hash.slice(1)).get("scene");
    if (packed === null) {
        return undefined;
    }
    try {
        return await unpackScene(packed);
    } catch (error) {
        throw error instanceof RangeError
            ? error
            : new Error("The scene in this link is damaged. The link may have been cut short.");
    } finally {
        history.replaceState(null, "", location.pathname + location.search);
    }
}
