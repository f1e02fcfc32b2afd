import type { FixedWidthSettings } from "../../config/kinds/fixed-width.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import { withoutLineEnd } from "../file/lines.ts";
import type { StoredFile } from "../file/stored-file.ts";
import { flatFormat, framed } from "../flat/format.ts";
import { nameKey, statedHeader } from "../flat/header.ts";
import type { Layout } from "../flat/layout.ts";
import { sheetOf } from "../flat/sheet.ts";
import { lineSpelling } from "../flat/spelling.ts";
import { Table, type TableRow } from "../flat/table.ts";
import { Ruler } from "./ruler.ts";

interface Row extends TableRow {
  readonly lineCount: 1;
}

export function fixedWidthConnector(
  plan: ConnectorPlan<FixedWidthSettings>,
  file: StoredFile,
): Connector {
  const { settings } = plan;
  const sheet = sheetOf(plan, file.location);
  const ruler = new Ruler(settings, file.location);
  const { columns } = statedHeader(Object.keys(settings.columns), sheet);
  // A line of headings has room only for the start of each name.
  const keys = ruler.columns.map(({ name, width }) => nameKey(name.slice(0, width)));
  const table = new Table({ columns, keys }, sheet, lineSpelling(settings.escapes));
  const layout = layoutOf(table, ruler);
  const format = flatFormat(sheet, async function* (batches) {
    let line = 0;
    yield { layout, rows: [] };
    for await (const lines of batches) {
      const rows = lines.map((text): Row => {
        // The table refuses a line that is too long, so there is no need to measure all of it.
        const { cells, fault } = ruler.cut(withoutLineEnd(text).slice(0, sheet.maxRowLength));
        return { cells, fault, line: ++line, lineCount: 1, text };
      });
      yield { layout, rows: rows.filter(table.isData) };
    }
  });
  return new FileConnector(plan, file, framed(format, settings, sheet));
}

function layoutOf(table: Table, ruler: Ruler): Layout<Row> {
  return {
    ...table,
    render(set, row) {
      const { cells, readBack } = table.fill(set, row);
      return { lines: [ruler.join(cells)], readBack };
    },
  };
}
