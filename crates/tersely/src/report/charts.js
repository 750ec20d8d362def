// The map, the bars over time and the confusion matrix.

const colour = (topic) => `hsl(${(215 + topic.place * 137.5) % 360} 52% 68%)`;

// Springs pull alike topics together and collisions keep all apart. It starts from a spiral, so it
// comes out the same every time.
function layOut(topics, width, height) {
  const total = sum(topics.map((topic) => topic.size)) || 1;
  const nodes = topics.map((topic, at) => ({
    topic,
    radius: Math.min(height / 4, Math.max(9, Math.sqrt((0.26 * width * height * topic.size) / total / Math.PI))),
    x: width / 2 + 0.45 * width * Math.sqrt((at + 0.5) / topics.length) * Math.cos(at * 2.4),
    y: height / 2 + 0.45 * height * Math.sqrt((at + 0.5) / topics.length) * Math.sin(at * 2.4),
  }));
  const links = nodes.flatMap((a) => a.topic.links.filter(([place]) => nodes[place]).map(([place, likeness]) => [a, nodes[place], likeness]));
  const strongest = Math.max(0.01, ...links.map((link) => link[2]));
  const move = (a, b, by) => {
    const distance = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const [x, y] = [((b.x - a.x) / distance) * by, ((b.y - a.y) / distance) * by];
    [a.x, a.y, b.x, b.y] = [a.x + x, a.y + y, b.x - x, b.y - y];
  };
  const gap = (a, b) => Math.hypot(b.x - a.x, b.y - a.y) - a.radius - b.radius;
  const room = (0.3 * Math.sqrt(width * height)) / Math.sqrt(nodes.length);
  for (let step = 0; step < 400; step++) {
    const heat = Math.max(0, 1 - step / 340);
    for (const [a, b, likeness] of links) move(a, b, 0.12 * heat * (likeness / strongest) * gap(a, b));
    nodes.forEach((a, at) => {
      for (const b of nodes.slice(0, at)) {
        const apart = gap(a, b);
        if (apart < room) move(a, b, 0.04 * heat * (apart - room));
        // Overlaps are allowed at first, so that topics can pass one another.
        if (apart < 4) move(a, b, 0.5 * (1 - heat) ** 2 * (apart - 4));
      }
      a.x = Math.min(width - a.radius - 2, Math.max(a.radius + 2, a.x));
      a.y = Math.min(height - a.radius - 2, Math.max(a.radius + 2, a.y));
    });
  }
  return { nodes, links: links.filter((link) => link[2] > 0.25 * strongest) };
}

function topicMap(topics, open) {
  const isNarrow = innerWidth < 700;
  const [width, height] = isNarrow ? [400, 560] : [1000, topics.length > 30 ? 640 : 440];
  const { nodes, links } = layOut(topics, width, height);
  const bubble = ({ topic, x, y, radius }) => {
    const size = Math.max(9, Math.min(15, radius / 3.2));
    // The first words of a phrase, such as "verify my", say less than its keywords.
    const words = topic.is_named ? topic.name.split(" ") : topic.keywords;
    const lines = words.slice(0, Math.min(3, Math.max(1, Math.floor(radius / size) - 1)));
    const label = `${topic.name}: ${counted(topic.size, "text")}`;
    const onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), open(topic));
    const line = (text, at) =>
      svg("text", { x, y: y + size * (1.15 * (at - (lines.length - 1) / 2) + 0.35), "font-size": size }, clipped(text, Math.floor((3.5 * radius) / size)));
    return svg("g", { class: "bubble", role: "button", tabindex: 0, "aria-label": label, onclick: () => open(topic), onkeydown },
      svg("title", {}, label), svg("circle", { cx: x, cy: y, r: radius, style: `fill: ${colour(topic)}` }), radius > 13 && lines.map(line));
  };
  return svg("svg", { class: "map", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Map of the topics" },
    links.map(([a, b]) => svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y })), nodes.map(bubble));
}

function periodName(timeline, at) {
  const start = timeline.starts[at];
  const date = (parts) => new Date(start).toLocaleDateString("en-GB", { timeZone: "UTC", year: "numeric", ...parts });
  if (timeline.unit === "year") return date({});
  if (timeline.unit === "quarter") return `Q${(Number(start.slice(5, 7)) + 2) / 3} ${date({})}`;
  return date(timeline.unit === "month" ? { month: "short" } : { month: "short", day: "numeric" });
}

// `values` has one for each period; `show` puts one into words.
function bars(timeline, values, fillColour, show) {
  const highest = Math.max(...values);
  const bar = (value, at) =>
    svg("rect", { x: at + 0.1, width: 0.8, y: 100 - (100 * value) / (highest || 1), height: (100 * value) / (highest || 1) },
      svg("title", {}, `${periodName(timeline, at)}: ${show(value)}`));
  const peak = `Peak: ${show(highest)}, ${periodName(timeline, values.indexOf(highest))}`;
  return html("div", { class: "bars" },
    html("small", {}, highest ? peak : "No dated texts"),
    svg("svg", { viewBox: `0 0 ${Math.max(values.length, 6)} 100`, preserveAspectRatio: "none", role: "img", "aria-label": peak, style: `fill: ${fillColour}` }, values.map(bar)),
    html("small", { class: "ends" }, [0, values.length - 1].map((at) => html("span", {}, periodName(timeline, at)))));
}

// Each class is set beside the topic that has most of it, so that agreement shows as a diagonal.
function confusion(classes, topics, open) {
  const largest = (values) => values.indexOf(Math.max(...values));
  const rows = topics.slice(0, 100);
  const columns = [...classes].sort((a, b) => largest(a.counts) - largest(b.counts));
  const cell = (topic, { name, size, counts }) => {
    const [count, share] = [counts[topic.place], counts[topic.place] / size];
    return html("td", { class: share > 0.55 ? "strong" : "", style: `--share: ${Math.round(100 * share)}%`, title: `${percent(count, size)} of ${name}` }, count ? number(count) : "");
  };
  return html("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Topics against known classes" },
    html("table", { class: "matrix" },
      html("tr", {}, html("th"), columns.map(({ name }) => html("th", { scope: "col", title: name }, html("span", {}, clipped(name, 22))))),
      rows.map((topic) => html("tr", {},
        html("th", { scope: "row" }, html("button", { class: "link", onclick: () => open(topic) }, clipped(topic.name, 30))),
        columns.map((column) => cell(topic, column))))));
}

