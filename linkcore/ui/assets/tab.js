// Runs before Streamlit's scripts, and mends four of their habits. It depends on Streamlit's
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

// Streamlit takes a moment to start on the new value, and downloads must wait through it too.
{
  let settled;
  addEventListener("focusout", ({ target }) => {
    if (!target.matches?.("input:not([type=checkbox], [type=file]), textarea")) return;
    document.body.dataset.settling = "";
    clearTimeout(settled);
    settled = setTimeout(() => delete document.body.dataset.settling, 700);
  });
}
