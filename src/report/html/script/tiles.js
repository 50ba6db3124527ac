// Finds the maze in a turn's text and draws it, a tile for each character.

/** @typedef {'wall' | 'floor' | 'player' | 'goal' | 'food' | 'hunter'} Role */
/** @typedef {Map<string, Role>} Legend */
/** @typedef {[number, number]} Cell A row and a column. */
/** @typedef {{ cells: string[][], wall?: string, from: number, to: number, prompt?: string }} Board Its lines are `from` up to `to`. */
/** @typedef {{ rows: string[], from: number, to: number }} Grid A board as the judge read it, in the reference's characters. */

/**
 * @typedef {object} Picture One replay's two mazes.
 * @property {(side: Side, step: number) => SVGElement | null} draw
 * @property {(side: Side, step: number) => (string | null)[]} undrawn The lines, with null for each that the drawing stands for.
 */

const TILE_PIXELS = 22;
const LEAST_SIDE = 3;
/** A character with its accents. */
const GLYPH = /\P{M}\p{M}*/gu;

/**
 * The columns of a line on a terminal, where an emoji takes two.
 * @param {string} line
 * @returns {string[]}
 */
function columnsOf(line) {
  const glyphs = line.match(GLYPH) ?? [];
  return glyphs.flatMap((glyph) => (/\p{Emoji_Presentation}|\uFE0F/u.test(glyph) ? [glyph, ' '] : [glyph]));
}

/**
 * @param {string[]} columns
 * @returns {string | undefined} The character that most of the line is made of, if there is one.
 */
function borderGlyph(columns) {
  const glyphs = columns.filter((glyph) => glyph !== ' ');
  const needed = Math.max(LEAST_SIDE, glyphs.length * 0.7);
  return glyphs.slice(0, 2).find((glyph) => glyphs.filter((other) => other === glyph).length >= needed);
}

/**
 * Each of a turn's lines, after the prompt if one was printed late and with no line break before the maze's top wall.
 * @param {string} text
 * @returns {[string, string][]}
 */
function partedLines(text) {
  return linesOf(text).map((line, index, lines) => {
    const below = lines[index + 1]?.match(GLYPH) ?? [];
    const [, prompt, top, wall] = line.match(/^(.*?)((\S\p{M}*)(?: ?\3){2,})$/u) ?? [];
    const isTopWall = prompt?.trim() && wall === below[0] && wall === below.at(-1);
    return isTopWall && columnsOf(top).length === columnsOf(lines[index + 1]).length ? [prompt, top] : ['', line];
  });
}

/**
 * The last block of lines that has a wall along its top and left. A banner holds words, and is none.
 * @param {string} text
 * @returns {Board | null}
 */
function findBoard(text) {
  const lines = partedLines(text);
  const rows = lines.map(([, line]) => columnsOf(line));
  let found = null;
  for (let from = 0; from < rows.length; from++) {
    const wall = borderGlyph(rows[from]);
    if (!wall) continue;
    const indent = rows[from].findIndex((glyph) => glyph !== ' ');
    /** @type {(row: string[]) => boolean} */
    const belongs = (row) => {
      const inside = row.map((glyph) => (glyph === wall ? ' ' : glyph)).join('');
      const hasWord = /(\p{L})(?!\1)\p{L}{3}/u.test(inside);
      return !hasWord && (row[indent] === wall || (row.length === rows[from].length && row.includes(wall)));
    };
    let to = from + 1;
    while (to < rows.length && belongs(rows[to])) to++;
    if (to - from < LEAST_SIDE) continue;
    found = { cells: narrowed(rows.slice(from, to).map((row) => row.slice(indent))), wall, from, to, prompt: lines[from][0] };
    from = to - 1;
  }
  return found;
}

/**
 * One column for each cell, where the program prints two.
 * @param {string[][]} rows
 * @returns {string[][]}
 */
function narrowed(rows) {
  const isWide = rows.every((row) => row.every((glyph, at) => at % 2 === 0 || [' ', row[at - 1]].includes(glyph)));
  return isWide ? rows.map((row) => row.filter((_, at) => at % 2 === 0)) : rows;
}

/**
 * @param {Board} board
 * @returns {{ cell: Cell, glyph: string }[]}
 */
function tilesOf(board) {
  return board.cells.flatMap((row, top) => row.map((glyph, left) => ({ cell: [top, left], glyph })));
}

/**
 * The legend, with the program's own characters added by where they stand in the reference's maze.
 * @param {Legend} legend
 * @param {Board} expected
 * @param {Board} actual
 * @returns {Legend}
 */
function learntLegend(legend, expected, actual) {
  const learnt = new Map(legend).set(actual.wall ?? '', 'wall');
  const due = new Set(expected.cells.flat());
  const used = new Set(actual.cells.flat());
  for (const { cell, glyph } of tilesOf(actual)) {
    const usual = expected.cells[cell[0]]?.[cell[1]];
    const role = legend.get(usual);
    if (role && !due.has(glyph) && !used.has(usual)) learnt.set(glyph, role);
  }
  return learnt;
}

/**
 * A round counter with a character on it.
 * @param {Cell} cell
 * @param {string} role
 * @param {string} glyph
 * @param {number} radius
 * @returns {SVGElement}
 */
function token([row, column], role, glyph, radius) {
  // Browsers misplace text that is smaller than a unit, so it is drawn large and scaled down.
  const transform = `translate(${column + 0.5} ${row + 0.5}) scale(${radius / 10})`;
  return shape('g', { class: `token ${role}`, transform }, shape('circle', { r: 10 }), shape('text', {}, glyph));
}

/**
 * @param {Cell[]} cells
 * @returns {SVGElement}
 */
function trail(cells) {
  const points = cells.map(([row, column]) => `${column + 0.5},${row + 0.5}`);
  return shape('polyline', { class: 'trail', points: points.join(' ') });
}

/**
 * Marks a cell in which the two mazes differ.
 * @param {Cell} cell
 * @returns {SVGElement}
 */
function ring([row, column]) {
  return shape('rect', { class: 'ring', x: column, y: row, width: 1, height: 1, rx: 0.12 });
}

/**
 * @param {Board} board
 * @param {Legend} legend
 * @param {Cell[]} walked
 * @param {Cell[]} differences
 * @returns {SVGElement}
 */
function drawBoard(board, legend, walked, differences) {
  const [height, width] = [board.cells.length, Math.max(...board.cells.map((row) => row.length))];
  const tiles = tilesOf(board).map((tile) => ({ ...tile, role: legend.get(tile.glyph) ?? 'other' }));
  const walls = tiles.filter(({ role }) => role === 'wall').map(({ cell }) => `M${cell[1]} ${cell[0]}h1v1h-1z`);
  const things = tiles.filter(({ role, glyph }) => role !== 'wall' && role !== 'floor' && glyph !== ' ');
  const player = things.find(({ role }) => role === 'player')?.cell;
  const maze = player ? `A maze with the player in row ${player[0]}, column ${player[1]}` : 'A maze with no player';
  const about = legend.size > 0 ? maze : `A board of ${height} rows and ${width} columns`;
  // With no walls, only lines show where the cells are.
  const squares = walls.length > 0 ? [] : tiles.map(({ cell }) => shape('rect', { class: 'room', x: cell[1], y: cell[0], width: 1, height: 1 }));
  const scale = TILE_PIXELS * (Math.max(width, height) < 10 ? 1.4 : 1);
  return shape(
    'svg',
    { class: 'maze', role: 'img', 'aria-label': about, viewBox: `0 0 ${width} ${height}`, width: width * scale },
    shape('rect', { class: 'floor', width, height }),
    squares,
    shape('path', { class: 'wall', d: walls.join('') }),
    trail(walked),
    things.map(({ cell, role, glyph }) => token(cell, role, glyph, 0.43)),
    differences.map(ring),
  );
}

/**
 * @param {Grid | null | undefined} grid
 * @returns {Board | null}
 */
function boardOf(grid) {
  return grid && grid.rows.length > 0 ? { ...grid, cells: grid.rows.map((row) => Array.from(row)) } : null;
}

/**
 * Draws the boards that the judge read, or where it gave none, those found in the text.
 * @param {Witness} witness
 * @param {Legend} legend
 * @returns {Picture | null} Null where no turn has a maze.
 */
function tilePicture({ steps, boards: grids, marks }, legend) {
  if (!grids && legend.size === 0) return null;
  const boards = steps.map((step, at) => ({
    expected: grids ? boardOf(grids[at]?.[0]) : findBoard(step.expected),
    actual: grids ? boardOf(grids[at]?.[1]) : findBoard(step.actual),
  }));
  if (boards.every(({ expected, actual }) => !expected && !actual)) return null;
  const pair = boards.find(({ expected, actual }) => expected && actual);
  const own = !grids && pair?.expected && pair.actual ? learntLegend(legend, pair.expected, pair.actual) : legend;
  const legends = { expected: legend, actual: own };

  /** @type {(side: Side, step: number, cell: Cell) => string} */
  const meaning = (side, step, [row, column]) => {
    const glyph = boards[step][side]?.cells[row]?.[column] ?? ' ';
    return legends[side].get(glyph) ?? (glyph === ' ' ? 'floor' : glyph);
  };
  /** @type {(side: Side, step: number, wanted: (cell: Cell) => boolean) => Cell[]} */
  const cellsWhere = (side, step, wanted) => {
    const board = boards[step][side];
    return board ? tilesOf(board).map(({ cell }) => cell).filter(wanted) : [];
  };
  /** @type {(side: Side) => Cell[][]} */
  const pathOf = (side) =>
    boards.map((_, step) => cellsWhere(side, step, (cell) => meaning(side, step, cell) === 'player').slice(0, 1));
  const paths = { expected: pathOf('expected'), actual: pathOf('actual') };

  /** @type {(side: Side, step: number) => number[]} */
  const markedLines = (side, step) => (step === steps.length - 1 && marks?.[side]) || [];
  /** @type {(side: Side, step: number, row: number) => boolean} */
  const isMarkedRow = (side, step, row) => {
    const { from = 0, to = 0, cells = [] } = boards[step][side] ?? {};
    // Where a row is not one line, any marked line of the board may be its own.
    return markedLines(side, step).some((line) => (cells.length === to - from ? line === from + row : line >= from && line < to));
  };

  return {
    draw(side, step) {
      const { expected, actual, [side]: board } = boards[step];
      if (!board) return null;
      /** @type {(cell: Cell) => boolean} */
      const differs = (cell) =>
        meaning('expected', step, cell) !== meaning('actual', step, cell) &&
        (!marks || SIDES.some((either) => isMarkedRow(either, step, cell[0])));
      // With a row more or less, every cell below it would differ.
      const differences = expected?.cells.length === actual?.cells.length ? cellsWhere(side, step, differs) : [];
      return drawBoard(board, legends[side], paths[side].slice(0, step + 1).flat(), differences);
    },
    undrawn(side, step) {
      const board = boards[step][side];
      return linesOf(steps[step][side]).map((line, at) => {
        if (!board || at < board.from || at >= board.to || markedLines(side, step).includes(at)) return line;
        return (at === board.from && board.prompt) || null;
      });
    },
  };
}
