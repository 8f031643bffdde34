// Every page works without this.
for (const input of document.querySelectorAll("input[data-most]")) {
  input.addEventListener("change", () => {
    const isTooBig = input.files[0]?.size > Number(input.dataset.most);
    input.setCustomValidity(isTooBig ? "That file is over the limit of 1 MB. Is it the right one?" : "");
    input.reportValidity();
  });
}
for (const button of document.querySelectorAll("[data-ask]")) {
  button.addEventListener("click", event => confirm(button.dataset.ask) || event.preventDefault());
}
