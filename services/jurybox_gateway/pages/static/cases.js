// Filters and pages the list of cases. It only moves elements that are already in the file, and never builds HTML.
(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const list = byId("list");
  if (!list) return;

  const form = byId("filters");
  const pageSize = Number(list.dataset.pageSize);
  const words = (text) => text.split(/\s+/).filter(Boolean);
  const number = (count) => count.toLocaleString("en");
  // Case and accents are ignored, so that "αδεια" finds "Άδεια".
  const fold = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");

  const cases = [...list.children, ...byId("later-cases").content.children].map((element) => ({
    element,
    findings: words(element.dataset.findings).map((finding) => finding.split(":")),
    locale: element.dataset.locale,
    tags: words(element.dataset.tags),
  }));
  let matching = cases;
  let page = 0;

  function textOf(entry) {
    entry.text ??= fold([...entry.element.querySelectorAll("bdi, [dir=auto]")].map((part) => part.textContent).join("\n"));
    return entry.text;
  }

  function hasFinding(entry, { kind, subject }) {
    // A case with no response has no subject: it is unscored under every rubric.
    const unanswered = (about) => kind && !about && subject.startsWith("rubric/");
    return entry.findings.some(
      ([found, about]) => (!kind || found === kind) && (!subject || about === subject || unanswered(about)),
    );
  }

  function filter(wanted = Object.fromEntries(new FormData(form))) {
    const terms = words(fold(wanted.text));
    matching = cases.filter(
      (entry) =>
        hasFinding(entry, wanted) &&
        (!wanted.locale || entry.locale === wanted.locale) &&
        (!wanted.tag || entry.tags.includes(wanted.tag)) &&
        terms.every((term) => textOf(entry).includes(term)),
    );
    byId("clear").hidden = !Object.values(wanted).some(Boolean);
    show(0);
  }

  function status(first, last) {
    const where = byId("left-out") ? " in this file" : "";
    if (!matching.length) return `No cases${where} match these filters.`;
    const total = `${number(matching.length)} ${matching.length === 1 ? "case" : "cases"}${where}`;
    return matching.length > pageSize ? `${number(first)}–${number(last)} of ${total}` : total;
  }

  function show(wantedPage) {
    page = wantedPage;
    const pages = Math.ceil(matching.length / pageSize);
    const shown = matching.slice(page * pageSize, (page + 1) * pageSize);
    list.replaceChildren(...shown.map((entry) => entry.element));
    byId("status").textContent = status(page * pageSize + 1, page * pageSize + shown.length);
    byId("page").textContent = `Page ${page + 1} of ${pages}`;
    byId("pager").hidden = pages < 2;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page >= pages - 1;
    byId("expand").hidden = !shown.length;
    nameExpandButton();
  }

  const allOpen = () => [...list.children].every((element) => element.open);
  const nameExpandButton = () => (byId("expand").textContent = allOpen() ? "Close all" : "Open all");

  function turn(step) {
    show(page + step);
    byId("status").focus({ preventScroll: true });
    byId("status").scrollIntoView();
  }

  form.addEventListener("input", () => filter());
  form.addEventListener("submit", (event) => event.preventDefault());
  list.addEventListener("toggle", nameExpandButton, true);
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  byId("clear").addEventListener("click", () => {
    form.reset();
    filter();
    form.elements.kind.focus();
  });
  byId("expand").addEventListener("click", () => {
    const open = !allOpen();
    for (const element of list.children) element.open = open;
  });
  for (const link of document.querySelectorAll("a[data-kind]")) {
    link.addEventListener("click", () => {
      const wanted = { text: "", tag: "", ...link.dataset };
      for (const [name, value] of Object.entries(wanted)) form.elements[name].value = value;
      // Not read back from the form: a choice that it lacks must match nothing, rather than everything.
      filter(wanted);
    });
  }

  form.hidden = false;
  show(0);
})();
