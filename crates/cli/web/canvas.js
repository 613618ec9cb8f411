// A grid of cells with its origin at the lower left, which can be panned, zoomed and picked from.

/**
 * @typedef {[number, number]} Point a column and a row
 *
 * @typedef {object} Sheet
 * @property {Point} extent the columns and rows that may be shown
 * @property {[string, string]} names of the two axes
 * @property {(column: number) => string} columnLabel
 * @property {(row: number) => string} rowLabel
 * @property {(column: number, row: number) => {rgb: number[], text: string} | null} cell
 * @property {(corner: Point) => void} onView told how far the view reaches
 * @property {(cell: Point) => void} onPick
 */

/** The margins. The left one grows with its labels. */
const LEFT = 46;
const BOTTOM = 22;
const TOP = 20;
const RIGHT = 26;
const LARGEST = 48;

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * @param {number} value
 * @param {number} most
 */
const clamp = (value, most) => Math.max(0, Math.min(value, most));

/**
 * The multiples of a round step, at least `gap` apart, from `from` and below `to`.
 * @param {number} from
 * @param {number} to
 * @param {number} gap
 */
function ticks(from, to, gap) {
  const step = [1, 2, 5, 10, 20, 50, 100, 200].find((step) => step >= gap) ?? 500;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.ceil(to / step) - first }, (_, i) => (first + i) * step);
}

export class Grid {
  /** @type {Sheet | null} */
  sheet = null;
  /** @type {Point | null} */
  picked = null;
  /** @type {{at: Point, wins: boolean}[]} */
  targets = [];
  /** The cell at the lower left corner, and the side of a cell in pixels. */
  #x = 0;
  #y = 0;
  #side = 16;
  #left = LEFT;
  #frame = 0;
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
    canvas.addEventListener(
      "wheel",
      (event) => {
        // The wheel scrolls the page until the map has been clicked.
        if (document.activeElement !== canvas && !event.ctrlKey) return;
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, this.#under(event));
      },
      { passive: false },
    );

    /** Where each finger, or the mouse, was last. @type {Map<number, Point>} */
    const pointers = new Map();
    let hasMoved = false;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, [event.clientX, event.clientY]);
      hasMoved = pointers.size > 1;
    });
    canvas.addEventListener("pointermove", (event) => {
      const [last, { clientX: x, clientY: y }] = [pointers.get(event.pointerId), event];
      if (!last || (!hasMoved && Math.hypot(x - last[0], y - last[1]) < 5)) return;
      hasMoved = true;
      const other = [...pointers.values()].find((point) => point !== last);
      pointers.set(event.pointerId, [x, y]);
      this.#x -= (x - last[0]) / this.#side;
      this.#y += (y - last[1]) / this.#side;
      const apart = (/** @type {Point} */ [x, y]) => (other ? Math.max(1, Math.hypot(x - other[0], y - other[1])) : 1);
      this.zoom(apart([x, y]) / apart(last), this.#under(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      const [x, y] = this.#under(event);
      if (pointers.delete(event.pointerId) && !hasMoved) this.pick([Math.floor(x), Math.floor(y)]);
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  }

  /**
   * @param {Sheet} sheet
   * @param {number} columns how many to fit in the view
   */
  show(sheet, columns) {
    this.sheet = sheet;
    this.picked = null;
    this.targets = [];
    this.#x = this.#y = 0;
    this.#left = LEFT;
    this.#side = Math.max(1, Math.min(LARGEST, Math.floor(this.#size()[0] / columns)));
    this.redraw();
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] the place that stays where it is; without it, the picked cell stays in view
   */
  zoom(factor, fixed) {
    const [x, y] = fixed ?? this.picked ?? [this.#x, this.#y];
    const side = Math.max(1, Math.min(LARGEST, this.#side * factor));
    this.#x = x - ((x - this.#x) * this.#side) / side;
    this.#y = y - ((y - this.#y) * this.#side) / side;
    this.#side = side;
    if (!fixed && this.picked) this.#reveal(this.picked);
    this.redraw();
  }

  /**
   * Picks a cell, and brings it into view.
   * @param {Point} cell
   */
  pick([x, y]) {
    if (!this.sheet || x < 0 || y < 0 || x >= this.sheet.extent[0] || y >= this.sheet.extent[1]) return;
    this.#reveal([x, y]);
    this.picked = [x, y];
    this.targets = [];
    this.redraw();
    this.sheet.onPick([x, y]);
  }

  /** @param {Point} cell */
  #reveal([x, y]) {
    const [width, height] = this.#size();
    this.#x = Math.min(x, Math.max(this.#x, x + 1 - width / this.#side));
    this.#y = Math.min(y, Math.max(this.#y, y + 1 - height / this.#side));
  }

  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  /** @returns {Point} the pixels inside the axes */
  #size() {
    return [this.#canvas.clientWidth - this.#left - RIGHT, this.#canvas.clientHeight - TOP - BOTTOM];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #under({ offsetX, offsetY }) {
    const up = this.#canvas.clientHeight - BOTTOM - offsetY;
    return [this.#x + (offsetX - this.#left) / this.#side, this.#y + up / this.#side];
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const stride = event.shiftKey ? 10 : 1;
    const [x, y] = this.picked ?? [Math.ceil(this.#x), Math.ceil(this.#y)];
    if (arrow) this.pick(this.picked ? [x + stride * arrow[0], y + stride * arrow[1]] : [x, y]);
    else if (event.key === "+" || event.key === "=") this.zoom(1.5);
    else if (event.key === "-") this.zoom(1 / 1.5);
    else return;
    event.preventDefault();
  }

  #draw() {
    const [canvas, sheet, side] = [this.#canvas, this.sheet, this.#side];
    const longest = sheet?.rowLabel(Math.ceil(this.#y + this.#size()[1] / side)).length ?? 0;
    const left = (this.#left = Math.max(LEFT, 6 + 8 * longest));
    const [width, height] = this.#size();
    const pen = canvas.getContext("2d");
    if (!sheet || !pen || width <= 0 || height <= 0) return;
    const x0 = (this.#x = clamp(this.#x, sheet.extent[0] - width / side));
    const y0 = (this.#y = clamp(this.#y, sheet.extent[1] - height / side));
    const [first, bottom] = [Math.floor(x0), Math.floor(y0)];
    const end = Math.min(sheet.extent[0], Math.ceil(x0 + width / side));
    const top = Math.min(sheet.extent[1], Math.ceil(y0 + height / side));
    sheet.onView([end, top]);
    const px = (/** @type {number} */ column) => left + (column - x0) * side;
    const py = (/** @type {number} */ row) => TOP + height - (row - y0) * side;

    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    pen.font = "12px system-ui, sans-serif";
    pen.fillStyle = "#1c1c1c";
    for (const column of ticks(x0 - 0.5, end - 0.5, 36 / side).filter((n) => n >= 0)) {
      pen.fillText(sheet.columnLabel(column), px(column + 0.5), TOP + height + 12);
    }
    pen.textAlign = "right";
    for (const row of ticks(y0 - 0.5, top - 0.5, 24 / side).filter((n) => n >= 0)) {
      pen.fillText(sheet.rowLabel(row), left - 5, py(row + 0.5));
    }
    pen.textAlign = "left";
    pen.fillText(sheet.names[1], left - 16, 7);
    pen.fillText(sheet.names[0], left + width + 4, TOP + height - 6, RIGHT - 4);
    pen.beginPath();
    pen.rect(left, TOP, width, height);
    pen.clip();

    // A pixel for each cell, stretched to fit.
    const image = new ImageData(end - first, top - bottom);
    const words = [];
    for (let row = bottom; row < top; row++) {
      for (let column = first; column < end; column++) {
        const cell = sheet.cell(column, row);
        if (!cell) continue;
        const at = 4 * ((top - 1 - row) * image.width + column - first);
        image.data.set(cell.rgb, at);
        image.data[at + 3] = 255;
        if (side >= 12 && cell.text) words.push({ column, row, ...cell });
      }
    }
    const small = new OffscreenCanvas(image.width, image.height);
    small.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, px(first), py(top), image.width * side, image.height * side);
    if (side >= 7) {
      pen.fillStyle = "#fff";
      for (let column = first; column <= end; column++) pen.fillRect(px(column) - 0.5, TOP, 1, height);
      for (let row = bottom; row <= top; row++) pen.fillRect(left, py(row) - 0.5, width, 1);
    }
    pen.textAlign = "center";
    pen.font = `${Math.min(14, Math.round(side * 0.6))}px system-ui, sans-serif`;
    for (const { column, row, rgb, text } of words) {
      pen.fillStyle = 299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] < 125_000 ? "#fff" : "#1c1c1c";
      pen.fillText(text, px(column + 0.5), py(row + 0.5) + 1, side - 2);
    }

    /** A line with a white edge, which shows on a cell of any colour. @param {string} colour */
    const outline = (colour) => {
      [pen.lineWidth, pen.strokeStyle] = [6, "#fff"];
      pen.stroke();
      [pen.lineWidth, pen.strokeStyle] = [2.5, colour];
      pen.stroke();
    };
    pen.fillStyle = "#5c5c5c";
    for (const { at, wins } of this.targets.toSorted((a, b) => Number(a.wins) - Number(b.wins))) {
      const radius = wins ? Math.max(side * 0.7, 6) : Math.max(side / 8, 1);
      pen.beginPath();
      pen.arc(px(at[0] + 0.5), py(at[1] + 0.5), radius, 0, 2 * Math.PI);
      if (wins) outline("#007a3d");
      else pen.fill();
    }
    if (this.picked) {
      pen.beginPath();
      pen.rect(px(this.picked[0]) - 1, py(this.picked[1] + 1) - 1, side + 2, side + 2);
      outline("#2b8fd0");
    }
  }
}
