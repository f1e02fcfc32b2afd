const TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?:[.,](\d+))?(Z|[+-]\d{4})/;

/** Since 1970. It also reads the time at the start of a CSN. */
export function millisecondOf(time: string | undefined): number | undefined {
  const [, year, month, day, hour, minute, second, part = "0", zone] = TIME.exec(time ?? "") ?? [];
  const parsed = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}.${part}${zone}`);
  return Number.isNaN(parsed) ? undefined : parsed;
}

/** Whole seconds since 1970. */
export function secondOf(time: string | undefined): number | undefined {
  const millisecond = millisecondOf(time);
  return millisecond === undefined ? undefined : Math.floor(millisecond / 1000);
}

/** Active Directory insists on a fraction. */
export function timeOf(second: number, fraction = "0"): string {
  return `${new Date(second * 1000).toISOString().slice(0, 19).replace(/\D/g, "")}.${fraction}Z`;
}
