/** Goes on after so many seconds, but not while the page is hidden, and not after the signal. */
export function afterRest(seconds: number, signal: AbortSignal, goOn: () => void): void {
  function goOnIfVisible(): void {
    if (signal.aborted) return;
    if (!document.hidden) goOn();
    else document.addEventListener("visibilitychange", goOnIfVisible, { once: true, signal });
  }
  setTimeout(goOnIfVisible, seconds * 1000);
}
