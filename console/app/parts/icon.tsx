const CIRCLE = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";

const PATHS = {
  overview: "M3 4h6v5H3zM3 15h6v5H3zM15 9.5h6v5h-6zM9 6.5h3v11H9M12 12h3",
  runs: "M4 11a8 8 0 0 1 14.5-3.5M19 3v5h-5M20 13a8 8 0 0 1-14.5 3.5M5 21v-5h5",
  identities: "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20.5c.5-3.5 3.5-5 7.5-5s7 1.5 7.5 5",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  drift: "M4 9h16M4 15h16M16 4L8 20",
  rules: "M4 6h5M4 12h5M4 18h5M13 6h7M13 12h7M13 18h4",
  ok: `${CIRCLE}M8.5 12.5l2.5 2.5 4.5-5.5`,
  warning: "M12 4l9.5 16h-19zM12 10.5v4M12 17.3v.1",
  failure: `${CIRCLE}M9 9l6 6M15 9l-6 6`,
  pending: `${CIRCLE}M12 7.5V12l3 2`,
  nothing: `${CIRCLE}M8.5 12h7`,
  spinner: "M21 12a9 9 0 1 1-9-9",
  play: "M7 5l12 7-12 7z",
  pause: "M9 5v14M15 5v14",
  preview:
    "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12M14.5 12a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  undo: "M8 4L4 8l4 4M4 8h10a5.5 5.5 0 0 1 0 11H8",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5L20 20",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  join: "M3 6c8 0 5 6 12 6M3 18c8 0 5-6 12-6M21 12a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
  space: "M4 5h16v6H4zM4 13h16v6H4zM7.5 8h.1M7.5 16h.1",
  forward: "M9.5 6l6 6-6 6",
  back: "M14.5 6l-6 6 6 6",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
