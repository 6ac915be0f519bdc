// One listener serves every document, however many notebook cells hold this script.
window.corefListener ??= (event) => {
  const section = event.target.closest(".coref");
  if (!section || event.target.matches("input")) return;
  const target = event.target.closest("[data-entity]");
  const previous = section.querySelector(".current");
  const entity = target && target !== previous ? target.dataset.entity : null;
  const mentions = [];
  for (const element of section.querySelectorAll("[data-entity]")) {
    const followed = element.dataset.entity === entity || element.dataset.gold === entity;
    element.classList.toggle("followed", followed);
    if (element.matches("button")) element.setAttribute("aria-pressed", followed);
    else if (followed) mentions.push(element);
  }
  section.classList.toggle("following", entity !== null);
  previous?.classList.remove("current");
  if (entity === null) return;
  // An entity's button steps through its mentions.
  const next = mentions[(mentions.indexOf(previous) + 1) % mentions.length];
  const current = target.matches("button") ? next : target;
  current.classList.add("current");
  current.scrollIntoView({ block: "nearest" });
};
document.addEventListener("click", window.corefListener);

window.corefSearch ??= (event) => {
  if (!event.target.matches(".coref nav input")) return;
  const wanted = event.target.value.trim().toLowerCase();
  for (const button of event.target.parentElement.querySelectorAll("button")) {
    const known = `${button.title} ${button.querySelector("small").textContent}`;
    button.hidden = !known.toLowerCase().includes(wanted);
  }
};
document.addEventListener("input", window.corefSearch);
