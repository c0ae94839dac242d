// three.js's decoders: `node three_decoders.mjs < jobs.json` prints each job's bytes as base64.
// A job is {ktx2} for RGBA pixels, or {meshopt, count, stride, filter}; its data is base64 too.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { runInThisContext } from "node:vm";

import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";

import { ROOT } from "../support/chromium.mjs";

const RGBA32 = 13;
const folder = path.join(ROOT, "node_modules/three/examples/jsm/libs/basis");
// The transcoder is a classic script in a package of modules.
const script = readFileSync(path.join(folder, "basis_transcoder.js"), "utf8");
const start = runInThisContext(`(require, __dirname, __filename) => { ${script}; return BASIS; }`);
const basis = await start(createRequire(import.meta.url), folder, folder)();
basis.initializeBasis();
await MeshoptDecoder.ready;

function decode({ ktx2, meshopt, count, stride, filter }) {
    if (meshopt) {
        const plain = new Uint8Array(count * stride);
        MeshoptDecoder.decodeGltfBuffer(plain, count, stride, Buffer.from(meshopt, "base64"),
                                        "ATTRIBUTES", filter);
        return plain;
    }
    const file = new basis.KTX2File(new Uint8Array(Buffer.from(ktx2, "base64")));
    const pixels = new Uint8Array(4 * file.getWidth() * file.getHeight());
    if (!file.isValid() || !file.startTranscoding() ||
        !file.transcodeImage(pixels, 0, 0, 0, RGBA32, 0, -1, -1)) {
        throw new Error("the transcoder refused the file");
    }
    return pixels;
}

for (const job of JSON.parse(readFileSync(0, "utf8"))) {
    console.log(Buffer.from(decode(job)).toString("base64"));
}
