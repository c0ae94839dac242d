// Packs files into a ZIP, and unpacks one.

const LOCAL = 0x04034b50;
const ENTRY = 0x02014b50;
const END = 0x06054b50;
const [STORED, DEFLATED] = [0, 8];
const MOST_UNPACKED = 2 ** 30;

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
 * @param {Blob} file the archive
 * @param {{path: string, method: number, offset: number, packed: number, size: number}} entry
 */
async function unpack(file, { path, method, offset, packed, size }) {
    const header = new DataView(await file.slice(offset, offset + 30).arrayBuffer());
    const start = offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
    const data = file.slice(start, start + packed);
    if (method === STORED) {
        return data;
    }
    let room = size; // the directory's word is not taken for it
    const counted = new TransformStream({
        transform: (chunk, out) => ((room -= chunk.length) < 0 ? out.error() : out.enqueue(chunk)),
    });
    const stream = data
        .stream()
        .pipeThrough(new DecompressionStream("deflate-raw"))
        .pipeThrough(counted);
    return new Response(stream).blob().catch(() => {
        const cause = method === DEFLATED ? "damaged or encrypted" : "not packed with deflate";
        throw new Error(`${path} in the ZIP is ${cause}. Unpack it, and open its files.`);
    });
}

/**
 * @param {Blob} file
 * @returns {Promise<{path: string, size: number, read: () => Promise<Blob>}[]>} none if the list
 *     cannot be read; the server then names the cause
 */
export async function zipEntries(file) {
    const tail = new DataView(await file.slice(-0x10016).arrayBuffer());
    let end = tail.byteLength - 22;
    while (end >= 0 && tail.getUint32(end, true) !== END) {
        end--;
    }
    const start = end < 0 ? file.size : tail.getUint32(end + 16, true);
    const listing = await file.slice(start).arrayBuffer();
    const view = new DataView(listing);
    const entries = [];
    let total = 0;
    for (let at = 0; at + 46 <= listing.byteLength && view.getUint32(at, true) === ENTRY;) {
        const [method, name, extra, comment] = [10, 28, 30, 32].map((field) =>
            view.getUint16(at + field, true),
        );
        const [packed, size, offset] = [20, 24, 42].map((field) =>
            view.getUint32(at + field, true),
        );
        const path = new TextDecoder()
            .decode(listing.slice(at + 46, at + 46 + name))
            .replaceAll("\\", "/");
        const read = async () => {
            if (total > MOST_UNPACKED) {
                throw new Error(
                    "The ZIP holds more than 1 GiB. Unpack it, and open the files that you need.",
                );
            }
            return unpack(file, { path, method, offset, packed, size });
        };
        total += size;
        entries.push({ path, size, read });
        at += 46 + name + extra + comment;
    }
    return entries.filter(({ path }) => !path.endsWith("/"));
}
