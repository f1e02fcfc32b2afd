import type { Preview, RunWish } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { go, hrefOf } from "../state/route.ts";

// Each starts some work, and goes to the page that follows it.

export type Fate = NonNullable<Preview["created"]>;

export const startRun = (wish: RunWish) => act("/runs", {}, wish).then(followRun);
export const previewRun = (wish: RunWish) => act("/previews", {}, wish).then(followPreview);

export function startUndo(run: string, created?: Fate): Promise<void> {
  return act("/runs/:run/undo", { run }, { created }).then(followRun);
}

export function previewUndo(run: string, created: Fate): Promise<void> {
  return act("/runs/:run/undo/preview", { run }, { created }).then(followPreview);
}

function followRun({ run }: { run: string }): void {
  go(hrefOf(`runs/${run}`));
}

function followPreview({ id }: Preview): void {
  go(hrefOf(`previews/${id}`));
}
