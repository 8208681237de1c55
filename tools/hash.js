import { hash } from "node:crypto";

/** @type {(contents: string | Buffer, encoding?: "base64" | "hex") => string} */
export const sha256 = (contents, encoding = "base64") => hash("sha256", contents, encoding);
