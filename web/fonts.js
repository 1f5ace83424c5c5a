// The core measures a chart's text in its two built-in fonts, and the browser draws it. So the fonts' outlines,
// which would be a fifth of the page, are never read.

/** Those that give a letter's width, and the font's name and licence. */
const WANTED_TABLES = ["cmap", "head", "hhea", "hmtx", "maxp", "name"];
/** A TrueType file's 12 bytes of header, and the tag of the first table of DejaVu. */
const FONT_START = /\0\x01\0\0\0.{7}FFTM/gs; // eslint-disable-line no-control-regex

/**
 * Fills the other tables with zeros, which pack to nothing.
 * @param {Buffer} core
 */
export function withoutOutlines(core) {
  const starts = [...core.toString("latin1").matchAll(FONT_START)].map(({ index }) => index);
  if (starts.length !== 2) throw new Error(`the core has ${starts.length} fonts, and not 2`);
  for (const start of starts) {
    for (let table = 0; table < core.readUInt16BE(start + 4); table++) {
      const record = start + 12 + 16 * table;
      const [offset, length] = [core.readUInt32BE(record + 8), core.readUInt32BE(record + 12)];
      if (!WANTED_TABLES.includes(core.toString("latin1", record, record + 4))) core.fill(0, start + offset, start + offset + length);
    }
  }
  return core;
}
