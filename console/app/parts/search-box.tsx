import { useDraft } from "../state/use-draft.ts";
import { Icon } from "./icon.tsx";

interface Props {
  label: string;
  value: string | undefined;
  onSearch(text: string): void;
}

export function SearchBox({ label, value = "", onSearch }: Props) {
  const [text, type] = useDraft(value, onSearch);
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={({ currentTarget }) => type(currentTarget.value)}
      />
    </div>
  );
}
