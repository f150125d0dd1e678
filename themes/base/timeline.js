// A quick way to any month, and from a month to those beside it. No page lists the months, so a new one rewrites none.
"use strict";

(() => {
  if (organiser.framed) return;
  const { root, load, element, icon, iconButton, notice, gettext } = organiser;
  const here = document.querySelector(".earlier")?.dataset.list;
  const named = (options) => new Intl.DateTimeFormat(document.documentElement.lang || "en", { ...options, timeZone: "UTC" });
  const short = named({ month: "short" }), long = named({ month: "long", year: "numeric" });
  const dayIn = (month) => new Date(`${month}-15T00:00Z`);
  const linkTo = (month, ...words) => element("a", { href: `${root}timeline/${month}/index.html` }, ...words);
  const inWords = (month) => (month.includes("-") ? long.format(dayIn(month)) : month === "undated" ? gettext("Undated") : month);

  /** The latest first, as "2006-05", a year alone, or "undated". */
  const months = async () => (await load("timeline/index")).below.map((folder) => folder.split("/")[1]);

  function year(number, known) {
    const cells = Array.from({ length: 12 }, (_, at) => {
      const month = `${number}-${String(at + 1).padStart(2, "0")}`, name = short.format(dayIn(month));
      if (!known.has(month)) return element("span", { ariaHidden: "true", ariaDisabled: "true" }, name);
      return Object.assign(linkTo(month, name), { ariaLabel: `${name} ${number}`, ariaCurrent: here === `timeline/${month}` ? "page" : null });
    });
    return element("li", {}, element("b", {}, known.has(number) ? linkTo(number, number) : number), ...cells);
  }

  async function choose() {
    const title = gettext("Go to a month"), close = iconButton("close", gettext("Close"), () => dialog.close());
    const dialog = element("dialog", { className: "months", ariaLabel: title }, element("header", {}, element("h2", {}, title), close));
    dialog.onclose = () => dialog.remove();
    dialog.onclick = ({ target }) => (target === dialog || target.matches("a")) && dialog.close();
    document.body.appendChild(dialog).showModal();
    (async function fill() {
      try {
        const known = new Set(await months()), years = new Set([...known].map((month) => month.match(/^\d+/)?.[0]).filter(Boolean));
        const undated = known.has("undated") ? [element("li", {}, linkTo("undated", inWords("undated")))] : [];
        dialog.append(element("ul", {}, ...[...years].map((each) => year(each, known)), ...undated));
        dialog.querySelector("[aria-current]")?.focus();
      } catch {
        dialog.append(notice(gettext("The rest of this list could not be loaded."), fill));
      }
    })();
  }

  async function offerNeighbours() {
    const all = await months(), at = all.indexOf(here.split("/")[1]), [later, earlier] = [all[at - 1], all[at + 1]];
    const links = [earlier && linkTo(earlier, icon("previous"), inWords(earlier)), later && linkTo(later, inWords(later), icon("next"))];
    document.querySelector(".neighbours")?.remove();
    if (at < 0 || !(earlier || later)) return;
    const buttons = links.filter(Boolean).map((link) => Object.assign(link, { className: "button" }));
    document.querySelector(".later").after(element("nav", { className: "neighbours", ariaLabel: gettext("Months") }, ...buttons));
  }

  document.addEventListener("click", ({ target }) => target.closest("[data-months]") && choose());
  if (here?.includes("/")) {
    const offer = () => offerNeighbours().catch(() => {}); // the button above says so, if it fails too
    addEventListener("organiser:refresh", offer);
    offer();
  }
})();
