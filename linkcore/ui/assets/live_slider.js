// One value is in flight at a time. The newest is sent once the server has seen the last,
// so a slow page skips values instead of falling behind the hand.
const PATIENCE_MS = 1000;

export default function ({ data, parentElement, setStateValue }) {
  const input = parentElement.querySelector("input");
  const help = parentElement.querySelector(".help");
  const state = (input.liveState ??= { inFlight: null, unsent: false, timer: 0 });
  const decimals = (String(Number(data.step.toPrecision(3))).split(".")[1] ?? "").length;
  const toPosition = data.logarithmic ? Math.log10 : Number;
  const toValue = data.logarithmic ? (position) => Number((10 ** position).toPrecision(3)) : Number;
  const [min, max] = [data.min, data.max].map((end) => toPosition(end));
  const digits = data.logarithmic
    ? { maximumSignificantDigits: 3 }
    : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };

  function paint() {
    const text = (state.value <= data.min && data.lowestLabel) || state.value.toLocaleString("en", digits);
    input.style.setProperty("--filled", `${(100 * (input.valueAsNumber - min)) / (max - min || 1)}%`);
    input.setAttribute("aria-valuetext", text);
    parentElement.querySelector("output").textContent = text;
  }

  function send() {
    clearTimeout(state.timer);
    state.inFlight = null;
    if (!state.unsent) return;
    state.unsent = false;
    state.inFlight = performance.now();
    state.timer = setTimeout(send, PATIENCE_MS);
    setStateValue("moved", { value: state.value, serial: state.inFlight });
  }

  parentElement.querySelector("label").textContent = data.label;
  help.setAttribute("aria-label", data.help);
  help.hidden = !data.help;
  Object.assign(input, { min, max, step: data.step });
  if (state.inFlight === data.seen) send();
  if (state.inFlight === null && !input.matches(":active")) {
    state.value = data.value;
    input.value = toPosition(data.value);
  }
  paint();

  input.oninput = () => {
    state.value = toValue(input.valueAsNumber);
    paint();
    state.unsent = true;
    if (state.inFlight === null) send();
  };
}
