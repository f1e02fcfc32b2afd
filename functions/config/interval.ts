const INTERVAL = /^[1-9]\d*[smh]$/;
const DAY_SECONDS = 86_400;
const UNIT_SECONDS: Readonly<Record<string, number>> = { m: 60, h: 3600, d: DAY_SECONDS };

export function isInterval(text: string): boolean {
  return INTERVAL.test(text) && secondsOf(text) <= DAY_SECONDS;
}

export function secondsOf(interval: string): number {
  return Number.parseInt(interval, 10) * (UNIT_SECONDS[interval.slice(-1)] ?? 1);
}
