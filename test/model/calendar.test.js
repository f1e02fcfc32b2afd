import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { boundaryOf, DAY_MS } from "../../functions/model/calendar.ts";
import { ObjectError } from "../../functions/model/errors.ts";

test.each([
  ["2030-01-31", undefined, "start", "2030-01-31T00:00:00Z"],
  ["2030-01-31", "", "end", "2030-02-01T00:00:00Z"],
  ["2030-03-31", "Europe/Berlin", "start", "2030-03-30T23:00:00Z"],
  ["2030-03-31", "Europe/Berlin", "end", "2030-03-31T22:00:00Z"],
  ["2030-01-01", "Pacific/Kiritimati", "start", "2029-12-31T10:00:00Z"],
  // Midnight is skipped, midnight comes twice, and a whole day is skipped.
  ["2018-11-04", "America/Sao_Paulo", "start", "2018-11-04T03:00:00Z"],
  ["2023-11-05", "America/Havana", "start", "2023-11-05T04:00:00Z"],
  ["2011-12-29", "Pacific/Apia", "end", "2011-12-30T10:00:00Z"],
  ["9999-12-31", "Asia/Tokyo", "end", "9999-12-31T15:00:00Z"],
  ["0001-01-01", "Europe/Berlin", "start", "0000-12-31T23:06:32Z"],
  ["2030-01-31T09:00:00.25+01:00", "Asia/Tokyo", "end", "2030-01-31T08:00:00.250Z"],
  ["2030-01-31T09:00Z", undefined, "start", "2030-01-31T09:00:00Z"],
])("%s in %s has its %s at %s", (text, zone, edge, instant) => {
  expect(boundaryOf(text, zone, edge)).toBe(Date.parse(instant));
});

test.each([
  ["2030-02-29", undefined, "neither a day"],
  ["0000-00-00", undefined, "neither a day"],
  ["31.01.2030", undefined, "neither a day"],
  ["2030-01-31T09:00:00", "Europe/Berlin", "neither a day"],
  ["2030-01-31T25:00:00Z", undefined, "neither a day"],
  ["2030-01-31T09:00:00+25:00", undefined, "neither a day"],
  ["2030-01-31", "Berlin", "not a time zone"],
  ["2030-01-31", "+01:00", "not a time zone"],
])("%s in %s fails that object", (text, zone, words) => {
  expect(() => boundaryOf(text, zone, "start")).toThrow(ObjectError);
  expect(() => boundaryOf(text, zone, "start")).toThrow(words);
});

test("a day starts at the first moment that the zone's clocks show it, wherever the host is", ({
  onTestFinished,
}) => {
  vi.stubEnv("TZ", "America/Santiago");
  onTestFinished(() => vi.unstubAllEnvs());
  const zones = [
    "America/Santiago",
    "America/Havana",
    "Asia/Beirut",
    "Australia/Lord_Howe",
    "Pacific/Auckland",
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...zones),
      fc.integer({ min: 2000, max: 2040 }),
      (timeZone, year) => {
        const clock = new Intl.DateTimeFormat("sv-SE", { timeZone });
        for (let count = 0; count < 366; count++) {
          const day = new Date(Date.UTC(year) + count * DAY_MS).toISOString().slice(0, 10);
          const start = boundaryOf(day, timeZone, "start");
          expect([clock.format(start - 1) < day, clock.format(start)]).toEqual([true, day]);
        }
      },
    ),
    { numRuns: 25 },
  );
});
