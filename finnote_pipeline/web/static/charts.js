const COLOURS = ["#1d5ba5", "#7fb0dd", "#d99a2b", "#4e9a78", "#8b78c4", "#b5553f", "#8894a1", "#c9c06a"];

export function drawCharts(trace) {
  for (const canvas of document.querySelectorAll("[data-chart]")) {
    const { kind, unit, labels, series } = JSON.parse(canvas.dataset.chart);
    const stacked = kind === "stacked";
    const short = new Intl.NumberFormat("en", unit === "ratio" ? { style: "percent" } : { notation: "compact", maximumSignificantDigits: 3 });
    const cut = (text) => (text.length > 16 ? `${text.slice(0, 15)}…` : text);
    Chart.defaults.font = { ...Chart.defaults.font, family: getComputedStyle(canvas).fontFamily, size: 11 };
    new Chart(canvas, {
      type: "bar",
      data: {
        labels: labels.map((lines) => lines.map(cut)),
        datasets: series.map((each, at) => ({ ...each, backgroundColor: COLOURS[at], maxBarThickness: stacked ? 44 : 22 })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        locale: "en",
        scales: {
          x: { stacked, grid: { display: false }, ticks: { autoSkip: labels.length > 12 } },
          y: { stacked, border: { display: false }, grid: { color: "#eef1f4" }, ticks: { maxTicksLimit: 5, callback: (value) => short.format(value) } },
        },
        plugins: { legend: { display: series.length > 1 || stacked, position: "bottom", labels: { boxWidth: 9, boxHeight: 9, padding: 8 } } },
        onClick: (_, [bar]) => bar && trace(series[bar.datasetIndex].facts[bar.index]),
      },
    });
  }
}
