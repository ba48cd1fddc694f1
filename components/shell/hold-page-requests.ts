// When its request for a page fails, Next loads the address anew, and the browser's error page replaces the app.
// Its `useOffline` option prevents that only for a refused connection, not for an ended session or behind a proxy.
import { RETRY_MS, reach } from '../ui/connection';

/** Makes each navigation and refresh wait until the server answers it. Returns a function that undoes this. */
export function holdPageRequests(): () => void {
  const { fetch: send } = window;

  async function fetchPage(address: RequestInfo | URL, init: RequestInit): Promise<Response> {
    const response = await send(address, init);
    // Half a page would replace the one that is shown. Only a move to another page has a skeleton to stream.
    if (new URL(response.url).pathname === location.pathname) await response.clone().arrayBuffer();
    return response;
  }

  window.fetch = async (address, init) => {
    if (!init || !new Headers(init.headers).has('rsc')) return send(address, init);
    for (;;) {
      const response = await reach(fetchPage(address, init)).catch(() => null);
      if (response) return response;
      init.signal?.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  };
  return () => {
    window.fetch = send;
  };
}
