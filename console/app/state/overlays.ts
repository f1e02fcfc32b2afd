import type { VNode } from "preact";
import { createStore } from "./store.ts";

/** It lies outside the page, so it goes on showing what was clicked while the page changes under it. */
export const dialog = createStore<VNode | undefined>(undefined);

export const toast = createStore<{ readonly text: string } | undefined>(undefined);

export function announce(text: string): void {
  toast.set({ text });
}
