// Runs before Streamlit's scripts, and mends some of their habits. It depends on Streamlit's
// internals, as ui/server/internals.py does, and tests/browser covers each part.

// A reload keeps the work: each connection names its tab (see ui/server/tabs.py). The name is in
// sessionStorage because, unlike a cookie, that is never sent to other ports of this computer.
{
  const random = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
  let hasConnected = false;
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      const known = sessionStorage.getItem("linkcore-tab");
      super(url, [...protocols, known ? `linkcore-returning-${known}` : `linkcore-new-${fresh}`]);
      const keep = () => sessionStorage.setItem("linkcore-tab", known ?? fresh);
      this.addEventListener("message", keep, { once: true });
      // After a break Streamlit leaves the old page on show, though its data may have expired.
      this.addEventListener("open", () => {
        if (hasConnected) location.reload();
        hasConnected = true;
      });
    }
  };
}

// Streamlit checks a download's link by fetching it, and never reads the body. Each large file
// would hold one of the browser's six connections, so ask for the headers alone.
{
  const fetchAll = window.fetch;
  window.fetch = (url, options) =>
    fetchAll(url, options ?? (/(?<!\/static)\/media\//.test(url) ? { method: "HEAD" } : undefined));
}

// Streamlit stores the chosen theme under the address at which it started. Use one key for all.
for (const method of ["getItem", "setItem"]) {
  const original = Storage.prototype[method];
  Storage.prototype[method] = function (key, ...value) {
    return original.call(this, String(key).replace(/^stActiveTheme-.*/, "linkcore-theme"), ...value);
  };
}

// On a phone the sidebar covers the page, so choosing a page closes it.
addEventListener("click", (event) => {
  if (innerWidth < 768 && event.target.closest?.('[data-testid="stSidebarNavLink"]')) {
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  }
});

// A field takes effect when it loses focus, so let go of it as the pointer nears a download.
addEventListener("pointerover", ({ target }) => {
  const field = document.activeElement;
  if (target.closest?.(".st-key-handover .stDownloadButton") && field?.matches("input, textarea")) {
    field.blur();
  }
});

// Streamlit shows that it is busy only once the server starts a run, which a busy server does late.
// `data-awaiting` marks the page from the request for a run until that run has ended.
{
  // Fields of Streamlit's protocol buffers: BackMsg for the first, ForwardMsg for the others.
  const [RERUN_SCRIPT, NEW_SESSION, SCRIPT_FINISHED] = [11, 4, 6];
  const PATIENCE_MS = 20000; // the server ignores a request for a fragment that has gone
  let patience;
  const finish = () => delete document.body.dataset.awaiting;

  // The number of a message's first field, after its hash (1) and its metadata (2).
  function kindOf(bytes) {
    let at = 0;
    while (bytes[at] === 0x0a || bytes[at] === 0x12) {
      let [length, shift] = [0, 0];
      do {
        length |= (bytes[++at] & 0x7f) << shift;
        shift += 7;
      } while (bytes[at] & 0x80);
      at += 1 + length;
    }
    return bytes[at] >> 3;
  }

  window.WebSocket = class extends WebSocket {
    constructor(...options) {
      super(...options);
      this.addEventListener("message", ({ data }) => {
        const kind = kindOf(new Uint8Array(data));
        if (kind === NEW_SESSION) {
          clearTimeout(patience);
          document.body.dataset.awaiting = "end";
        } else if (kind === SCRIPT_FINISHED && document.body.dataset.awaiting === "end") {
          finish();
        }
      });
    }

    send(bytes) {
      if (kindOf(bytes) === RERUN_SCRIPT) {
        document.body.dataset.awaiting = "start";
        clearTimeout(patience);
        patience = setTimeout(finish, PATIENCE_MS);
      }
      super.send(bytes);
    }
  };
}

// A field that has lost focus takes a moment to send its value, and downloads must wait for that.
{
  let settled;
  addEventListener("focusout", ({ target }) => {
    if (!target.matches?.("input:not([type=checkbox], [type=file]), textarea")) return;
    document.body.dataset.settling = "";
    clearTimeout(settled);
    settled = setTimeout(() => delete document.body.dataset.settling, 700);
  });
}
