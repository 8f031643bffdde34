// Looking up a match, and the picture of them all. Entries go by their place, the house last.
const form = document.forms[0];
const results = new DataView(Uint8Array.from(atob(contest.results), c => c.charCodeAt(0)).buffer);

// How often ONE beats OTHER, out of contest.whole. Only the triangle below the diagonal is stored.
function result(one, other) {
  if (one === other) return contest.whole / 2;
  if (one < other) return contest.whole - result(other, one);
  return results.getUint32(4 * (one * (one - 1) / 2 + other), true);
}

function verdict() {
  const sides = [form.one, form.other];
  if (sides.some(side => side.value === "")) return "";
  if (form.one.value === form.other.value) return "Choose two different entries.";
  // The marks around a name keep one in Arabic or Hebrew from reordering the sentence.
  const [one, other] = sides.map(side => `\u2068${side.selectedOptions[0].text}\u2069`);
  const rate = 100 * result(Number(form.one.value), Number(form.other.value)) / contest.whole;
  if (rate === 50) return `${one} and ${other} draw: each wins 50% of their games.`;
  const outcome = rate > 50 ? "beats" : "loses to";
  return `${one} ${outcome} ${other}, ${rate.toFixed(4)}% to ${(100 - rate).toFixed(4)}%.`;
}

function lookUp(one, other) {
  [form.one.value, form.other.value] = [one, other];
  form.onchange();
}

function paint(canvas) {
  const size = canvas.width, context = canvas.getContext("2d");
  const image = context.createImageData(size, size), pixels = new DataView(image.data.buffer);
  const shades = colours.map(colour => parseInt(colour + "ff", 16));
  for (let at = 0; at < size * size; at++) {
    const rate = result(Math.floor(at / size), at % size);
    pixels.setUint32(4 * at, shades[contest.steps.filter(step => step <= rate).length]);
  }
  context.putImageData(image, 0, 0);
  const place = (offset, whole) => Math.min(size - 1, Math.floor(size * offset / whole));
  canvas.onclick = event =>
    lookUp(place(event.offsetY, canvas.clientHeight), place(event.offsetX, canvas.clientWidth));
}

form.hidden = false;
form.onchange = () => { form.verdict.value = verdict(); };
// Going back refills the form without a change event, in some browsers only after pageshow.
onpageshow = () => setTimeout(form.onchange);
for (const cell of document.querySelectorAll("[data-places]")) {
  cell.onclick = () => lookUp(...cell.dataset.places.split(" "));
}
document.querySelectorAll("canvas").forEach(paint);
