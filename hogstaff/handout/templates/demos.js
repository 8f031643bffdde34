// The demos look the rules up in TABLES, so nothing here will help you to write hog.py.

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
pigOut.elements.roll.addEventListener("click", () => pigOut.querySelectorAll(".die").forEach(roll));

demo("free-bacon", ([theirs], tray) => {
  const bacon = TABLES.bacon[theirs];
  const largest = String(bacon - 1);
  tray.replaceChildren(...[...String(theirs)].map((digit, place, digits) => {
    const tile = document.createElement("span");
    tile.className = place === digits.indexOf(largest) ? "digit largest" : "digit";
    tile.textContent = digit;
    return tile;
  }));
  return [`The largest digit is ${largest}.`, `Rolling no dice scores ${points(bacon)}.`];
});

demo("hog-wild", ([mine, theirs], tray) => {
  const sides = TABLES.sides[mine + theirs];
  const [working, verdict] = {
    4: ["a multiple of 7. Hog Wild!", "You roll four-sided dice."],
    6: ["not a multiple of 7.", "You roll six-sided dice."],
  }[sides];
  layDice(tray, 3, sides, [3, 4, 2]);
  return [`${mine} + ${theirs} = ${mine + theirs}, which is ${working}`, verdict];
});

demo("swine-swap", (scores, tray) => {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const isListed = TABLES.swaps.includes(scores.join(":"));
  if (isListed) scores.reverse();
  scores.forEach((score, place) => {
    tray.querySelectorAll("i")[place].style.width = `${Math.min(100, 100 * score / TABLES.goal)}%`;
    tray.querySelectorAll("b")[place].textContent = score;
  });
  const winner = scores[0] === high ? " You win!" : " Your opponent wins!";
  return [
    isListed ? `${high} is double ${low}. Swine Swap!` : "Neither score is double the other.",
    `You have ${scores[0]} and your opponent has ${scores[1]}.${high < TABLES.goal ? "" : winner}`,
  ];
});
