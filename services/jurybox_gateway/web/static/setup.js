// What the set-up pages add to forms that work without it.
//
// data-bulk              A table of rows to tick: ticks a whole page, and counts them.
// data-keeps-file="URL"  An import that keeps its file while it asks about columns, then goes to URL.
// data-estimate="URL"    A count whose estimate follows it as it is typed.
"use strict";

(() => {
  const TYPING_MS = 250;

  async function partOf(response, id) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.getElementById(id);
  }

  for (const form of document.querySelectorAll("[data-bulk]")) {
    const all = form.querySelector("[data-tick-all]");
    const boxes = [...form.querySelectorAll("[name=names]")];
    const show = () => {
      const ticked = boxes.filter((box) => box.checked).length;
      Object.assign(all, { hidden: false, checked: ticked === boxes.length, indeterminate: ticked % boxes.length > 0 });
      for (const button of form.querySelectorAll("[name=ticked]")) button.disabled = !ticked;
      form.querySelector("[data-ticked]").textContent = ticked ? `${ticked} ticked` : "";
    };
    form.addEventListener("change", ({ target }) => {
      if (target === all) for (const box of boxes) box.checked = all.checked;
      show();
    });
    addEventListener("pageshow", show);
  }

  for (const form of document.querySelectorAll("[data-keeps-file]")) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const button = form.querySelector("button");
      if (button.hasAttribute("aria-busy")) return;
      button.setAttribute("aria-busy", "true");
      try {
        // Following the redirect here would use up the notice that the next page shows.
        const response = await fetch(location.href, { method: "POST", body: new FormData(form), redirect: "manual" });
        if (response.type === "opaqueredirect") return location.assign(form.dataset.keepsFile);
        const page = await partOf(response, "main");
        const answers = page.querySelector("#answers");
        document.getElementById(answers ? "answers" : "main").replaceWith(answers ?? page);
        answers?.querySelector("[aria-invalid], [name=meaning]")?.focus();
      } catch {
        document.getElementById("answers").prepend(Object.assign(document.createElement("p"), {
          className: "field-error",
          role: "alert",
          textContent: "The file could not be sent. Choose it again, since it may have changed.",
        }));
      }
      button.removeAttribute("aria-busy");
    });
  }

  for (const field of document.querySelectorAll("[data-estimate]")) {
    let timer;
    const update = async () => {
      const count = field.value;
      const fresh = await partOf(await fetch(`${field.dataset.estimate}?${new URLSearchParams({ count })}`), "estimate");
      if (fresh && count === field.value) document.getElementById("estimate").replaceChildren(...fresh.childNodes);
    };
    field.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(update, TYPING_MS);
    });
  }
})();
