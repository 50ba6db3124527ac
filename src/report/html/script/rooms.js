// Draws a maze of rooms, which its game only lists, from the judge's reading of it.

/** @typedef {{ size: number, walls: [Cell, Cell][], mouse: (Cell | null)[], cat: (Cell | null)[] }} FloorPlan */
/** @typedef {Record<Side, FloorPlan>} Rooms */

const ROOMS_PIXELS = 300;

/**
 * @param {Cell} room
 * @returns {string} As in the handout: `a1`.
 */
function roomName([row, column]) {
  return String.fromCharCode('a'.charCodeAt(0) + row) + (column + 1);
}

/**
 * @param {[Cell, Cell]} wall
 * @returns {string} The same whichever room is written first.
 */
function wallName(wall) {
  return wall.map(roomName).sort().join('|');
}

/**
 * A wall between rooms that do not touch is a dashed line from one to the other.
 * @param {[Cell, Cell]} wall
 * @param {boolean} differs
 * @returns {SVGElement}
 */
function drawWall([[row, column], [otherRow, otherColumn]], differs) {
  const [down, across] = [Math.abs(row - otherRow), Math.abs(column - otherColumn)];
  if (down + across !== 1) {
    const ends = { x1: column + 0.5, y1: row + 0.5, x2: otherColumn + 0.5, y2: otherRow + 0.5 };
    return shape('line', { class: 'partition stray', ...ends });
  }
  const [x1, y1] = [Math.max(column, otherColumn), Math.max(row, otherRow)];
  return shape('line', { class: differs ? 'partition differs' : 'partition', x1, y1, x2: x1 + down, y2: y1 + across });
}

/**
 * @param {FloorPlan} plan
 * @param {FloorPlan} other
 * @param {number} step
 * @returns {SVGElement}
 */
function drawRooms(plan, other, step) {
  const { size } = plan;
  /** @type {Cell[]} */
  const rooms = Array.from({ length: size * size }, (_, index) => [Math.floor(index / size), index % size]);
  const labels = rooms.map((room) => shape('text', { x: room[1] * 100, y: room[0] * 100 }, roomName(room)));
  const [mouse, cat] = [plan.mouse[step], plan.cat[step]];
  const [names, otherNames] = [plan.walls.map(wallName), other.walls.map(wallName)];
  /** @type {(name: string) => boolean} */
  const isOdd = (name) => names.filter((one) => one === name).length > otherNames.filter((one) => one === name).length;
  const pairs = [[mouse, other.mouse[step]], [cat, other.cat[step]]];
  const differences = pairs.flatMap(([own, theirs]) => (own && theirs && `${own}` !== `${theirs}` ? [own] : []));
  // Both sides are drawn to one scale, with room for a mouse or cat that has left the maze.
  const visited = [plan, other].flatMap((side) => [...side.mouse, ...side.cat]).flatMap((room) => room ?? []);
  const largest = Math.max(size, other.size);
  const margin = visited.some((index) => index < 0 || index >= largest) ? 1.05 : 0.05;
  const span = largest + 2 * margin;
  const about = mouse ? `A maze with the mouse in ${roomName(mouse)}` : 'A maze with no mouse shown';
  /** @type {Cell | null} */
  const beside = cat && `${cat}` === `${mouse}` ? [cat[0] + 0.15, cat[1] + 0.2] : cat;
  return shape(
    'svg',
    { class: 'maze', role: 'img', 'aria-label': about, viewBox: `${-margin} ${-margin} ${span} ${span}`, width: ROOMS_PIXELS },
    rooms.map(([y, x]) => shape('rect', { class: 'room', x, y, width: 1, height: 1 })),
    shape('g', { class: 'label', transform: 'translate(0.1 0.25) scale(0.01)' }, labels),
    shape('rect', { class: 'partition', width: size, height: size }),
    plan.walls.map((wall) => drawWall(wall, isOdd(wallName(wall)))),
    trail(plan.mouse.slice(0, step + 1).flatMap((room) => (room ? [room] : []))),
    token([size - 1, size - 1], 'goal', '$', 0.24),
    mouse && token(mouse, 'player', 'M', 0.24),
    beside && token(beside, 'hunter', 'C', 0.24),
    differences.map(ring),
  );
}

/**
 * @param {Step[]} steps
 * @param {Rooms} rooms
 * @returns {Picture}
 */
function roomPicture(steps, rooms) {
  return {
    draw: (side, step) => drawRooms(rooms[side], side === 'actual' ? rooms.expected : rooms.actual, step),
    undrawn: (side, step) => linesOf(steps[step][side]),
  };
}
