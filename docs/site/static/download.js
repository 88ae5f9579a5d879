// A lesson's download button loads a script that holds the notebook, and that calls saveFile.
function loadScript(src) {
  document.head.append(Object.assign(document.createElement("script"), { src }));
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
