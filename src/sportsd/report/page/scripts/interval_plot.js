// A table column that draws each row's interval against the players' line.

// A scale onto 0 to 100 that covers `values`, with up to five round ticks.
function createAxis(values) {
  const padding = Math.max(...values) - Math.min(...values) > 1e-9 ? 0 : 0.01;
  const [low, high] = [Math.min(...values) - padding, Math.max(...values) + padding];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = [1, 2, 5].map((multiple) => multiple * unit).find((size) => (high - low) / size < 4.5) ?? 10 * unit;
  const ticks = [];
  for (let index = Math.ceil(low / step); index * step <= high; index++) ticks.push(index * step);
  return { scale: (value) => (100 * (value - low)) / (high - low), ticks, digits: Math.max(0, -Math.floor(Math.log10(step) + 1e-9)) };
}

// A column that draws each row's interval, on one scale.
function defineIntervalPlotColumn(rows, players, metric) {
  const values = [players, ...rows].flatMap((row) => [row[metric], row[`${metric}_low`], row[`${metric}_high`]]);
  const { scale, ticks, digits } = createAxis(values.filter((value) => value != null));
  const renderMark = (className, value, text) => h(`span.${className}`, { style: `left: ${scale(value)}%` }, text);
  const renderTrack = (...marks) => h("div.track", { "aria-hidden": "true" }, marks);
  return {
    title: "Interval",
    className: "plot",
    header: renderTrack(renderMark("caption", players[metric], "Players"), ticks.map((tick) => renderMark("tick", tick, formatFixed(tick, digits)))),
    render: (row) => renderTrack(
      ticks.map((tick) => renderMark("grid", tick)),
      renderMark("players-line", players[metric]),
      row[`${metric}_low`] != null
        && h("span.interval", { style: `left: ${scale(row[`${metric}_low`])}%; right: ${100 - scale(row[`${metric}_high`])}%` }),
      renderMark("point", row[metric]),
    ),
  };
}
