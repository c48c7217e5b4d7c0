// Ways in which a page of the site can be wrong, for any browser. Each function returns a list of faults.
(() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const words = element => element.textContent.trim().replace(/\s+/g, " ").slice(0, 60);
  const overflows = element => element.clientWidth > 1 && element.scrollWidth > element.clientWidth + 1;

  function content() {
    const prose = document.querySelector("main").cloneNode(true);
    prose.querySelectorAll("pre, code, math, script, style").forEach(part => part.remove());
    return [
      ...all("main img").filter(i => !i.naturalWidth).map(i => `broken picture ${i.src.slice(0, 80)}`),
      ...all("main img").filter(i => !i.alt.trim()).map(i => `no alt text on ${i.src.slice(-60)}`),
      ...all("span.math, merror").map(part => `unrendered formula ${part.textContent}`),
      ...(prose.textContent.match(/\\[a-zA-Z]{2,}\{|\$\$|\$\\|:::|```|\{[#.][a-z]/g) ?? []).map(text => `raw markup ${text}`),
      ...all(".cell-output").filter(o => /Traceback \(most/.test(o.textContent)).map(o => `traceback ${words(o)}`),
      ...all("script[type*='jupyter.widget']").map(() => "dead widget"),
    ];
  }

  /** Only a table, a wide picture or a long formula in an output may scroll sideways, in a box of its own. */
  function layout() {
    all("main details").forEach(folded => (folded.open = true));
    dispatchEvent(new Event("resize"));
    const root = document.documentElement;
    const faults = overflows(root) ? ["the page is wider than the window"] : [];
    for (const element of all("main :is(div, pre, p, td, th, .scrolls)").filter(overflows)) {
      const { overflowX } = getComputedStyle(element);
      const mayScroll = element.matches(".scrolls:has(> table), .cell-output .scrolls") || element.querySelector(":scope > table, :scope > img");
      if (["hidden", "clip"].includes(overflowX)) faults.push(`clipped text: ${words(element)}`);
      else if (overflowX !== "visible" && !mayScroll) faults.push(`scrolls sideways: ${words(element)}`);
    }
    return faults.map(fault => `at ${innerWidth} px, ${fault}`);
  }

  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  /** The luminance of colours that are laid over each other, on white. */
  function luminance(colours) {
    for (const colour of ["white", ...colours]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(byte => byte / 255)
      .map(value => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  }

  const behind = element => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);

  /** Text with less than the contrast of 4.5 that WCAG asks for. Elements that are styled alike are measured once. */
  function contrast() {
    const kind = element => (element ? `${kind(element.parentElement)}>${element.tagName}.${element.className}` : "");
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), seen = new Set(), faults = [];
    while (texts.nextNode()) {
      const element = texts.currentNode.parentElement, key = kind(element) + element.getAttribute("style");
      if (seen.has(key) || !texts.currentNode.data.trim() || !element.checkVisibility({ visibilityProperty: true })) continue;
      seen.add(key);
      if (element.closest(":disabled, svg")) continue;
      const ground = behind(element), shades = [ground, [...ground, getComputedStyle(element).color]].map(luminance);
      const ratio = (Math.max(...shades) + 0.05) / (Math.min(...shades) + 0.05);
      if (ratio < 4.5) faults.push(`contrast ${ratio.toFixed(1)} in ${element.tagName}.${element.className}: ${words(element)}`);
    }
    return faults;
  }

  const theme = () => (luminance(behind(document.body)) < 0.2 ? "dark" : "light");
  return { content, layout, contrast, theme };
})()
