import type { ComponentChildren } from "preact";

interface Props {
  title?: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, note, tools, children }: Props) {
  return (
    <section class="card" aria-label={title}>
      {(title || tools) && (
        <div class="card-head">
          {title && <h2>{title}</h2>}
          {note && <span class="muted">{note}</span>}
          {tools && <div class="row tools">{tools}</div>}
        </div>
      )}
      {children}
    </section>
  );
}
