"use strict";
// Names and data reach the page as text nodes alone, never as markup.

const $ = id => document.getElementById(id);
const mostShown = 1000;
// The colours of Okabe and Ito, for readers who are colour-blind.
const colours = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442"];
let models = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

const aside = text => element("p", "aside", text);
const cell = x => typeof x === "number" && !Number.isInteger(x) ? String(Number(x.toPrecision(Math.abs(x) < 1 ? 4 : 7))) : String(x ?? "");
const percent = p => p == null ? "" : (100 * p).toFixed(1) + "%";
const firstOf = (list, what) => list.length > mostShown ? aside(`These are the first ${mostShown} of ${list.length} ${what}.`) : "";

function grid(heads, items, cells) {
  const line = (tag, values) => element("tr", "", ...values.map(x => element(tag, "", cell(x))));
  const lines = items.slice(0, mostShown).map((item, i) => line("td", cells(item, i)));
  return element("div", "", element("div", "scroll", element("table", "", line("th", heads), ...lines)), firstOf(items, "rows"));
}

// band draws each state's share of the rows, stacked, from the first row on the left to the last.
function band(states, rows, share) {
  const width = Math.min(rows, 1600), canvas = Object.assign(element("canvas", ""), {width, height: 100, role: "img"});
  const pen = canvas.getContext("2d");
  canvas.style.imageRendering = "pixelated";
  for (let x = 0; x < width; x++) {
    const from = Math.floor(x * rows / width), to = Math.floor((x + 1) * rows / width);
    let top = 0;
    states.forEach((_, state) => {
      let height = 0;
      for (let row = from; row < to; row++) height += share(row, state) * 100 / (to - from);
      pen.fillStyle = colours[state % colours.length];
      pen.fillRect(x, Math.round(top), 1, Math.round(top + height) - Math.round(top));
      top += height;
    });
  }
  const keys = states.slice(0, colours.length).map((name, state) => {
    const swatch = element("i", "");
    swatch.style.background = colours[state];
    return element("span", "", swatch, "state " + name);
  });
  canvas.ariaLabel = `The states of rows 1 to ${rows}`;
  return element("div", "", element("p", "legend", ...keys), canvas, aside(`Rows 1 to ${rows}, from left to right.`));
}

const beliefs = (states, rows) => [
  band(states, rows.length, (row, state) => rows[row][state]),
  grid(["row", ...states.map(name => "state " + name)], rows, (row, i) => [i + 1, ...row.map(percent)]),
];

function stays(path) {
  const found = [];
  path.forEach((state, row) => state === path[row - 1] ? found.at(-1).to++ : found.push({state, from: row + 1, to: row + 1}));
  return found;
}

function outcome({name, probabilities, ...figures}) {
  if (probabilities) return Object.entries(probabilities).map(([symbol, p]) => [`${name}: ${symbol}`, percent(p)]);
  return Object.entries(figures).map(([figure, x]) => [`${name}: ${figure}`, x]);
}

const word = (text, tag) => element("span", "word", text, element("small", "", tag ?? ""));

const operations = {
  decode: {
    question: "the likeliest state of each row",
    show: ({path}, {states}) => [
      band(states, path.length, (row, state) => path[row] === states[state]),
      grid(["from row", "to row", "state"], stays(path), s => [s.from, s.to, s.state]),
    ],
  },
  posterior: {question: "probabilities, from all rows", show: a => beliefs(a.states, a.smoothed)},
  filter: {question: "probabilities, from the rows so far", show: a => beliefs(a.states, a.filtered)},
  score: {
    question: "how well the model fits",
    show: a => [grid(["sequence", "rows", "log-likelihood"], a.sequences, (s, i) => [s.sequence ?? i + 1, s.steps, s.loglik ?? "impossible"])],
  },
  forecast: {
    question: "what comes next",
    query: () => "?steps=" + encodeURIComponent($("steps").value),
    show: a => [grid(
      ["step", ...a.states.map(name => "state " + name), ...a.predictions[0].columns.flatMap(outcome).map(([head]) => head)],
      a.predictions, p => [p.step, ...p.predicted.map(percent), ...p.columns.flatMap(outcome).map(([, x]) => x)],
    )],
  },
  classify: {
    question: "the class of each sequence",
    show: a => [grid(["sequence", "class", "probability", "typicality"], a.sequences,
      (s, i) => [s.sequence ?? i + 1, s.label ?? "none of the classes", percent(s.probability), s.typicality])],
  },
  watch: {
    question: "which rows are unusual",
    show({verdicts}) {
      const alarms = verdicts.map((v, i) => ({...v, row: i + 1})).filter(v => v.alarm);
      const count = element("p", "", `Alarms: ${alarms.length} in ${verdicts.length} rows.`);
      return [count, alarms.length ? grid(["row", "score", "cause", "column"], alarms, v => [v.row, v.score, v.cause, v.column]) : ""];
    },
  },
  segment: {
    question: "the words of a text",
    prompt: "Chinese text",
    example: "我爱自然语言处理",
    query: () => "?tags=true",
    show: a => [element("p", "", ...a.tokens.slice(0, mostShown).map(t => word(t.text, t.tag))), firstOf(a.tokens, "words")],
  },
  tag: {
    question: "the tag of each token",
    prompt: "A sentence on each line, with spaces between its tokens",
    example: "the wombat sleeps",
    show: a => [
      ...a.sentences.slice(0, mostShown).map(s => element("p", "", ...s.tokens.slice(0, mostShown).map((text, i) => word(text, s.tags[i])))),
      firstOf(a.sentences, "sentences"),
    ],
  },
};

async function ask(path, options = {}) {
  const token = $("token").value.trim();
  const response = await fetch(path, {...options, headers: {...options.headers, ...token && {Authorization: "Bearer " + token}}});
  $("login").hidden = response.status !== 401;
  const answer = await response.json();
  if (response.status === 401) throw new Error(token && "That is not the token.");
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// attempt runs something, and shows why it failed if it did.
async function attempt(work) {
  $("error").hidden = $("run").disabled = true;
  try {
    await work();
  } catch (error) {
    Object.assign($("error"), {textContent: error.message, hidden: !error.message});
  }
  $("run").disabled = false;
}

async function listModels() {
  const builtIn = m => m.version === "built-in";
  models = (await ask("v1/models")).models.sort((a, b) => builtIn(a) - builtIn(b) || (builtIn(a) ? b.name.localeCompare(a.name) : 0));
  $("model").replaceChildren(...models.map(m => new Option(builtIn(m) ? m.name + " (built in)" : m.name, m.name)));
  $("try").hidden = false;
  chooseModel();
}

const chosen = () => models[$("model").selectedIndex];

function chooseModel() {
  const model = chosen(), list = (title, names) => names ? `${title}: ${names.slice(0, 20).join(", ")}${names.length > 20 ? " and more" : ""}. ` : "";
  $("operation").replaceChildren(...model.operations.filter(name => name in operations).map(name => new Option(`${name}: ${operations[name].question}`, name)));
  $("about").textContent = list("Columns", model.columns) + list("Symbols", model.symbols) + list("States", model.states) + list("Labels", model.labels) +
    (model.problem ? `Its file is now bad, so this is an older version: ${model.problem}` : "");
  chooseOperation();
}

function chooseOperation() {
  const {prompt, example} = operations[$("operation").value];
  $("prompt").textContent = prompt ?? "A table with a row on each line, or the JSON of a request";
  $("data").placeholder = example ?? "Paste from a spreadsheet or a CSV file";
  $("ahead").hidden = $("operation").value !== "forecast";
  $("error").hidden = true;
  $("result").replaceChildren();
}

const quoted = text => `'${text.replaceAll("'", "'\\''")}'`;

async function run() {
  const model = chosen(), name = $("operation").value, operation = operations[name], body = $("data").value;
  const path = `v1/models/${encodeURIComponent(model.name)}/${name}${operation.query?.() ?? ""}`;
  const type = /^\s*\{\s*"(data|lengths|times|future|text|sentences|speakers)"/.test(body) ? "application/json" : operation.prompt ? "text/plain" : "text/csv";
  $("result").replaceChildren();
  const answer = await ask(path, {method: "POST", body, headers: {"Content-Type": type}});
  // The states of a reloaded model may differ from those that the page was given.
  const current = await ask("v1/models/" + encodeURIComponent(model.name));
  const token = $("token").value ? ` -H "Authorization: Bearer $HMM_TOKEN"` : "";
  const call = `curl ${quoted(new URL(path, location).href)} -H 'Content-Type: ${type}'${token} --data-binary @FILE`;
  const json = JSON.stringify(answer), longest = 20000;
  $("result").append(
    ...(answer.notes ?? []).map(note => element("p", "note", note)),
    ...operation.show(answer, current),
    element("details", "", element("summary", "", "The same from a program"), element("pre", "", call),
      element("pre", "", json.length > longest ? json.slice(0, longest) + "…" : json)),
  );
}

for (const [form, work] of [["login", listModels], ["try", run]]) {
  $(form).onsubmit = event => {
    event.preventDefault();
    attempt(work);
  };
}
$("model").onchange = chooseModel;
$("operation").onchange = chooseOperation;
attempt(async () => (await ask("healthz")).needs_token ? $("login").hidden = false : listModels());
