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

// The page doesn't wait for new questions, so they are fetched. What has been typed stays.
async function fetchQuestions(pause) {
  await new Promise(wake => setTimeout(wake, pause));
  const page = await (await fetch(marking.action)).text();
  const shown = document.getElementById("questions");
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("questions");
  if (fresh?.dataset.file !== shown.dataset.file) return;
  if (fresh.querySelector("#setting")) fetchQuestions(1.5 * pause);
  else shown.replaceWith(fresh);
}
if (document.getElementById("setting")) fetchQuestions(200);
