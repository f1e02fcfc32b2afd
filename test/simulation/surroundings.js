// Takes the clock, randomness and threads away from the code under test. It must be loaded first.
import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import zlib from "node:zlib";

let world;

export function surroundWith(next) {
  world = next;
}

Date.now = () => world?.clock ?? 0;
crypto.randomUUID = () => world?.chance.hex() ?? "none";
crypto.randomBytes = (length) => Buffer.alloc(length, world.chance.hex(), "hex");
// Compression runs on other threads, whose timing no seed decides, so pages stay uncompressed.
zlib.deflateRaw = (text, _options, done) => done(null, Buffer.from(text));
zlib.inflateRawSync = (bytes) => bytes;
syncBuiltinESMExports();
