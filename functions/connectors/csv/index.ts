import type { CsvSettings } from "../../config/kinds/csv.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import { flatFormat, framed } from "../flat/format.ts";
import { sheetOf } from "../flat/sheet.ts";
import { readTable } from "./table.ts";

export function csvConnector(plan: ConnectorPlan<CsvSettings>, file: StoredFile): Connector {
  const { settings } = plan;
  const sheet = sheetOf(plan, file.location);
  const format = flatFormat(sheet, (lines) => readTable(lines, sheet, settings));
  return new FileConnector(plan, file, framed({ ...format, quote: '"' }, settings, sheet));
}
