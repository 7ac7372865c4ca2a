// Takes the tour's keys before any control can, so that they work wherever the focus is.
// Presses wait in line, and the next is sent once the last has been drawn: none is lost or merged.
const PATIENCE_MS = 5000;
const GLANCE_MS = 150;

export default function ({ data, parentElement, setStateValue }) {
  const state = (parentElement.clicker ??= { waiting: [], inFlight: null, timer: 0 });

  function send() {
    state.inFlight = state.waiting.length ? performance.now() : null;
    if (state.inFlight === null) return;
    later(PATIENCE_MS);
    setStateValue("pressed", { key: state.waiting.shift(), serial: state.inFlight });
  }

  function later(ms) {
    clearTimeout(state.timer);
    state.timer = setTimeout(send, ms);
  }

  function listen(event) {
    if (!data.keys.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    state.waiting.push(event.key);
    if (state.inFlight === null) send();
  }

  if (state.inFlight !== null && state.inFlight === data.seen) later(GLANCE_MS);
  state.stop?.();
  addEventListener("keydown", listen, true);
  state.stop = () => removeEventListener("keydown", listen, true);
  return () => state.stop();
}
