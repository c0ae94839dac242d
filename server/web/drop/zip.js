// Packs files into a ZIP, and lists the names in one.

const LOCAL = 0x04034b50;
const ENTRY = 0x02014b50;
const END = 0x06054b50;

/** @type {(...values: number[]) => BlobPart} */
const longs = (...values) => Uint32Array.from(values);
/** @type {(...values: number[]) => BlobPart} */
const shorts = (...values) => Uint16Array.from(values);

/**
 * The same files give the same bytes, and so the same asset.
 * @param {Files} files
 */
export async function zip(files) {
    /** @type {BlobPart[][]} */
    const [body, directory] = [[], []];
    let offset = 0;
    for (const [path, file] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
        // Between its 10-byte header and its CRC and size, gzip holds just what ZIP wants.
        const stream = file.stream().pipeThrough(new CompressionStream("gzip"));
        const gzip = await new Response(stream).blob();
        const data = gzip.slice(10, -8);
        const name = new TextEncoder().encode(path);
        // Version 2.0, UTF-8 names, deflate, midnight on 1 January 1980.
        const header = new Blob([
            shorts(20, 0x800, 8, 0, 0x21),
            gzip.slice(-8, -4),
            longs(data.size, file.size),
            shorts(name.length, 0),
        ]);
        body.push(longs(LOCAL), header, name, data);
        directory.push(longs(ENTRY), shorts(20), header, new Uint8Array(10), longs(offset), name);
        offset += 4 + header.size + name.length + data.size;
    }
    const listing = new Blob(directory);
    return new Blob([
        ...body,
        listing,
        longs(END, 0),
        shorts(files.size, files.size),
        longs(listing.size, offset),
        shorts(0),
    ]);
}

/**
 * @param {Blob} file
 * @returns {Promise<string[]>} none if the list cannot be read; the server then names the cause
 */
export async function zipNames(file) {
    const tail = new DataView(await file.slice(-0x10016).arrayBuffer());
    let end = tail.byteLength - 22;
    while (end >= 0 && tail.getUint32(end, true) !== END) {
        end--;
    }
    const start = end < 0 ? file.size : tail.getUint32(end + 16, true);
    const listing = await file.slice(start).arrayBuffer();
    const view = new DataView(listing);
    const names = [];
    for (let at = 0; at + 46 <= listing.byteLength && view.getUint32(at, true) === ENTRY;) {
        const [name, extra, comment] = [28, 30, 32].map((size) => view.getUint16(at + size, true));
        names.push(new TextDecoder().decode(listing.slice(at + 46, at + 46 + name)));
        at += 46 + name + extra + comment;
    }
    return names;
}
