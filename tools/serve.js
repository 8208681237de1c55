// Serves dist/ on this computer, or to the local network with HOST=0.0.0.0.

import { createServer } from "node:http";

import sirv from "sirv";

const { HOST = "127.0.0.1", PORT = "8080" } = process.env;
createServer(sirv("dist", { dev: true, etag: true })).listen(Number(PORT), HOST, () => {
  console.log(`Plotline is at http://${HOST}:${PORT}/`);
});
