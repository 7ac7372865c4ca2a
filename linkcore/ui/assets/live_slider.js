// One value is in flight at a time. The newest is sent once the server has seen the last,
// so a slow page skips values instead of falling behind the hand.
const PATIENCE_MS = 1000;

export default function ({ data, parentElement, setStateValue }) {
  const input = parentElement.querySelector("input");
  const help = parentElement.querySelector(".help");
  const state = (input.liveState ??= { inFlight: null, unsent: false, timer: 0 });
  const decimals = (String(Number(data.step.toPrecision(3))).split(".")[1] ?? "").length;

  function paint() {
    const share = (input.valueAsNumber - data.min) / (data.max - data.min || 1);
    input.style.setProperty("--filled", `${100 * share}%`);
    parentElement.querySelector("output").textContent = input.valueAsNumber.toFixed(decimals);
  }

  function send() {
    clearTimeout(state.timer);
    state.inFlight = null;
    if (!state.unsent) return;
    state.unsent = false;
    state.inFlight = performance.now();
    state.timer = setTimeout(send, PATIENCE_MS);
    setStateValue("moved", { value: input.valueAsNumber, serial: state.inFlight });
  }

  parentElement.querySelector("label").textContent = data.label;
  help.setAttribute("aria-label", data.help);
  help.hidden = !data.help;
  Object.assign(input, { min: data.min, max: data.max, step: data.step });
  if (state.inFlight === data.seen) send();
  if (state.inFlight === null && !input.matches(":active")) input.value = data.value;
  paint();

  input.oninput = () => {
    paint();
    state.unsent = true;
    if (state.inFlight === null) send();
  };
}
