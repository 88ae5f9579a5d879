// What print.css cannot do: take the theme's light colours, and gather the answers at the end.
addEventListener("beforeprint", () => {
  const settings = document.documentElement.dataset;
  const theme = settings.theme;
  settings.theme = "light";

  const answers = Object.assign(document.createElement("section"), { className: "answers" });
  for (const answer of document.querySelectorAll(".quick-question, .tag_hide-cell, .model-answer")) {
    const heading = answer.closest("section").querySelector("h1, h2, h3, h4, h5");
    const label = document.createElement("h3");
    label.textContent = heading.textContent.replace(/#$/, "");
    answers.append(label, answer.cloneNode(true));
  }
  if (answers.children.length) {
    answers.insertAdjacentHTML("afterbegin", "<h2>Answers</h2>");
    for (const fold of answers.querySelectorAll("details")) fold.open = true;
    document.querySelector("article.bd-article").append(answers);
  }

  const restore = () => {
    settings.theme = theme;
    answers.remove();
  };
  addEventListener("afterprint", restore, { once: true });
});
