// A tap on a line brings the comment box to it. Without this, its number is typed.
const composer = document.getElementById("composer"), pane = document.querySelector(".code > .listing");
pane?.addEventListener("click", event => {
  const line = event.target.closest(".line");
  if (!line || String(getSelection())) return;
  line.after(composer);
  composer.querySelector("[name=line]").value = line.id.slice(1);
  composer.querySelector("[name=comment]").focus();
});

// The starter's own text comes first, so begin at the first remark, or else at the first answer.
const start = pane?.querySelector(".marked") ?? pane?.querySelector(".defined")?.closest(".line");
if (start && !location.hash) pane.scrollTop = start.offsetTop - 90;

// Marks that were typed and not saved are not left behind in silence.
const marking = document.getElementById("marking");
let isUnsaved = Boolean(document.getElementById("troubles"));
marking.addEventListener("input", event => { isUnsaved ||= Boolean(event.target.name); });
marking.addEventListener("submit", () => { isUnsaved = false; });
addEventListener("beforeunload", event => { if (isUnsaved) event.preventDefault(); });
