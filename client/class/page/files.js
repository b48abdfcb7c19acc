// A bot's files: as a draft keeps them, and as one upload, which for several is a tar archive.

import { say } from "../../page/language.js";
import { attempt } from "../../page/storage.js";
import { refusal, sizeText } from "./wording.js";

/**
 * It has `text` if the editor can show it, and otherwise its bytes in `base64`.
 * @typedef {{name: string, text?: string, base64?: string}} BotFile
 */

const ARCHIVE = "files.tar";
const BLOCK = 512;
/** Where a ustar header has its fields. Numbers are in octal. */
const AT = { name: 0, mode: 100, size: 124, time: 136, checksum: 148, type: 156, magic: 257 };
const NAME_BYTES = 100;

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {string} name @param {Uint8Array} bytes @returns {BotFile} */
function botFile(name, bytes) {
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (text !== null && !text.includes("\0")) return { name, text };
  return { name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** @param {BotFile} file */
export function bytesOf({ text, base64 = "" }) {
  if (text !== undefined) return utf8(text);
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {number} bytes @param {number} limit */
export function checkSize(bytes, limit) {
  if (bytes <= limit) return;
  const sizes = { size: sizeText(bytes), limit: sizeText(limit) };
  throw refusal("over_size", say("upload.tooLarge", sizes));
}

/**
 * The files that a student chose, or those of an earlier upload.
 * @param {File[]} chosen
 * @returns {Promise<BotFile[]>}
 */
export async function readFiles(chosen) {
  const files = await Promise.all(chosen.map(async (file) => {
    const buffer = await file.arrayBuffer().catch(() => {
      throw refusal("unreadable", say("upload.unreadable", { file: file.name }));
    });
    const bytes = new Uint8Array(buffer);
    return (file.name === ARCHIVE && untar(bytes)) || [botFile(file.name, bytes)];
  }));
  return files.flat();
}

/** @param {BotFile[]} files */
export function asOneFile(files) {
  if (files.length === 0) throw refusal("empty");
  if (files.length === 1) return new File([bytesOf(files[0])], files[0].name);
  const parts = files.flatMap((file) => {
    const bytes = bytesOf(file);
    const padding = new Uint8Array(inBlocks(bytes.length) - bytes.length);
    return [tarHeader(file.name, bytes.length), bytes, padding];
  });
  return new File([...parts, new Uint8Array(2 * BLOCK)], ARCHIVE);
}

/** @param {number} bytes */
function inBlocks(bytes) {
  return Math.ceil(bytes / BLOCK) * BLOCK;
}

/** @param {string} name @param {number} size */
function tarHeader(name, size) {
  if (utf8(name).length > NAME_BYTES) {
    throw refusal("long_file_name", say("upload.longName", { file: name }));
  }
  const header = new Uint8Array(BLOCK);
  header.set(utf8(name), AT.name);
  header.set(utf8("0000755"), AT.mode); // A browser cannot tell which file is a program.
  header.set(utf8(size.toString(8).padStart(11, "0")), AT.size);
  header.set(utf8("0"), AT.time);
  header.set(utf8("0"), AT.type);
  header.set(utf8("ustar\u000000"), AT.magic);
  header.set(utf8(" ".repeat(8)), AT.checksum);
  const sum = header.reduce((total, byte) => total + byte, 0);
  header.set(utf8(`${sum.toString(8).padStart(6, "0")}\0`), AT.checksum);
  return header;
}

/**
 * The files of an archive that `asOneFile` made. Any other gives null, and is sent on as it is.
 * @param {Uint8Array} archive
 */
function untar(archive) {
  const files = [];
  for (let at = 0; archive[at];) {
    const header = archive.subarray(at, at + BLOCK);
    const field = (/** @type {number} */ start, /** @type {number} */ length) =>
      new TextDecoder().decode(header.subarray(start, start + length)).split("\0")[0];
    const [name, size] = [field(AT.name, NAME_BYTES), parseInt(field(AT.size, 12), 8)];
    const isOurs = size >= 0 && attempt(() => tarHeader(name, size).join()) === header.join();
    if (!isOurs) return null;
    files.push(botFile(name, archive.subarray(at + BLOCK, at + BLOCK + size)));
    at += BLOCK + inBlocks(size);
  }
  return files.length > 0 ? files : null;
}
