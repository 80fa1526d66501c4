// The charts that zoom. uPlot gives them axes and a cursor; their content is drawn here.
// The data is the type zoomable of zoom.go.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const byId = id => document.getElementById(id);
  const page = JSON.parse(byId("series").textContent);
  const arrays = page.Arrays.map(text => {
    const binary = atob(text ?? ""), bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  });
  const numbers = index => new Float64Array(arrays[index].buffer);
  const shadeCount = page.Names.length, sequences = page.Sequences ?? [];
  const spacing = (page.To - page.From) / Math.max(page.Rows - 1, 1) || 1;
  const whole = page.From < page.To ? [page.From, page.To] : [page.From - 1, page.To + 1];
  const charts = [];
  let shown = whole;

  // firstFrom is the place of the first time that is at least t.
  function firstFrom(times, t) {
    let low = 0, high = times.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (times[middle] < t) low = middle + 1; else high = middle;
    }
    return low;
  }

  function nearest(times, t) {
    const i = Math.min(firstFrom(times, t), times.length - 1);
    return i > 0 && t - times[i - 1] < times[i] - t ? i - 1 : i;
  }

  const brief = (x, digits = 7) => String(Number(x.toPrecision(digits)));

  function timeName(t) {
    if (!page.Dates) return brief(t, 15);
    return new Date(t * 1000).toISOString().replace("T", " ").replace(/( 00:00)?:00\.000Z|\.000Z|Z/, "");
  }

  function placeName(t) {
    const sequence = sequences.findLast(s => s.Start <= t);
    return (page.Dates ? "" : page.Label.split(",")[0] + " ") + timeName(t) + (sequence ? `, in sequence ${sequence.Name}` : "");
  }

  function columnContent(column) {
    const times = numbers(column.Times), values = numbers(column.Values), shades = arrays[column.Shades];
    const symbols = column.Symbols, visible = () => [Math.max(firstFrom(times, shown[0]) - 1, 0), Math.min(firstFrom(times, shown[1]) + 1, times.length)];
    const valueName = y => symbols?.[y] ?? brief(y);

    // outline keeps the lowest and highest point of each shade in each column of pixels.
    function* outline(toX) {
      const [first, end] = visible();
      for (let i = first; i < end;) {
        const pixel = Math.floor(toX(times[i])), lows = [], highs = [], kept = [];
        for (; i < end && Math.floor(toX(times[i])) === pixel; i++) {
          const shade = shades[i];
          if (Number.isNaN(values[i])) {
            kept[0] = i;
            continue;
          }
          if (!(values[i] >= values[lows[shade]])) lows[shade] = i;
          if (!(values[i] < values[highs[shade]])) highs[shade] = i;
        }
        yield* new Set([...kept, ...lows, ...highs].filter(k => k !== undefined).sort((a, b) => a - b));
      }
    }

    function drawLine(context, toX, toY, pixel) {
      const paths = page.Colours.map(() => new Path2D()), [first, end] = visible();
      let x0, y0 = NaN, before;
      for (const i of outline(toX)) {
        const x = toX(times[i]), y = toY(values[i]), path = paths[shades[i]];
        if (Number.isNaN(y0)) {
          path.moveTo(x - 0.01, y);
        } else if (path !== before) { // each shade takes half of the way
          before.lineTo((x0 + x) / 2, (y0 + y) / 2);
          path.moveTo((x0 + x) / 2, (y0 + y) / 2);
        }
        path.lineTo(x, y); // a canvas passes over NaN
        [x0, y0, before] = [x, y, path];
      }
      Object.assign(context, {lineWidth: (end - first < 500 ? 2 : 1) * pixel, lineCap: "round", lineJoin: "round"});
      paths.forEach((path, shade) => {
        context.strokeStyle = page.Colours[shade];
        context.stroke(path);
      });
    }

    function drawDots(context, toX, toY, pixel) {
      for (let [i, end] = visible(); i < end; i++) {
        context.fillStyle = page.Colours[shades[i]];
        context.fillRect(toX(times[i]) - pixel, toY(values[i]) - 4 * pixel, 2 * pixel, 8 * pixel);
      }
    }

    const fewSymbols = symbols?.length > 0 && symbols.length <= 12;
    return {
      title: column.Name, height: 200, draw: symbols ? drawDots : drawLine,
      axis: fewSymbols ? {splits: () => [...symbols.keys()], values: () => symbols.map(s => s.length > 9 ? s.slice(0, 8) + "…" : s)} : {},
      range() {
        if (fewSymbols) return [-0.5, symbols.length - 0.5];
        let low = Infinity, high = -Infinity;
        for (let [i, end] = visible(); i < end; i++) {
          if (values[i] < low) low = values[i];
          if (values[i] > high) high = values[i];
        }
        const room = Math.max((high - low) / 20, Math.abs(low) * 1e-12);
        return low > high ? [0, 1] : low === high ? [low - 1 - room, high + 1 + room] : [low - room, high + room];
      },
      describe(t) {
        let i = nearest(times, t);
        if (Number.isNaN(values[i]) && times[i + 1] === times[i]) i++; // only the break before a sequence
        return `${placeName(times[i])}: ${Number.isNaN(values[i]) ? "missing" : valueName(values[i])}, ${page.Names[shades[i]]}`;
      },
    };
  }

  function beliefContent(title, index) {
    const times = numbers(page.Times), odds = arrays[index];
    return {
      title, height: 90, range: () => [0, 1], axis: {splits: () => [0, 0.5, 1]},
      draw(context, toX, toY) {
        const left = Math.round(toX(shown[0])), width = Math.round(toX(shown[1])) - left, bottom = toY(0), height = bottom - toY(1);
        const at = x => nearest(times, shown[0] + (shown[1] - shown[0]) * x / width);
        for (let x = 0; x < width; x++) {
          const first = at(x), end = Math.max(at(x + 1), first + 1);
          for (let shade = 0, y = bottom; shade < shadeCount; shade++) {
            let sum = 0;
            for (let i = first; i < end; i++) sum += odds[i * shadeCount + shade];
            const part = height * sum / 255 / (end - first);
            context.fillStyle = page.Colours[shade];
            context.fillRect(left + x, y -= part, 1, part);
          }
        }
      },
      describe(t) {
        const i = nearest(times, t), shares = page.Names.map((name, shade) => [name, Math.round(odds[i * shadeCount + shade] / 2.55)]);
        return shares.filter(s => s[1] > 0).sort((a, b) => b[1] - a[1]).slice(0, 3).map(s => `${s[0]} ${s[1]}%`).join(", ");
      },
    };
  }

  function paint(plot, content) {
    const {ctx: context, bbox: box} = plot, {min, max} = plot.scales.y, pixel = uPlot.pxRatio;
    const toX = t => box.left + box.width * (t - shown[0]) / (shown[1] - shown[0]);
    const toY = y => box.top + box.height * (max - y) / (max - min);
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    content.draw(context, toX, toY, pixel);
    const inView = sequences.slice(1).filter(s => s.Start > shown[0] && s.Start < shown[1]);
    context.fillStyle = "#57606a";
    if (inView.length < box.width / pixel / 25) inView.forEach(s => context.fillRect(toX(s.Start), box.top, pixel, box.height));
    context.restore();
  }

  // tickNames keeps two digits more than the step needs, for steps such as 2.5.
  function tickNames(_, ticks, __, ___, step) {
    const digits = x => Math.min(Math.max(Math.ceil(Math.log10(Math.abs(x) / step + 1)) + 2, 1), 17);
    return ticks.map(x => Math.abs(x) < step / 1e3 ? "0" : Math.abs(x) >= 1e7 || Math.abs(x) < 1e-4
      ? Number(x.toPrecision(digits(x))).toExponential() : brief(x, digits(x)));
  }

  function dateNames(_, ticks, __, ___, step) {
    const day = 86400, length = step >= 365 * day ? 4 : step >= 28 * day ? 7 : 10;
    return ticks.map(t => step >= day || t % day === 0 ? timeName(t).slice(0, length) : timeName(t).slice(11));
  }

  // tickRoom is the pixels that a name on the time axis needs. A year is shorter than a month, and that than a day.
  function tickRoom(_, __, from, to, width) {
    if (!page.Dates) return Math.max(50, 20 + 8 * brief(Math.round(to), 15).length, spacing < 1 ? 85 : 0);
    const daysPerPixel = (to - from) / 86400 / width;
    return daysPerPixel * 50 > 183 ? 50 : daysPerPixel * 70 > 15 ? 70 : 95;
  }

  function addChart(content, last) {
    const element = byId("charts").appendChild(document.createElement("div"));
    const heading = element.appendChild(document.createElement("h3"));
    heading.appendChild(document.createElement("span")).textContent = content.title;
    const reading = heading.appendChild(document.createElement("output"));
    const look = {stroke: "#22272e", grid: {stroke: "#e3e6ea", width: 1}, ticks: {show: false}, font: "12px system-ui, sans-serif", values: tickNames};
    const height = content.height + (last ? 55 : 35), narrow = byId("charts").clientWidth < 500;
    const plot = new uPlot({
      width: byId("charts").clientWidth, height, padding: [8, narrow ? 20 : 34, 0, 0], legend: {show: false},
      tzDate: t => uPlot.tzDate(new Date(t * 1000), "Etc/UTC"),
      scales: {x: {time: page.Dates, range: () => shown}, y: {range: content.range}},
      series: [{}, {paths: () => null, points: {show: false}}],
      axes: [
        {...look, size: 26, space: tickRoom, ...(page.Dates && {values: dateNames}), ...(last && {label: page.Label, labelSize: 20, labelFont: look.font})},
        {...look, size: (_, names) => Math.max(narrow ? 52 : 66, ...(names ?? []).map(name => 7 * name.length + 3)), ...content.axis},
      ],
      cursor: {y: false, points: {show: false}, sync: {key: "all", filters: {pub: type => type === "mousemove" || type === "mouseleave"}}, drag: {setScale: false}, bind: {dblclick: () => () => show(...whole)}},
      hooks: {
        draw: [p => paint(p, content)],
        setCursor: [p => { reading.textContent = p.cursor.left >= 0 ? content.describe(p.posToVal(p.cursor.left, "x")) : ""; }],
        setSelect: [p => {
          const {left, width} = p.select;
          p.setSelect({width: 0, height: 0}, false);
          if (width > 3) show(p.posToVal(left, "x"), p.posToVal(left + width, "x"));
        }],
      },
    }, [whole, [0, 1]], element);
    charts.push({plot, height});
  }

  // show moves all charts to a range, which stays within the data.
  function show(from, to) {
    const span = Math.min(Math.max(to - from, 4 * spacing), whole[1] - whole[0]);
    from = Math.max(Math.min((from + to - span) / 2, whole[1] - span), whole[0]);
    shown = [from, from + span];
    const round = t => page.Dates || spacing >= 1 ? Math.round(t) : Number(t.toPrecision(6));
    byId("range").textContent = shown.map(t => span > 86400 * 30 && page.Dates ? timeName(t).slice(0, 10) : timeName(round(t))).join(" to ");
    for (const {plot} of charts) plot.setData([shown, [0, 1]]);
  }

  const contents = page.Columns.map(columnContent), chosen = contents.map((_, i) => i < 3);

  function build() {
    charts.splice(0).forEach(({plot}) => plot.destroy());
    byId("charts").replaceChildren();
    contents.forEach((content, i) => chosen[i] && addChart(content));
    addChart(beliefContent("Smoothed probability of each state: with hindsight", page.Smoothed));
    addChart(beliefContent("Filtered probability of each state: from the rows so far", page.Filtered), true);
  }

  if (contents.length > 3) {
    contents.forEach((content, i) => {
      const box = Object.assign(document.createElement("input"), {type: "checkbox", checked: chosen[i]});
      box.onchange = () => { chosen[i] = box.checked; build(); };
      byId("choices").appendChild(document.createElement("label")).append(box, content.title);
    });
  }
  if (page.Run > 1) {
    byId("notes").append(`To stay small, this page holds only the highest and lowest value of each state in every ${page.Run} rows. `);
  }
  const showSequences = (first, count) => show(sequences[first].Start, sequences[first + count]?.Start ?? whole[1]);
  byId("sequence").hidden = sequences.length === 0;
  byId("sequence").append(...sequences.map(s => new Option(s.Name)));
  byId("sequence").onchange = ({target}) => target.selectedIndex > 0 ? showSequences(target.selectedIndex - 1, 1) : show(...whole);
  for (const [id, from, to] of [["earlier", -0.5, 0.5], ["later", 0.5, 1.5], ["closer", 0.25, 0.75], ["further", -0.5, 1.5]]) {
    byId(id).onclick = () => show(shown[0] + from * (shown[1] - shown[0]), shown[0] + to * (shown[1] - shown[0]));
  }
  byId("all").onclick = () => show(...whole);
  addEventListener("resize", () => charts.forEach(({plot, height}) => plot.setSize({width: byId("charts").clientWidth, height})));
  if (sequences.length > 30) { // all at once would be a blur
    byId("notes").append(`At first, 10 of the ${sequences.length} sequences are in view.`);
    showSequences(0, 10);
  } else {
    show(...whole);
  }
  build();
});
