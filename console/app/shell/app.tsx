import { useLayoutEffect, useRef } from "preact/hooks";
import type { Overview } from "../../api/types.ts";
import { addressOf, request } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { STEADY } from "../api/use-read.ts";
import { hoursIn } from "../overview/activity.tsx";
import { Await } from "../parts/await.tsx";
import { Button } from "../parts/button.tsx";
import { dialog } from "../state/overlays.ts";
import { type Route, useRoute } from "../state/route.ts";
import { isOnlyApprover, type Me, MeContext, SiteContext } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import { pageAt } from "./pages.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Toast } from "./toast.tsx";

/** Other pages show only the name and the size of the inbox. */
const SELDOM = 20;

export function App() {
  const me = useLoad("me", (signal) => request<Me>("api/me", { signal }));
  if (me.data) return <Frame me={me.data} />;
  return (
    <main>
      <Await loaded={me}>{() => null}</Await>
    </main>
  );
}

function Frame({ me }: { me: Me }) {
  const asked = useRoute();
  const route = { ...asked, section: asked.section || (isOnlyApprover(me) ? "inbox" : "overview") };
  const site = useOverview(route);
  const place = [route.section, route.id, route.section === "object" && route.query.anchor].join();
  const main = useArrival(place);
  return (
    <MeContext.Provider value={me}>
      <SiteContext.Provider value={site}>
        <div class="frame">
          <div class="skip">
            <Button onClick={() => main.current?.focus()}>Skip to the page</Button>
          </div>
          <Sidebar section={route.section} />
          <main key={place} ref={main} tabIndex={-1}>
            {pageAt(route)}
          </main>
        </div>
        <Dialog />
        <Toast />
      </SiteContext.Provider>
    </MeContext.Provider>
  );
}

function Dialog() {
  return useStore(dialog);
}

function useOverview({ section, query }: Route) {
  const address = addressOf("/overview", { hours: hoursIn(query) });
  const seconds = section === "overview" || section === "inbox" ? STEADY : SELDOM;
  return useLoad(
    `${seconds} ${address}`,
    (signal) => request<Overview>(address, { signal }),
    () => seconds,
  );
}

/** Does what a browser does on loading another page. */
function useArrival(place: string) {
  const main = useRef<HTMLElement>(null);
  const last = useRef(place);
  useLayoutEffect(() => {
    if (last.current === place) return;
    last.current = place;
    dialog.set(undefined);
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [place]);
  return main;
}
