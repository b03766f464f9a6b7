/** Viewers, comments and hearts over the whole show, drawn with the admin's own Chart.js. */

import { clock, part } from "./desk.js";

const NARROW_PX = 640;
const SERIES = {
  viewers: { label: "Viewers", colour: "#4f80f3", perSecond: false },
  comments: { label: "Comments a second", colour: "#16a37b", perSecond: true },
  hearts: { label: "Hearts a second", colour: "#e8467c", perSecond: true },
};
const ticks = { color: "#7d8591", font: { size: 10 }, maxTicksLimit: 3, maxRotation: 0 };

/** @param {HTMLCanvasElement} canvas @param {string} label @param {string} colour */
function makeChart(canvas, label, colour) {
  const line = { label, data: [], borderColor: colour, backgroundColor: `${colour}22`, fill: true };
  const { Chart } = /** @type {any} */ (window);
  return new Chart(canvas, {
    type: "line",
    data: { datasets: [{ ...line, borderWidth: 1.5, pointRadius: 0 }] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: false } },
      scales: {
        x: {
          display: innerWidth > NARROW_PX,
          ticks: { ...ticks, align: "inner" },
          grid: { display: false },
        },
        y: {
          ticks,
          beginAtZero: true,
          suggestedMax: 2,
          grid: { color: "#80808022" },
          border: { display: false },
        },
      },
    },
  });
}

/** @type {Record<string, any>} */
const charts = {};

/** @param {{step_seconds: number, points: Record<string, any>[]}} show */
export function drawCharts({ step_seconds, points }) {
  for (const [name, { label, colour, perSecond }] of Object.entries(SERIES)) {
    const chart = (charts[name] ??= makeChart(part(`${name}-chart`), label, colour));
    const values = points.map((point) => point[name] / (perSecond ? step_seconds : 1));
    chart.data.labels = points.map(({ time }) => clock.format(new Date(time)));
    chart.data.datasets[0].data = values;
    chart.canvas.ariaLabel = `${label} over the show. The peak is ${Math.max(0, ...values).toLocaleString()}.`;
    chart.update();
  }
}
