import { createHash } from "node:crypto";

/** @type {(contents: string | Buffer, encoding?: "base64" | "hex") => string} */
export const sha256 = (contents, encoding = "base64") => createHash("sha256").update(contents).digest(encoding);
