// The demos look the rules up in TABLES, so nothing here will help you to write hog.py.

const DOUBLE_TAP_MS = 400;
const points = (count) => `${count} point${count === 1 ? "" : "s"}`;
const anyFace = (sides) => Math.ceil((1 - Math.random()) * sides);

// Bring a form to life. DESCRIBE gets its numbers and its tray, and returns [working, verdict].
function demo(id, describe) {
  const form = document.getElementById(id);
  const fields = [...form.querySelectorAll("input")];
  const refresh = () => {
    const wrong = fields.find((field) => !field.validity.valid);
    form.classList.toggle("waiting", Boolean(wrong));
    const [working, verdict] = wrong
      ? ["", `Type a whole number from ${wrong.min} to ${wrong.max}.`]
      : describe(fields.map((field) => field.valueAsNumber), form.querySelector(".tray"));
    const strong = document.createElement("strong");
    strong.textContent = verdict;
    form.elements.verdict.replaceChildren(`${working} `, strong);
  };
  for (const example of form.querySelectorAll("button[value]")) {
    example.addEventListener("click", () => {
      example.value.split(" ").forEach((value, place) => { fields[place].value = value; });
      refresh();
    });
  }
  form.noValidate = true;
  form.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", refresh);
  form.hidden = false;
  return form;
}

function showFace(die, face) {
  die.dataset.face = die.textContent = face;
  die.setAttribute("aria-label", `${die.dataset.sides}-sided die showing ${face}. Roll again`);
}

function turnDie(die, face) {
  showFace(die, face);
  die.dispatchEvent(new Event("input", { bubbles: true }));
}

function roll(die) {
  turnDie(die, anyFace(die.dataset.sides));
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) {
    die.animate({ transform: ["rotate(-200deg) scale(.6)", "none"] }, { duration: 300, easing: "ease-out" });
  }
}

// Make TRAY hold COUNT dice, keeping those that are there, and return what they show.
function layDice(tray, count, sides, firstFaces) {
  for (const [place, die] of [...tray.children].entries()) {
    if (place >= count || Number(die.dataset.sides) !== sides) die.remove();
  }
  while (tray.children.length < count) {
    const die = document.createElement("button");
    die.type = "button";
    die.className = "die";
    die.dataset.sides = sides;
    showFace(die, firstFaces[tray.children.length] || anyFace(sides));
    die.addEventListener("click", () => roll(die));
    die.addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!isShortcut && event.key >= 1 && event.key <= sides) turnDie(die, Number(event.key));
    });
    tray.append(die);
  }
  return [...tray.children].map((die) => Number(die.dataset.face));
}

function describeRoll(faces) {
  const [lowest, ...rest] = [...faces].sort();
  const worth = { 1: 1 }[lowest] || rest.reduce((left, right) => left + right, lowest);
  const sum = rest.length ? `${faces.join(" + ")} = ${worth}.` : `The die shows ${worth}.`;
  return [{ 1: "A die shows 1. Pig Out!" }[lowest] || sum, `The turn scores ${points(worth)}.`];
}

const pigOut = demo("pig-out", ([count], tray) => describeRoll(layDice(tray, count, 6, [4, 2, 6, 3])));
const rollAll = (within) => within.querySelectorAll(".die").forEach(roll);
pigOut.elements.roll.addEventListener("click", () => rollAll(pigOut));
for (const tray of document.querySelectorAll(".demo .tray")) {
  let [first, second] = [{}, {}];
  tray.addEventListener("pointerdown", (press) => { [first, second] = [second, press]; });
  const rollAllUnlessMoved = () => {
    // A rolling die shrinks, so a second tap on the same spot may reach the tray.
    if ([first.target, tray].includes(second.target)) rollAll(tray);
  };
  tray.addEventListener("dblclick", rollAllUnlessMoved);
  // Not every browser turns two taps into a dblclick.
  tray.addEventListener("touchend", () => {
    if (second.timeStamp - first.timeStamp < DOUBLE_TAP_MS) rollAllUnlessMoved();
  });
}

demo("free-bacon", ([theirs]) =>
  [`Free Bacon is ${TABLES.baconReasons[theirs]}.`, `Rolling no dice scores ${points(TABLES.bacon[theirs])}.`]);

// Return whether RULE holds at the scores A and B, and a sentence that says why.
function lookUp(rule, a, b) {
  const holds = rule.rows[a][b] === "1";
  const [low, high] = [Math.min(a, b), Math.max(a, b)];
  const [a_ones, b_ones] = [a, b].map((score) => Number(String(score).slice(-1)));
  const named = { a, b, low, high, a_ones, b_ones, sum: a + b, gap: high - low, ones_sum: a_ones + b_ones };
  const why = rule.reasons[Number(holds)].replace(/{(\w+)}/g, (_, name) => named[name]);
  return [holds, `${why[0].toUpperCase()}${why.slice(1)}.`];
}

demo("hog-wild", ([mine, theirs], tray) => {
  const [isWild, why] = lookUp(TABLES.wild, mine, theirs);
  layDice(tray, 3, isWild ? 4 : 6, [3, 4, 2]);
  return isWild ? [`${why} Hog Wild!`, "You roll four-sided dice."] : [why, "You roll six-sided dice."];
});

demo("swine-swap", (scores, tray) => {
  const high = Math.max(...scores);
  const [swaps, why] = lookUp(TABLES.swap, ...scores);
  if (swaps) scores.reverse();
  scores.forEach((score, place) => {
    tray.querySelectorAll("i")[place].style.width = `${Math.min(100, 100 * score / TABLES.goal)}%`;
    tray.querySelectorAll("b")[place].textContent = score;
  });
  const winner = scores[0] === high ? " You win!" : " Your opponent wins!";
  return [
    swaps ? `${why} Swine Swap!` : why,
    `You have ${scores[0]} and your opponent has ${scores[1]}.${high < TABLES.goal ? "" : winner}`,
  ];
});
