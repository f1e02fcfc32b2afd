/** Loaded only once a command is called, which keeps `--help` and mistakes quick. */
export const loadCommands = () => import("../commands/index.ts");
