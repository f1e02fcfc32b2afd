import type { AccountDetail } from "../../api/types.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { PlaceLink } from "../parts/links.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Reason } from "./reasons.tsx";

const COLUMNS: Column<AccountDetail>[] = [
  { title: "Space", kind: "bare", cell: ({ space }) => <span class="name">{space}</span> },
  { title: "State", kind: "bare", cell: ({ state }) => <StateBadge state={state} /> },
  { title: "Account", kind: "main", cell: (account) => <Account {...account} /> },
  { title: "Linked by", cell: ({ linkedBy }) => linkedBy && <span class="muted">{linkedBy}</span> },
];

export function Accounts({ accounts }: { accounts: readonly AccountDetail[] }) {
  return (
    <Card title="Accounts">
      {accounts.length > 0 ? (
        <Table label="Accounts" columns={COLUMNS} rows={accounts} />
      ) : (
        <Empty icon="nothing" title="No accounts" />
      )}
    </Card>
  );
}

function Account({ space, anchor, name, wanted, reasons }: AccountDetail) {
  return (
    <>
      {anchor && <PlaceLink to={{ space, anchor }} label={name ?? anchor} />}
      {reasons.map((why) => (
        <Reason key={why.detail} why={why} />
      ))}
      {wanted && <Reason why={{ cause: "still to do", detail: wanted }} />}
    </>
  );
}
