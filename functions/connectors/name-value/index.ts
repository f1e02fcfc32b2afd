import type { NameValueSettings } from "../../config/kinds/name-value.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import { flatFormat, framed } from "../flat/format.ts";
import { MAX_ROW_LENGTH_WITH_LISTS, sheetOf } from "../flat/sheet.ts";
import { lineSpelling } from "../flat/spelling.ts";
import { layoutOf } from "./layout.ts";
import { type Mark, type NamedRecord, readRecords } from "./records.ts";

export function nameValueConnector(
  plan: ConnectorPlan<NameValueSettings>,
  file: StoredFile,
): Connector {
  const { settings } = plan;
  const sheet = { ...sheetOf(plan, file.location), maxRowLength: MAX_ROW_LENGTH_WITH_LISTS };
  const spelling = lineSpelling(settings.escapes);
  const mark = markOf(settings.delimiter?.trim());
  const format = flatFormat(sheet, async function* (lines) {
    let { delimiter } = settings;
    for await (const { rows, isOpen } of readRecords(lines, mark, sheet)) {
      delimiter ??= delimiterIn(rows[0]);
      yield {
        layout: layoutOf(sheet, { spelling, mark, delimiter: delimiter ?? ": " }, isOpen),
        rows,
      };
    }
  });
  const traits = { closesWithBlankLine: true, hasNoHeader: true };
  return new FileConnector(plan, file, framed({ ...format, ...traits }, settings, sheet));
}

function markOf(stated: string | undefined): Mark {
  if (stated === undefined) return { pattern: /[:=]/, length: 1 };
  return { pattern: new RegExp(stated.replace(/\W/g, "\\$&")), length: stated.length };
}

function delimiterIn(record: NamedRecord | undefined): string | undefined {
  const field = record?.fields.find(({ value }) => value?.trim());
  return / ?[:=] ?/.exec(field?.text ?? "")?.[0];
}
