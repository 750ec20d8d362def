// The sections of the page.

const data = JSON.parse(document.getElementById("data").textContent);
const { timeline, topics } = data;
topics.forEach((topic, place) => (topic.place = place));
const charted = topics.slice(0, data.charted).filter((topic) => topic.size);
const leftOut = sum(Object.values(data.left_out).map(({ count }) => count));
const placed = data.rows - leftOut;
const sampled = sum(topics.map((topic) => sum(topic.texts.map((text) => text[2]))));
const dialog = html("dialog", { "aria-labelledby": "detail-name", onclick: (event) => event.target === dialog && dialog.close() });
let terms = [];

const matches = (text) => terms.every((term) => folded(text).includes(term));
const dot = (topic) => html("i", { class: "dot", style: `background: ${colour(topic)}` });
const chips = (words) => html("ul", { class: "chips", "aria-label": "Keywords" }, words.map((word) => html("li", {}, marked(word, terms))));
const coherence = (topic) => (topic.coherence === null ? "–" : topic.coherence.toFixed(2).replace("-", "−"));
const section = (id, title, lead, ...content) =>
  html("section", { id, "data-title": title }, html("h2", {}, title), html("p", { class: "lead" }, lead), content);

function textList(texts) {
  const item = ([text, row, copies]) =>
    html("li", {}, html("bdi", {}, marked(text, terms)), html("small", {}, `row ${number(row)}${copies > 1 ? `, ${number(copies)} times` : ""}`));
  return html("ul", { class: "texts" }, texts.map(item));
}

// Shows `items` a part at a time, under a button for more.
function paged(items, first, show) {
  const box = html("div");
  const more = html("button", { class: "more", onclick: () => add(100) });
  let done = 0;
  const add = (count) => {
    more.before(show(items.slice(done, (done += count))));
    more.textContent = `Show more (${number(Math.max(0, items.length - done))} left)`;
    more.hidden = done >= items.length;
  };
  box.append(more);
  add(first);
  return box;
}

function open(topic) {
  const found = terms.length ? topic.texts.filter(([text]) => matches(text)) : [];
  const series = timeline?.series[topic.place];
  const alike = topic.links.map(([place]) => html("li", {}, dot(topics[place]), html("button", { class: "link", onclick: () => open(topics[place]) }, topics[place].name)));
  const close = html("button", { class: "close", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  dialog.replaceChildren(html("div", {}, close,
    html("h2", { id: "detail-name" }, dot(topic), topic.name),
    html("p", { class: "lead" }, `Topic ${topic.id} · ${counted(topic.size, "text")} · ${percent(topic.size, placed)} · coherence ${coherence(topic)}`),
    chips(topic.keywords),
    series && [html("h3", {}, `Texts by ${timeline.unit}`), bars(timeline, series, colour(topic), (count) => counted(count, "text"))],
    alike.length > 0 && [html("h3", {}, "Most alike"), html("ul", { class: "alike" }, alike)],
    html("h3", {}, found.length ? "Texts that match the search" : "Texts, the most typical first"),
    paged(found.length ? found : topic.texts, 8, textList)));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  close.focus();
}

function topicRow({ topic, texts }) {
  const [example, , copies] = texts[0] ?? topic.texts[0] ?? [];
  return html("li", { class: "topic", onclick: () => getSelection().isCollapsed && open(topic) },
    html("div", {},
      html("h3", {}, dot(topic), html("button", { class: "link" }, marked(topic.name, terms))),
      chips(topic.keywords),
      example && html("q", { dir: "auto" }, marked(clipped(example, 170), terms)),
      copies > 1 && 4 * copies >= topic.size && html("small", {}, `${number(copies)} of its rows are this text.`)),
    html("div", { class: "size" },
      html("b", {}, number(topic.size)), html("span", {}, percent(topic.size, placed)),
      html("div", { class: "meter" }, html("i", { style: `width: ${(100 * topic.size) / (topics[0].size || 1)}%; background: ${colour(topic)}` })),
      html("small", {}, `Topic ${topic.id} · coherence ${coherence(topic)}`),
      texts.length > 0 && html("small", { class: "hits" }, `${counted(sum(texts.map((text) => text[2])), "matching text")}`)));
}

function topicSection() {
  const [list, status] = [html("div"), html("p", { class: "status", role: "status" })];
  const search = (query) => {
    terms = folded(query).split(/\s+/).filter(Boolean);
    const found = topics
      .map((topic) => ({ topic, named: matches(`${topic.name} ${topic.keywords.join(" ")}`), texts: terms.length ? topic.texts.filter(([text]) => matches(text)) : [] }))
      .filter(({ named, texts }) => named || texts.length);
    found.sort((a, b) => b.named - a.named || b.texts.length - a.texts.length);
    const scope = sampled < placed ? `a sample of ${number(sampled)} of the ${number(placed)} texts` : "every text";
    status.textContent = terms.length ? `${counted(found.length, "topic")} found, searching names, keywords and ${scope}.` : "";
    list.replaceChildren(paged(found, found.length > 25 ? 15 : 25, (part) => html("ol", { class: "topics" }, part.map(topicRow))));
  };
  search("");
  const cut = data.topic_count > topics.length ? ` The largest ${number(topics.length)} are listed.` : "";
  return section("topics", "Topics", `Largest first; open one to read its texts. Coherence is higher when a topic's words occur together. It runs from −1 to 1, and is low for every topic of a small file.${cut}`,
    html("input", { id: "search", type: "search", placeholder: "Search topics and texts", "aria-label": "Search topics and texts", oninput: (event) => search(event.target.value) }),
    status, list);
}

function timeSection() {
  const grid = html("div");
  const draw = (asShare) => {
    const panel = (topic) => {
      const values = timeline.series[topic.place].map((count, at) => (asShare ? count / (timeline.totals[at] || 1) : count));
      return html("div", {}, html("button", { class: "link", onclick: () => open(topic) }, topic.name),
        bars(timeline, values, colour(topic), asShare ? (share) => percent(share, 1) : number));
    };
    grid.replaceChildren(paged(charted, 12, (part) => html("div", { class: "panels" }, part.map(panel))));
  };
  draw(false);
  const undated = placed - sum(timeline.totals);
  return section("time", "Over time",
    `Texts by ${timeline.unit}, from ${timeline.first} to ${timeline.last}. Each chart has its own scale.${undated ? ` Texts with no date: ${number(undated)}.` : ""}`,
    html("div", { class: "card" }, html("b", {}, "All topics"), bars(timeline, timeline.totals, "var(--accent)", (count) => counted(count, "text"))),
    html("label", {}, html("input", { type: "checkbox", onchange: (event) => draw(event.target.checked) }), ` Show each topic as a share of its ${timeline.unit}`),
    grid);
}

function classSection({ rows, count, shown }) {
  const cut = count > shown.length || data.topic_count > 100 ? " Only the largest hundred of each are shown." : "";
  return section("classes", "Known classes", `Where the ${counted(rows, "labelled row")} went. These labels were used only to score the topics.${cut}`, confusion(shown, charted, open));
}

function leftOutSection() {
  const reasons = { non_answer: "Non-answers, such as “n/a”", empty: "Empty: no words, or only very common ones", unknown: "Unknown: no word that the model knows", dropped: "In a topic that was dropped as noise", off_topic: "Off-topic: counted in the nearest topic, but a poor fit" };
  const reason = ([status, { count, rows }]) =>
    count > 0 && html("details", { class: "card" }, html("summary", {}, `${reasons[status]} (${counted(count, "row")})`),
      textList(rows.map(([row, text]) => [text || "(blank)", row, 1])), count > rows.length && html("small", {}, `These are the first ${rows.length}.`));
  return section("left-out", "Left out", leftOut ? `${counted(leftOut, "row")} ${leftOut === 1 ? "is" : "are"} in none of the topics above.` : "Every row got a topic.",
    Object.entries({ ...data.left_out, off_topic: data.off_topic }).map(reason));
}

function cleaningSection() {
  const kinds = {
    html: "Markup",
    quotes: "Quoted and forwarded mail",
    handles: "Handles",
    boilerplate: "Greetings, signatures and lines that recur",
    "non-answers": "Non-answers",
  };
  const piece = ([text, rows]) => html("li", {}, html("bdi", {}, text), html("small", {}, counted(rows, "row")));
  const step = ({ step, rows, commonest }) =>
    html("details", { class: "card", open: "" }, html("summary", {}, `${kinds[step] ?? step} (${counted(rows, "row")})`), html("ul", { class: "texts" }, commonest.map(piece)));
  return section("cleaning", "Set aside", "What played no part in finding the topics, with the commonest pieces of each kind. Texts are shown as they were given.", data.cleaning.map(step));
}

function header(sections) {
  const top = topics.slice(0, 3);
  const figure = (value, name) => html("div", { class: "card" }, html("b", {}, value), html("span", {}, name));
  const flip = () => {
    const root = document.documentElement;
    const isDark = root.style.colorScheme ? root.style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.style.colorScheme = isDark ? "light" : "dark";
  };
  const jump = ({ id, dataset }) => html("a", { href: `#${id}`, onclick: (event) => (event.preventDefault(), document.getElementById(id).scrollIntoView()) }, dataset.title);
  return html("header", {},
    html("p", { class: "eyebrow" }, "Topics in"), html("h1", {}, data.title),
    html("div", { class: "figures" },
      figure(number(data.rows), "rows read"), figure(number(data.topic_count), "topics"), figure(percent(placed, data.rows), "have a topic"),
      topics.length > 3 && figure(percent(sum(top.map((topic) => topic.size)), placed), "are in the largest three")),
    html("nav", { "aria-label": "Sections" }, sections.map(jump), html("button", { class: "link", onclick: flip }, "Light or dark")));
}

const mapped = charted.slice(0, innerWidth < 700 ? 40 : 100);
const sections = [
  topicSection(),
  mapped.length > 1 && section("map", "Map",
    `A circle's area is its share of the texts. Lines join topics that share keywords, which may be worth merging.${mapped.length < charted.length ? ` The largest ${mapped.length} are shown.` : ""}`,
    html("div", { class: "card" }, topicMap(mapped, open))),
  timeline && timeSection(),
  data.classes.rows > 0 && classSection(data.classes),
  data.cleaning.length > 0 && cleaningSection(),
  leftOutSection(),
  section("settings", "Settings", "How the topics were found. Settings that are not listed had the preset's values.",
    html("dl", { class: "card" }, data.settings.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])),
    data.notes.length > 0 && [html("h3", {}, "Notes"), html("ul", {}, data.notes.map((note) => html("li", {}, note)))]),
].filter(Boolean);
document.body.append(header(sections), html("main", {}, sections), dialog);
