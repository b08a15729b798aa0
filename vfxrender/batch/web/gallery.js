document.querySelector("input").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const card of document.querySelectorAll("article")) {
    card.hidden = !card.dataset.name.toLowerCase().includes(wanted);
  }
});
