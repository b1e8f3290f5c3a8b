// The labelling screen: keys, and the next item without loading a page. Its forms also work without this.
(() => {
  // A press that comes sooner than this was meant for the item before, and would label this one unseen.
  const SETTLE_MS = 350;
  const NEW_RUBRIC_SETTLE_MS = 800;
  const SAVE_TIMEOUT_MS = 20000;
  const ASSISTANT_POLL_MS = 600;
  const ITEM_POLL_MS = 2000;
  const KEYS_OFF = "jurybox.keys-off";

  const screen = document.getElementById("screen");
  const help = document.getElementById("help");
  const find = (selector) => screen.querySelector(selector);
  const item = () => find("#desk").dataset.item;
  const draft = () => `jurybox.note.${find("#desk").dataset.reviewer}.${item()}`;
  let saving = false;
  let settling, polling;

  function announce(text) {
    document.getElementById("announcer").textContent = text;
  }

  function complain(kind) {
    for (const each of screen.querySelectorAll("[data-trouble]")) each.hidden = each.dataset.trouble !== kind;
  }

  async function ask(url, options = {}) {
    const reply = await fetch(url, {
      ...options,
      headers: { "X-Fragment": "desk" },
      redirect: "manual",
      signal: AbortSignal.timeout(SAVE_TIMEOUT_MS),
    });
    const holder = document.createElement("template");
    holder.innerHTML = await reply.text();
    const signedOut = reply.type === "opaqueredirect" || [401, 403].includes(reply.status);
    return { desk: holder.content.getElementById("desk"), signedOut };
  }

  // Replaces the elements that match, and keeps the place to which each was scrolled.
  function replaceParts(desk, selector) {
    for (const part of desk.querySelectorAll(selector)) {
      const old = document.getElementById(part.id);
      const [focused, top] = [old.contains(document.activeElement), old.scrollTop];
      old.replaceWith(part);
      part.scrollTop = top;
      if (focused) part.focus({ preventScroll: true });
    }
  }

  function show(desk) {
    const old = find("#desk");
    const sameResponse = old.dataset.position === desk.dataset.position;
    const places = [...old.querySelectorAll("[data-scrolls]")].map((pane) => [pane.id, pane.scrollTop]);
    old.replaceWith(desk);
    if (sameResponse) for (const [id, top] of places) document.getElementById(id)?.scrollTo(0, top);
    window.scrollTo(0, 0);
    // Never an option: Enter or Space would then give a label that nobody chose.
    find("#start").focus({ preventScroll: true });
    announce(desk.dataset.announcement);
    begin();
  }

  function begin() {
    const note = find("#note");
    if (note) {
      note.form.noValidate = true; // the browser's own bubble would not say why a note is needed
      note.value ||= sessionStorage.getItem(draft()) ?? "";
      find("#note-box").open ||= note.value !== "";
    }
    delete screen.dataset.ready;
    clearTimeout(settling);
    settling = setTimeout(() => (screen.dataset.ready = ""), find(".new-rubric") ? NEW_RUBRIC_SETTLE_MS : SETTLE_MS);
    awaitAssistant(ASSISTANT_POLL_MS);
    awaitItem();
  }

  // While items are being prepared, or others hold the last of them.
  function awaitItem() {
    const again = find("[data-again]");
    if (!again) return;
    polling = setTimeout(async () => {
      const { desk } = saving || document.hidden ? {} : await ask(again.href).catch(() => ({}));
      if (!again.isConnected) return;
      if (desk && !desk.querySelector("[data-again]")) show(desk);
      else awaitItem();
    }, ITEM_POLL_MS);
  }

  function awaitAssistant(delay) {
    clearTimeout(polling);
    const [url, waiting] = [find("[data-pending]")?.dataset.pending, find("#desk")];
    if (!url) return;
    polling = setTimeout(async () => {
      const { desk } = saving ? {} : await ask(url).catch(() => ({}));
      if (!waiting.isConnected) return;
      if (desk?.dataset.item === item()) {
        replaceParts(desk, "[data-assisted]");
        if (!find("[data-pending]")) announce("The assistant has answered.");
      }
      awaitAssistant(Math.min(delay * 1.3, 10 * ASSISTANT_POLL_MS));
    }, delay);
  }

  async function send(form, button) {
    const url = button.getAttribute("formaction") ?? form.getAttribute("action");
    const body = new URLSearchParams(new FormData(form, button));
    saving = true;
    screen.setAttribute("aria-busy", "true");
    button.classList.add("chosen");
    complain("");
    const { desk, signedOut } = await ask(url, { method: "POST", body }).catch(() => ({}));
    saving = false;
    screen.removeAttribute("aria-busy");
    button.classList.remove("chosen");
    if (!desk) return complain(signedOut ? "signed-out" : "unreachable");
    if (button.dataset.replaces && desk.dataset.item === item()) {
      replaceParts(desk, button.dataset.replaces);
      return announce(find("#outcome")?.textContent ?? "");
    }
    if (button.name === "label" && !desk.querySelector("#problem")) sessionStorage.removeItem(draft());
    show(desk);
  }

  function openNote() {
    find("#note-box").open = true;
    find("#note").focus();
  }

  screen.addEventListener("submit", (event) => {
    const button = event.submitter;
    event.preventDefault();
    event.stopPropagation();
    if (saving || (event.target.id === "verdict" && !("ready" in screen.dataset))) return;
    if (button.name === "label" && find("#note").required && !find("#note").value.trim()) {
      complain("note");
      return openNote();
    }
    send(event.target, button);
  });

  screen.addEventListener("input", (event) => {
    if (event.target.id === "note") sessionStorage.setItem(draft(), event.target.value);
  });

  // The key's place stands in for its character on keyboards whose top row or letters are not ours.
  function keyOf(event) {
    if (event.shiftKey || event.key === "?") return event.key === "?" ? "?" : "";
    if (event.code.startsWith("Digit")) return event.code.at(-1);
    const foreign = event.code.startsWith("Key") && /^\P{ASCII}/u.test(event.key);
    return (foreign ? event.code.at(-1) : event.key).toLowerCase();
  }

  document.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.id === "note" && event.key === "Escape") return find("#start").focus({ preventScroll: true });
    if (event.repeat || event.target.matches("input, textarea, select")) return;
    if (help.matches(":popover-open") || "keysOff" in screen.dataset) return;
    const control = [...screen.querySelectorAll("[data-key]")].find((each) => each.dataset.key === keyOf(event));
    if (!control) return;
    event.preventDefault();
    if (control.matches("summary")) openNote();
    else control.click();
  });

  function revealEvidence(mark) {
    const pane = find("#context");
    if (!mark || pane.scrollHeight <= pane.clientHeight) return;
    const [place, frame] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (place.top < frame.top || place.bottom > frame.bottom) pane.scrollTop += place.top - frame.top - frame.height / 3;
  }

  function link(event) {
    const numbers = event.target.closest("[data-claims]")?.dataset.claims.split(" ") ?? [];
    for (const mark of screen.querySelectorAll("mark[data-claims]")) {
      mark.classList.toggle("linked", mark.dataset.claims.split(" ").some((each) => numbers.includes(each)));
    }
    if (event.target.closest("#response")) revealEvidence(find("#context mark.linked"));
  }
  screen.addEventListener("mouseover", link);
  screen.addEventListener("focusin", link);

  const keys = document.getElementById("keys-on");
  const applyKeys = () => screen.toggleAttribute("data-keys-off", !keys.checked);
  keys.checked = !localStorage.getItem(KEYS_OFF);
  keys.addEventListener("change", () => {
    localStorage.setItem(KEYS_OFF, keys.checked ? "" : "yes");
    applyKeys();
  });
  applyKeys();
  begin();
})();
