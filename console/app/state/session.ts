import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { User } from "../../access/user.ts";
import type { Overview } from "../../api/types.ts";
import type { Loaded } from "../api/use-load.ts";

export interface Me extends User {
  readonly canSignOut: boolean;
}

export const MeContext = createContext<Me>({ name: "", roles: [], canSignOut: false });

/** The frame keeps the overview up to date, for itself and for every page. */
export const SiteContext = createContext<Loaded<Overview>>({ isBusy: true });

export const useMe = () => useContext(MeContext);
export const useSite = () => useContext(SiteContext);
export const useIsOperator = () => useMe().roles.includes("operator");

/** Such a person has come to answer approvals, so the console opens on them. */
export function isOnlyApprover({ roles }: Me): boolean {
  return roles.includes("approver") && !roles.includes("operator");
}
