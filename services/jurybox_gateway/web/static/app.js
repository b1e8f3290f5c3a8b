// What every page gets. Pages work without it.
//
// data-refresh="URL"   The element is replaced by the fragment at URL every two seconds, until that comes
//                      without the attribute. A redirect, or a fragment with data-reload, loads the whole page.
// data-confirm="Text"  On a submit button: asks first.
// data-copy="ID"       A button that copies that field.
// data-back            A button that goes back.
"use strict";

(() => {
  const REFRESH_MS = 2000;
  const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";
  const lastFragment = new Map();

  function showScriptedButtons() {
    for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
    for (const button of document.querySelectorAll("[data-back]")) button.hidden = history.length < 2;
  }

  function replace(old, fresh) {
    const focused = [...old.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    const opened = [...old.querySelectorAll("details")].map((details) => details.open);
    fresh.querySelectorAll("details").forEach((details, index) => (details.open = opened[index] ?? details.open));
    old.replaceWith(fresh);
    fresh.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
    showScriptedButtons();
  }

  async function refresh(element) {
    const address = element.dataset.refresh;
    const response = await fetch(address);
    if (response.status >= 500) throw new Error(response.statusText);
    if (response.redirected) return location.assign(response.url);
    // The page itself says best why the fragment is refused.
    if (!response.ok) return location.reload();
    const html = await response.text();
    if (html === lastFragment.get(address) || element.querySelector("[aria-busy=true]")) return;
    lastFragment.set(address, html);
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    const fresh = template.content.firstElementChild;
    if (!fresh || fresh.hasAttribute("data-reload")) return location.reload();
    replace(element, fresh);
  }

  async function keepFresh() {
    const elements = document.hidden ? [] : [...document.querySelectorAll("[data-refresh]")];
    const outcomes = await Promise.allSettled(elements.map(refresh));
    const warning = outcomes.some(({ status }) => status === "rejected")
      ? "Jurybox is not answering, so this page may be out of date. Trying again…"
      : "";
    const connection = document.getElementById("connection");
    if (connection.textContent !== warning) connection.textContent = warning;
    setTimeout(keepFresh, REFRESH_MS);
  }

  // On the window, so that a page's own script can take a form over first.
  addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const question = button?.dataset.confirm;
    if (form.querySelector("button[aria-busy=true]") || (question && !confirm(question))) return event.preventDefault();
    // Not `disabled`, which would drop the button's value from the form.
    button?.setAttribute("aria-busy", "true");
  });

  addEventListener("pageshow", () => {
    for (const button of document.querySelectorAll("button[aria-busy]")) button.removeAttribute("aria-busy");
  });

  addEventListener("click", async ({ target }) => {
    if (target.closest("[data-back]")) history.back();
    const button = target.closest("[data-copy]");
    if (!button) return;
    const field = document.getElementById(button.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: now copy it"; // plain http has no clipboard
    }
  });

  showScriptedButtons();
  document.querySelector("[aria-invalid=true]")?.focus();
  setTimeout(keepFresh, REFRESH_MS / 4);
})();
