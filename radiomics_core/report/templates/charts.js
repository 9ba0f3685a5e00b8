const PRINT_DPI = 300;
const SCREEN_DPI = 96;

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

// A canvas writes no resolution, and journals read it from the pHYs chunk, which follows the header.
function withResolution(dataUrl) {
  const png = Uint8Array.from(atob(dataUrl.split(",")[1]), (character) => character.charCodeAt(0));
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  const pixelsPerMetre = Math.round(PRINT_DPI / 0.0254);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  fields.setUint32(8, pixelsPerMetre);
  fields.setUint32(12, pixelsPerMetre);
  chunk[16] = 1;
  fields.setUint32(17, crc32(chunk.subarray(4, 17)));
  const headerEnd = 33;
  return URL.createObjectURL(new Blob([png.subarray(0, headerEnd), chunk, png.subarray(headerEnd)]));
}

async function save(chart, title, format) {
  const scale = format === "png" ? PRINT_DPI / SCREEN_DPI : 1;
  const image = await Plotly.toImage(chart, { format, scale, width: chart.clientWidth, height: chart.clientHeight });
  const link = document.createElement("a");
  link.href = format === "png" ? withResolution(image) : image;
  link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "_")}.${format}`;
  link.click();
}

for (const figure of document.querySelectorAll("figure")) {
  const chart = figure.querySelector(".chart");
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  Plotly.newPlot(chart, data, layout, chartConfig);
  for (const button of figure.querySelectorAll("figcaption button")) {
    button.onclick = () => save(chart, figure.dataset.title, button.value);
  }
}

// Paper cannot be clicked, so all but the longest folded tables print open.
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll("details")) fold.open ||= fold.querySelectorAll("tr").length <= 60;
});
