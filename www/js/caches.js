// The names of the browser's caches. They are shared by a whole origin, so entries are told apart by their URLs.

/** Files whose names hold their hashes. The page and the service worker both fill it. */
export const ASSET_CACHE = "plotline-assets";

/** Starts the name of a cache of one version's other files. */
export const SHELL_CACHE = "plotline-shell";
