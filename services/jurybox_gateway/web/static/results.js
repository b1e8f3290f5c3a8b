// A search reads a stretch of the run at a time. This reads on until the page is full or the run ends.
"use strict";

(async () => {
  const ENOUGH_ROWS = 25;
  const rows = document.querySelector("#items tbody");
  const paging = document.querySelector("[data-searching]");
  if (!rows || !paging) return;

  const previous = paging.querySelector(".actions > :first-child");
  let next;
  while (rows.children.length < ENOUGH_ROWS && (next = paging.querySelector("[rel=next]"))) {
    const response = await fetch(next.href);
    if (!response.ok) return; // the link is still there, and its page says what is wrong
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    rows.append(...page.querySelectorAll("#items tbody tr"));
    paging.replaceChildren(...page.getElementById("paging").children);
    paging.querySelector(".actions > :first-child").replaceWith(previous);
  }
  if (!rows.children.length) {
    const cell = Object.assign(rows.insertRow().insertCell(), { colSpan: 4 });
    cell.textContent = "No items match. Try fewer filters, or other words.";
  }
})();
