import { useId } from "preact/hooks";
import { Text } from "./text.tsx";

interface Option<Value> {
  readonly value: Value;
  readonly label: string;
}

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: readonly Option<Value>[];
  onChange(value: Value): void;
}

export function Select<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  function choose(index: number): void {
    const option = options[index];
    if (option) onChange(option.value);
  }
  return (
    <select
      aria-label={label}
      onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}
    >
      {options.map((option) => (
        <option key={option.label} selected={option.value === value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function Radios<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <fieldset class="choices">
      <legend>{label}</legend>
      {options.map((option) => (
        <label key={JSON.stringify(option.value)} class="tick">
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <Text of={option.label} />
        </label>
      ))}
    </fieldset>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps) {
  return (
    <label class="tick">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}
