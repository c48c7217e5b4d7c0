"""Scripts that list what cannot be read in a widget, live or stored."""

# Text that is cut off, or that sticks out of the widget. A table or a wide drawing may scroll.
LOST_TEXT = """widget => {
    const frame = widget.getBoundingClientRect(), parts = ".cl-line, .cl-key, label, .widget-readout, input, select, button";
    return [...widget.querySelectorAll(parts + ", .cl-table, .cl-wide, .cl-panel img")].filter(part => {
        const box = part.getBoundingClientRect(), scrolls = part.matches("input, select, .cl-table, .cl-wide");
        const isCut = !scrolls && part.scrollWidth > part.clientWidth + 1;
        return box.width && (isCut || box.left < frame.left || box.right > frame.right + 1);
    }).map(part => part.outerHTML.slice(0, 120));
}"""

# Text whose contrast with its background is below the 4.5 of the accessibility guidelines.
FAINT_TEXT = """widget => {
    const channels = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = part => {
        const colour = part ? channels(getComputedStyle(part).backgroundColor) : [255, 255, 255];
        return colour[3] === 0 ? behind(part.parentElement) : colour;
    };
    const parts = ".cl-line, .cl-key, .cl-message, label, .widget-readout, input:not([type=range]), select, button, td, th, code";
    return [...widget.querySelectorAll(parts)].filter(part => {
        const ratio = light(channels(getComputedStyle(part).color)) / light(behind(part));
        return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(part => part.outerHTML.slice(0, 120));
}"""
