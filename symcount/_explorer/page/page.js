// Draws what the server says. No rule of a game is here, and all text goes in as text.
// A move is "4", or with either piece "X4".

const $ = (id) => document.getElementById(id);
const CELL = 100;

let state; // what the address holds: game, moves, at, engine and slips
let position; // the server's word on it
let judged = []; // the review, by the number of each move
let latest = 0; // of the positions that were asked for, only this one is drawn
const work = {}; // for each kind of request, the way to stop it

// Talking to the server

async function post(question, game, moves, signal) {
  const response = await fetch(`api/${question}`, {
    method: "POST",
    body: JSON.stringify({ game, moves }),
    signal,
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Gives each line to `take`, while a note says what is under way. It ends "done", "failed" or "stopped". */
async function follow(question, moves, what, take) {
  stop(question);
  const { signal } = (work[question] = new AbortController());
  const note = $(`${question}-note`);
  note.textContent = `Working out ${what}…`;
  try {
    for await (const line of linesOf(await post(question, state.game, moves, signal))) {
      signal.throwIfAborted();
      if (line.out_of_reach) throw new Error(`Out of reach: ${what} (${line.out_of_reach}).`);
      if (line.error) throw new Error(line.error);
      take(line);
    }
    signal.throwIfAborted();
    note.textContent = "";
    return "done";
  } catch (error) {
    if (signal.aborted) return "stopped";
    note.textContent = explained(error);
    return "failed";
  }
}

function stop(...questions) {
  for (const question of questions) {
    work[question]?.abort();
    $(`${question}-note`).textContent = "";
  }
}

const explained = (error) => (error instanceof TypeError ? "The server does not answer." : error.message);

// Moving about

/** Shows another position. `moves` may be pasted text. If the server refuses it, the old one stays. */
async function go(change, howToWrite = "replaceState") {
  const { game, moves, at } = { ...state, ...change };
  const [ticket, isText] = [++latest, typeof moves === "string"];
  try {
    const found = await (await post("position", game, isText ? moves : moves.slice(0, at))).json();
    if (ticket !== latest) return false;
    position = found;
  } catch (error) {
    if (ticket === latest) $("error").textContent = explained(error);
    return false;
  }
  const old = state;
  state = { ...old, ...change, at: position.moves.length }; // a best line may have grown meanwhile
  state.moves = [...position.moves, ...(isText ? [] : state.moves.slice(at))];
  if (game !== old?.game) {
    stop("line", "review");
    judged = [];
    drawRules();
  } else if (`${state.moves}` !== `${old.moves}`) {
    stop("line", "review");
    const firstChange = [...state.moves, null].findIndex((move, i) => move !== old.moves[i]);
    judged = judged.slice(0, firstChange);
  }
  $("error").textContent = "";
  writeAddress(howToWrite);
  drawPosition();
  return true;
}

function play(move) {
  const { moves, at } = state;
  return go({ moves: move === moves[at] ? moves : [...moves.slice(0, at), move], at: at + 1 });
}

function writeAddress(how) {
  history[how](null, "", `#${new URLSearchParams({ ...state, moves: state.moves.join(" ") })}`);
}

function readAddress(start) {
  const given = new URLSearchParams(location.hash.slice(1));
  const moves =
    given.has("game") || given.has("moves") ? (given.get("moves")?.match(/\S+/g) ?? []) : start.moves;
  const at = /^\d+$/.test(given.get("at")) ? Number(given.get("at")) : moves.length;
  return {
    game: given.get("game") ?? start.game,
    moves,
    at,
    engine: given.get("engine") ?? "",
    slips: given.get("slips") ?? "0",
  };
}

async function reply() {
  const any = (choices) => choices[Math.floor(Math.random() * choices.length)];
  const atRandom = () => play(any(position.classes.flat()));
  if (Math.random() < state.slips) return atRandom();
  if ((await follow("best", state.moves, "the engine's move", ({ best }) => play(any(best)))) === "failed") {
    const why = $("best-note").textContent;
    if (await atRandom()) $("best-note").textContent = `${why} It played at random.`;
  }
}

function bestLine() {
  let line = position.moves;
  stop("review");
  judged = judged.slice(0, line.length);
  follow("line", line, "the best line", ({ best }) => {
    state.moves = line = [...line, best[0]];
    writeAddress("replaceState");
    drawPlayed();
  });
}

async function review(text) {
  if (text.trim() && !(await go({ moves: text, engine: "" }, "pushState"))) return;
  const end = await follow("review", state.moves, "the review", (move) => {
    judged[move.number] = move;
    drawPlayed();
  });
  if (end === "done" && !judged.some((move) => move.better))
    $("review-note").textContent = "No move gave anything away.";
}

// Drawing

function make(tag, attributes = {}, ...children) {
  const isSvg = /^(svg|g|rect|path|circle|polyline|text)$/.test(tag);
  const element = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const cellOf = (move) => Number(move.replace(/^[XO]/, ""));
const markOf = (move) => move.match(/^[XO]?/)[0];
const isOnTheBoard = (move) => ["", $("mark").value].includes(markOf(move)); // one piece at a time
const nameOf = (move) => markOf(move) + (position.names[cellOf(move)] ?? move);
const letterOf = (n) => (n < 26 ? "" : letterOf(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));
const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

/** Gives the cells. */
function drawBoard(svg, marks) {
  const spots = position.spots.map((spot) => spot.map((n) => n * CELL * (position.lines.length ? 1.35 : 1)));
  const [width, height] = [0, 1].map((axis) => Math.max(...spots.map((spot) => spot[axis])) + CELL);
  const lines = position.lines.map((line) =>
    make("polyline", { points: line.map((cell) => spots[cell].map((n) => n + CELL / 2)) }),
  );
  const cells = [...marks].map((mark, cell) =>
    make(
      "g",
      { transform: `translate(${spots[cell]})`, class: mark === "#" ? "blocked" : "" },
      make("rect", { x: 3, y: 3, width: 94, height: 94, rx: 12 }),
      mark === "X"
        ? make("path", { d: "M28 28l44 44m0-44l-44 44" })
        : mark === "O"
          ? make("circle", { cx: 50, cy: 50, r: 25 })
          : "",
    ),
  );
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren(...lines, ...cells);
  return cells;
}

function drawPosition() {
  const { classes, moves, turn } = position;
  const focused =
    $("board").contains(document.activeElement) && position.spots[document.activeElement.dataset.cell];
  const cells = drawBoard($("board"), position.board);
  const views = drawClasses(cells);
  if (moves.length) cells[cellOf(moves.at(-1))].classList.add("last");
  $("board").classList.toggle("gravity", position.columns.length > 0);
  if (focused) focusNear(focused);
  document.body.classList.toggle("hints", $("hints").checked);
  $("status").textContent = position.status;
  $("engine").value = state.engine;
  $("slips").value = state.slips;
  drawOrbit();
  drawPlayed();
  stop("values", "counts", "best");
  if (!classes.length) return;
  if (state.engine === turn && state.at === state.moves.length) return reply();
  if (!$("hints").checked) return;
  follow("values", moves, "the missing values and distances", (line) => drawValue(views[line.class], line));
  follow("counts", moves, "games and odds", (line) => drawCounts(views[line.class], line));
}

/** Gives each class's row of the table, and its cells on the board. */
function drawClasses(cells) {
  const { classes } = position;
  const views = classes.map((members, number) => {
    const letter = letterOf(number);
    const buttons = members.map((move) => make("button", { onclick: () => play(move) }, nameOf(move)));
    const row = make(
      "tr",
      {},
      make("td", {}, letter),
      make("td", {}, ...buttons),
      ...[..."···"].map((dot) => make("td", {}, dot)),
    );
    const shown = members.filter(isOnTheBoard).map((move) => drawMove(cells, move, letter));
    const twins = [row, ...shown];
    for (const each of twins) {
      each.onpointerenter = () => twins.forEach((twin) => twin.classList.add("twin"));
      each.onpointerleave = () => twins.forEach((twin) => twin.classList.remove("twin"));
    }
    return { row, shown };
  });
  $("piece").hidden = !classes.some(([move]) => markOf(move));
  $("choices").hidden = !classes.length;
  $("classes-title").textContent =
    `${counted(classes.flat().length, "move")} in ${counted(classes.length, "class", "classes")}`;
  $("classes").replaceChildren(...views.map((view) => view.row));
  return views;
}

/** Makes its cell a button. Under gravity, the whole column takes the click. */
function drawMove(cells, move, letter) {
  const number = cellOf(move);
  for (const each of position.columns.find((column) => column.includes(number)) ?? [number]) {
    cells[each].onclick = () => play(move);
    cells[each].classList.add("playable");
  }
  const cell = cells[number];
  cell.setAttribute("role", "button");
  cell.setAttribute("tabindex", 0);
  cell.dataset.cell = number;
  cell.ariaLabel = cell.dataset.label = `${nameOf(move)}, class ${letter}`;
  cell.append(
    make("text", { x: 22, y: 24, class: "letter" }, letter),
    make("text", { x: 75, y: 24, class: "name" }, position.names[number]),
    make("text", { x: 50, y: 59, class: "verdict" }),
    make("text", { x: 50, y: 84, class: "distance" }),
  );
  return cell;
}

function drawValue({ row, shown }, { value, plies }) {
  const [kind, sign] =
    value === "Draw" ? ["draw", "="] : value === position.turn ? ["win", "▲"] : ["loss", "▼"];
  const distance = plies === undefined ? "" : `in ${plies + 1}`;
  row.cells[2].textContent = `${sign} ${value === "Draw" ? "draw" : `${value} wins`} ${distance}`;
  row.cells[2].className = kind;
  for (const cell of shown) {
    cell.classList.add(kind);
    cell.querySelector(".verdict").textContent = `${sign} ${kind}`;
    cell.querySelector(".distance").textContent = distance;
    cell.ariaLabel = `${cell.dataset.label}: ${kind} ${distance}`.trim();
  }
}

function drawCounts({ row }, { games, odds }) {
  const inFull = (count) => BigInt(count).toLocaleString("en");
  const short = (count) =>
    count.length < 10 ? inFull(count) : BigInt(count).toLocaleString("en", { notation: "scientific" });
  row.cells[3].textContent = short(games.total);
  row.cells[3].title = `X wins ${inFull(games.x_wins)}, O wins ${inFull(games.o_wins)}, draws ${inFull(games.draws)}`;
  row.cells[4].textContent = `${[odds.x_wins, odds.draws, odds.o_wins].map((p) => Math.round(100 * p)).join(" · ")}%`;
}

function drawOrbit() {
  const { orbit, multiplicity, group_order: order, canonical } = position;
  const boards = orbit.map((marks) => make("svg", { role: "img", "aria-label": marks }));
  boards.forEach((svg, i) => drawBoard(svg, orbit[i]));
  $("orbit").replaceChildren(...boards);
  $("orbit").className = orbit[0].length <= 16 ? "small" : "";
  $("orbit-title").textContent = `Multiplicity ${multiplicity.toLocaleString("en")}`;
  $("canonical").textContent =
    `Under the game's ${counted(order, "symmetry", "symmetries")}, this position's orbit has ${counted(multiplicity, "board")}` +
    `${orbit.length < multiplicity ? ` (${orbit.length} shown)` : ""} with one future. ` +
    `The first is the canonical one${canonical.length < 60 ? `: ${canonical}` : "."}`;
}

function drawPlayed() {
  const { moves, at } = state;
  const labels = [
    "Start",
    ...moves.map((move, i) => nameOf(move) + (judged[i]?.better ? "?" : judged[i] ? " ✓" : "")),
  ];
  $("played").replaceChildren(
    ...labels.map((label, i) =>
      make(
        "li",
        {},
        make(
          "button",
          {
            onclick: () => go({ at: i }),
            class: `${i > at ? "ahead" : ""} ${judged[i - 1]?.better ? "mistake" : ""}`,
            ...(i === at && { "aria-current": "step" }),
          },
          label,
        ),
      ),
    ),
  );
  const result = (value) => (value === "Draw" ? "a draw" : `a win for ${value}`);
  $("mistakes").replaceChildren(
    ...judged
      .filter((each) => each.better)
      .map(({ number, player, move, before, after, better }) =>
        make(
          "li",
          {},
          `Move ${number + 1}: ${player}'s ${nameOf(move)} turned ${result(before)} into ${result(after)}. Better was ${nameOf(better)}.`,
        ),
      ),
  );
  $("back").disabled = !at;
  $("forward").disabled = at >= moves.length;
  $("line").disabled = !position.classes.length;
}

function drawRules() {
  const { game, rules } = position;
  $("rules").textContent = rules;
  $("named").value = state.game;
  if (!$("named").value) $("named").selectedIndex = 0;
  $("file").value = JSON.stringify(game);
  const example = position.classes.slice(0, 3).map(([move]) => nameOf(move));
  $("pasted").placeholder = `Paste a game, such as ${example.join(", ")}`;
  for (const field of $("variants").querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = game[field.name] ?? field.name === "diagonals";
    else field.value = [game[field.name] ?? ""].flat().join(field.name === "shape" ? "x" : " ");
  }
}

function rulesFromForm() {
  const numbers = (words) => words.map((word) => (/^\d+$/.test(word) ? Number(word) : word));
  const game = {};
  for (const { name, type, checked, value } of $("variants").querySelectorAll("[name]")) {
    if (type === "checkbox") game[name] = checked;
    else if (name === "shape") game.shape = numbers(value.trim().split(/\s*[x×*]\s*/i));
    else if (name === "blocked") game.blocked = numbers(value.match(/[^\s,]+/g) ?? []);
    else if (value.trim()) game[name] = numbers([value.trim()])[0];
  }
  if (game.pattern) delete game.k;
  return JSON.stringify(game);
}

// The keyboard

/** The nearest move to a spot. Given a direction, the nearest that lies that way. */
function focusNear([x, y], [dx, dy] = [0, 0]) {
  const ways = [...$("board").querySelectorAll("[role=button]")].map((cell) => {
    const [toX, toY] = position.spots[cell.dataset.cell];
    return { cell, ahead: (toX - x) * dx + (toY - y) * dy, far: Math.hypot(toX - x, toY - y) };
  });
  const onTheWay = ways.filter(({ ahead }) => ahead > 0 || !(dx || dy));
  const cost = ({ ahead, far }) => (position.columns.length && dx ? ahead + far / 100 : 3 * far - 2 * ahead);
  onTheWay.sort((a, b) => cost(a) - cost(b))[0]?.cell.focus();
}

function onKey(event) {
  const { key, target } = event;
  if (
    !position ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target.matches("input:not([type=checkbox]), textarea, select")
  )
    return;
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const button = { "[": "back", "]": "forward", b: "line", B: "line" }[key];
  const spot = position.spots[target.dataset.cell];
  const named = position.classes
    .flat()
    .find((move) => position.names[cellOf(move)] === key && isOnTheBoard(move));
  if (way && spot) focusNear(spot, way);
  else if (way) focusNear([0, 0]);
  else if (spot && (key === "Enter" || key === " ")) target.onclick();
  else if (button) $(button).click();
  else if (named && position.columns.length) play(named);
  else return;
  event.preventDefault();
}

// Starting

const start = await (await fetch("api/start")).json();
const newGame = (game) => go({ game, moves: [], at: 0, engine: "", slips: "0" }, "pushState");
addEventListener("submit", (event) => event.preventDefault());
$("named").append(
  make("option", { value: "", disabled: "" }, "other rules"),
  ...start.names.map((name) => make("option", {}, name)),
);
$("named").onchange = () => newGame($("named").value);
$("variants").onsubmit = () => newGame(rulesFromForm());
$("custom").onsubmit = () => newGame($("file").value);
$("review").onsubmit = () => review($("pasted").value);
$("back").onclick = () => go({ at: state.at - 1 });
$("forward").onclick = () => go({ at: state.at + 1 });
$("line").onclick = bestLine;
$("mark").onchange = $("hints").onchange = drawPosition;
$("engine").onchange = $("slips").onchange = () => go({ engine: $("engine").value, slips: $("slips").value });
onkeydown = onKey;
onhashchange = () => go(readAddress(start));
if (!(await go(readAddress(start)))) {
  const why = $("error").textContent;
  await newGame(start.game);
  $("error").textContent = `The address cannot be shown: ${why}`;
}
