// Draws the report. People's words only ever become text nodes.
const VIEWS = JSON.parse(document.getElementById("views").textContent);
const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const STAGES = { prompt: "prompt ready", first_token: "first word", done: "finished" };
const ONE = {
  messages: "message",
  conversations: "conversation",
  "minutes in the longest": "minute in the longest",
  "things she knows": "thing she knows",
  "replies from her": "reply from her",
};
// Drawn at the width that it gets on a phone, so that its labels stay legible.
const [WIDTH, HEIGHT, LEFT] = [Math.min(460, Math.max(250, innerWidth - 74)), 170, 36];

const maker = (create) => (name, attributes, ...children) => {
  const element = create(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
};
const html = maker((name) => document.createElement(name));
const svg = maker((name) => document.createElementNS("http://www.w3.org/2000/svg", name));
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });
const top1 = (rows, key) => rows.reduce((best, row) => (row[key] > best[key] ? row : best));
const dated = (day, form) => new Date(day.slice(0, 10)).toLocaleDateString("en-GB", { timeZone: "UTC", ...form });
const period = (view, day) =>
  dated(day, view.by === "month" ? { month: "short", year: "numeric" } : { day: "numeric", month: "short" });
const when = (view, day) => ({ day: "on ", week: "in the week of ", month: "in " })[view.by] + period(view, day);
const card = (title, words, ...parts) => html("section", {}, html("h2", {}, title), html("p", {}, words), ...parts);
const series = (name, rows, key) => ({ name, at: new Map(rows.map((row) => [row.period, row[key]])) });

function grouped(rows, by, key) {
  const groups = [...Map.groupBy(rows, (row) => row[by])];
  const weight = ([, own]) => own.reduce((sum, row) => sum + row[key], 0);
  return groups.sort((a, b) => weight(b) - weight(a)).slice(0, 5).map(([name, own]) => series(name, own, key));
}

function plot(view, all, shown, { bars, gapsAreZero }) {
  const values = shown.flatMap((each) => [...each.at.values()]);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values) || 1];
  const step = (WIDTH - LEFT) / view.periods.length;
  const x = (place) => LEFT + (place + 0.5) * step;
  const y = (value) => HEIGHT - ((value - low) / (high - low)) * (HEIGHT - 8);
  const marks = [...new Set([low, high, ...(y(0) - y(high) > 14 && y(low) - y(0) > 14 ? [0] : [])])].flatMap((value) => [
    svg("line", { class: "rule", x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, number(value)),
  ]);
  for (const [order, each] of shown.entries()) {
    const points = view.periods
      .map((day, place) => [x(place), each.at.get(day) ?? (gapsAreZero ? 0 : null)])
      .filter(([, value]) => value !== null);
    const width = Math.min(40, step * 0.8) / shown.length;
    const drawn = points.map(([at, value]) =>
      bars
        ? svg("rect", { class: "solid", x: at + (order - shown.length / 2) * width, y: y(value), width, height: y(0) - y(value), rx: 2 })
        : svg("circle", { class: "solid", cx: at, cy: y(value), r: points.length > 12 ? 0 : 3 }),
    );
    const trace = !bars && svg("polyline", { class: "trace", points: points.map(([at, value]) => [at, y(value)]).join(" ") });
    marks.push(svg("g", { class: `c${all.indexOf(each)}` }, trace, drawn));
  }
  for (const [place, day] of view.periods.entries()) {
    const lines = shown.filter((each) => each.at.has(day)).map((each) => `${each.name}: ${number(each.at.get(day))}`);
    const tip = [period(view, day), ...lines].join("\n");
    marks.push(svg("rect", { class: "zone", x: x(place) - step / 2, width: step, height: HEIGHT, "data-tip": tip }));
    if (place % Math.ceil(view.periods.length / (WIDTH < 400 ? 3 : 5)) === 0) {
      marks.push(svg("text", { x: x(place), y: HEIGHT + 16, "text-anchor": "middle" }, period(view, day)));
    }
  }
  const label = `${all.map((each) => each.name).join(", ")} by ${view.by}`;
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT + 20}`, role: "img", "aria-label": label }, marks);
}

/** A chart over time, whose legend switches each series on and off. */
function chart(view, all, options = {}) {
  const [hidden, frame] = [new Set(), html("div", {})];
  const draw = () => frame.replaceChildren(plot(view, all, all.filter((each) => !hidden.has(each)), options));
  const switches = all.map((each, place) => {
    const button = html("button", { "aria-pressed": true }, html("span", { class: `c${place}` }, "● "), each.name);
    button.onclick = () => {
      button.ariaPressed = hidden.delete(each) || !hidden.add(each);
      draw();
    };
    return button;
  });
  draw();
  return html("div", {}, frame, html("div", { class: "legend" }, all.length > 1 && switches));
}

function hours(view) {
  const [most, size] = [top1(view.activity, "messages").messages, (WIDTH - LEFT) / 24];
  const cells = DAYS.flatMap((day, row) => [
    svg("text", { y: row * 24 + 15 }, day.slice(0, 3)),
    ...Array.from({ length: 24 }, (_, hour) => {
      const count = view.activity.find((each) => each.weekday === row + 1 && each.hour === hour)?.messages ?? 0;
      const place = { x: LEFT + hour * size, y: row * 24, width: size - 2, height: 22, rx: 4 };
      const tip = `${day}, ${hour}:00\nmessages: ${number(count)}`;
      return svg("rect", { class: "cell", ...place, "fill-opacity": 0.06 + (0.94 * count) / most, "data-tip": tip });
    }),
  ]);
  const ticks = [0, 6, 12, 18].map((hour) => svg("text", { x: LEFT + hour * size, y: 184 }, `${hour}:00`));
  return svg("svg", { viewBox: `0 0 ${WIDTH} 190`, role: "img", "aria-label": "messages by weekday and hour" }, cells, ticks);
}

function ranks(rows, name, key) {
  return rows.slice(0, 8).map((row) => {
    const bar = html("i", {});
    bar.style.width = `${(100 * row[key]) / (top1(rows, key)[key] || 1)}%`;
    return html("div", { class: "rank" }, html("span", {}, STAGES[row[name]] ?? row[name]), bar, html("span", {}, number(row[key])));
  });
}

function* cards(view) {
  const { sessions, trajectory, facts, relationships, emotions, users, latency } = view;
  const figures = {
    messages: view.messages,
    conversations: sessions.count,
    "minutes in the longest": Math.round(sessions.longest_minutes),
    "things she knows": view.current_facts,
    "replies from her": view.replies,
  };
  const shown = Object.entries(figures).filter(([, value]) => value).map(([name, value]) => [value === 1 ? ONE[name] : name, value]);
  yield html("section", { class: "figures" }, shown.map(([name, value]) => html("div", {}, html("b", {}, number(value)), name)));
  const [busiest, hour] = [top1(view.volume, "messages"), top1(view.activity, "messages")];
  const volume = chart(view, [series("messages", view.volume, "messages")], { bars: true });
  yield card("How much was said", `Most of all ${when(view, busiest.period)}: ${number(busiest.messages)}.`, volume);
  yield card("When", `The favourite hour is ${hour.hour}:00 on ${DAYS[hour.weekday - 1]}s (${view.zone}).`, hours(view));
  if (trajectory.length) {
    const lines = [series("the messages", trajectory, "sentiment"), series("her mood", view.mood, "valence")];
    const words = `From -1 to 1. It was brightest ${when(view, top1(trajectory, "sentiment").period)}.`;
    yield card("How it felt", words, chart(view, lines.filter((each) => each.at.size)));
  }
  if (emotions.length) yield card("The feelings", `Above all, ${emotions[0].emotion}.`, ranks(emotions, "emotion", "messages"));
  if (view.topics.length) {
    const topics = grouped(view.topics, "topic", "messages");
    yield card("What came up", `Mostly ${topics[0].name}.`, chart(view, topics, { gapsAreZero: true }));
  }
  if (facts.length) {
    const lines = [series("learned", facts, "learned"), series("replaced", facts, "replaced")];
    yield card("What she learned", `She learned most ${when(view, top1(facts, "learned").period)}.`, chart(view, lines, { bars: true }));
  }
  if (relationships.length) yield card("Growing closer", "Strangers start at 0, and the closest friends reach 100.", chart(view, grouped(relationships, "user", "score")));
  if (users.length > 1) yield card("Who talked", `${users[0].user} had the most to say.`, ranks(users, "user", "messages"));
  const quotes = view.most_recalled.slice(0, 5).map((memory) =>
    html("blockquote", {}, memory.text.slice(0, 240), html("small", {}, `${memory.user}, recalled ${memory.recalls}×`)),
  );
  const unused = quotes.length ? `Memories that have not come up yet: ${number(view.never_recalled)}.` : "She has not brought up a memory yet. Ask her about something you once told her.";
  yield card("What she keeps bringing up", unused, quotes);
  if (latency.length) yield card("How quick she was", "Median milliseconds into a reply.", ranks(latency, "stage", "median"));
}

const [lede, main] = [html("p", {}), html("main", {})];
const tip = html("div", { class: "tip", hidden: "" });
const tabs = VIEWS.map((view) => Object.assign(html("button", {}, view.name), { onclick: () => show(view) }));

function show(view) {
  for (const [place, tab] of tabs.entries()) tab.ariaPressed = VIEWS[place] === view;
  const long = { day: "numeric", month: "long", year: "numeric" };
  lede.textContent = view.messages
    ? `From ${dated(view.first, long)} to ${dated(view.last, long)}`
    : "There is nothing to tell yet. Talk to her, or bring old chats in with “hexflow import”, and make this report again.";
  main.replaceChildren(...(view.messages ? cards(view) : []));
}

for (const kind of ["pointermove", "pointerdown"]) {
  addEventListener(kind, ({ target, clientX, clientY }) => {
    tip.textContent = target.dataset?.tip ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${clientY + 14}px`;
  });
}
document.body.append(html("h1", {}, "Your time with Hex"), lede, html("nav", { "aria-label": "Whose messages" }, tabs.length > 1 && tabs), main, tip);
show(VIEWS[0]);
