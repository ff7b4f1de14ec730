// Helpers for any page. Text only ever reaches the document as text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Figures read as io.mqlab.api.Words writes them, whatever the reader's locale.
const words = {
  fixed: (value, digits) =>
    value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
  short: (value, digits = 3) =>
    value
      .toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: digits })
      .replace("K", "k")
      .replace("B", "G"),
  rate: (perSecond) => words.fixed(perSecond, perSecond >= 100 ? 0 : 1) + "/s",
  latency: (ms) =>
    ms >= 1000
      ? words.fixed(ms / 1000, 2) + " s"
      : words.fixed(ms, ms >= 100 ? 0 : ms >= 10 ? 1 : 2) + " ms",
  // Seconds on a short run, and h:mm:ss on a long one.
  time(ms, runMs, digits) {
    if (runMs < 600_000) return words.fixed(ms / 1000, digits) + " s";
    const seconds = Number((ms / 1000).toFixed(digits));
    const minutes = String(Math.floor(seconds / 60) % 60).padStart(2, "0");
    const rest = (seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
    return `${Math.floor(seconds / 3600)}:${minutes}:${rest}`;
  },
};

for (const button of document.querySelectorAll("[data-copy]")) {
  const source = document.getElementById(button.dataset.copy);
  button.hidden = false;
  button.addEventListener("click", async () => {
    // Where the browser withholds the clipboard, the text is left selected.
    getSelection().selectAllChildren(source);
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

// On a phone, long lists start folded.
function fold(wanted) {
  const narrow = matchMedia("(max-width: 720px)").matches;
  for (const list of document.querySelectorAll("details.fold")) {
    list.open = !(wanted && narrow && list.querySelectorAll("dt, tbody tr").length > 6);
  }
}
fold(true);
