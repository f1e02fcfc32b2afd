import { useState } from "preact/hooks";
import type { Overview } from "../../api/types.ts";
import { Confirmation } from "../parts/confirmation.tsx";
import { Checkbox, Radios } from "../parts/fields.tsx";
import { previewRun, startRun } from "./starting.ts";

const MODES = [
  { value: "delta", label: "What has changed" },
  { value: "full", label: "Everything, afresh" },
] as const;

export function RunDialog({ site, isPreview }: { site: Overview; isPreview?: boolean }) {
  const names = site.connectors.map(({ name }) => name);
  const [mode, setMode] = useState<"delta" | "full">("delta");
  const [provision, setProvision] = useState(true);
  const [chosen, choose] = useState(names);
  const connectors = chosen.length < names.length ? chosen : undefined;
  const start = () => (isPreview ? previewRun : startRun)({ mode, provision, connectors });
  const consequence = [
    site.runConsequences[mode],
    connectors && "The connectors that you left out wait for a later run.",
    !provision && "No account is created.",
  ];
  return (
    <Confirmation
      title={isPreview ? "Preview a run" : "Start a run"}
      consequence={
        isPreview
          ? "This reads the connected systems and shows what a run would do. It changes nothing."
          : consequence.filter(Boolean).join(" ")
      }
      deeds={[
        { label: isPreview ? "Preview" : "Start", perform: chosen.length > 0 ? start : undefined },
      ]}
    >
      <Radios label="Read" value={mode} options={MODES} onChange={setMode} />
      <fieldset class="choices">
        <legend>Connectors</legend>
        {names.map((name) => (
          <Checkbox
            key={name}
            label={name}
            checked={chosen.includes(name)}
            onChange={(isOn) =>
              choose(names.filter((one) => (one === name ? isOn : chosen.includes(one))))
            }
          />
        ))}
      </fieldset>
      <fieldset class="choices">
        <legend>Provisioning</legend>
        <Checkbox
          label="Create the accounts that are missing"
          checked={provision}
          onChange={setProvision}
        />
      </fieldset>
    </Confirmation>
  );
}
