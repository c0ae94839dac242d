// Prints NAME:SHA-256 for each entry of the ZIP on standard input, with fflate's stream reader.
import { createHash } from "node:crypto";

import { Unzip } from "three/addons/libs/fflate.module.js";

const zip = new Unzip((entry) => {
    const hash = createHash("sha256");
    entry.ondata = (error, piece, isLast) => {
        if (error) {
            throw error;
        }
        hash.update(piece);
        if (isLast) {
            process.stdout.write(`${entry.name}:${hash.digest("hex")}\n`);
        }
    };
    entry.start();
});
for await (const piece of process.stdin) {
    zip.push(piece);
}
zip.push(new Uint8Array(), true);
