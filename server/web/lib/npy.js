/**
 * Reads a data channel as the server writes it: NPY version 1, float32, in row order. Several
 * values for a pixel, such as a transmittance for each of red, green and blue, are averaged.
 * @param {ArrayBuffer} file
 * @returns {Grid}
 */
export function readNpy(file) {
    const start = 10 + new DataView(file).getUint16(8, true);
    const header = new TextDecoder().decode(file.slice(10, start));
    const shape = /'shape': *\(([^)]*)\)/.exec(header)?.[1].match(/\d+/g) ?? [];
    const [height, width, parts = 1] = shape.map(Number);
    const stored = new Float32Array(file, start);
    const values =
        parts === 1
            ? stored
            : Float32Array.from(
                  { length: width * height },
                  (_, at) =>
                      stored
                          .subarray(at * parts, (at + 1) * parts)
                          .reduce((sum, part) => sum + part) / parts,
              );
    return { width, height, values };
}
