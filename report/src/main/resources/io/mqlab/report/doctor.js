// Tells a heat map's figures to those who cannot hover.

for (const map of document.querySelectorAll(".heat")) {
  const choose = (square) => {
    if (!square?.title) return;
    map.querySelector(".chosen")?.classList.remove("chosen");
    square.classList.add("chosen");
    map.querySelector("[role=status]").textContent = square.title;
  };
  map.addEventListener("click", (event) => choose(event.target));
  map.addEventListener("keydown", ({ key, target }) => {
    const sibling = { ArrowRight: "nextElementSibling", ArrowLeft: "previousElementSibling" }[key];
    const chosen = target.querySelector(".chosen");
    if (sibling) choose(chosen ? chosen[sibling] : target.firstElementChild);
  });
}
