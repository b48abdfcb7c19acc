// A tic-tac-toe bot. Make chooseMove cleverer: the rest is done.

const readline = require("node:readline");

/** @typedef {{row: number, col: number}} Move From 0 at the top left. */
const ME = 1, OPPONENT = -1, NOBODY = 0;

/**
 * Returns one of the legal moves. A board can tell you:
 *
 *   board.cells[row][col]  who has that square: ME, OPPONENT or NOBODY
 *   board.turn             who moves next
 *   board.legalMoves()     what they can play: nothing, once the game is over
 *   board.after(move)      a copy of the board, with that move played
 *   board.winner           who has won, or NOBODY
 *
 * @param {Board} board
 * @param {Move[]} moves
 * @returns {Move}
 */
function chooseMove(board, moves) {
  for (const move of moves) {
    if (board.after(move).winner === ME) {
      note("I can win with", move.row, move.col);
      return move;
    }
  }

  // Your turn! Which of these moves would let the opponent win?
  note("Moves to choose from:", moves.length);
  return moves[randomBelow(moves.length)];
}

/**
 * Shows the words beside this move. A console.log() counts as a move.
 * @param {unknown[]} words
 */
function note(...words) {
  console.error(...words);
}

let seed = Number(process.env.TTT_SEED ?? 0);

/** Math.random() takes no seed, so its games could not be repeated. @param {number} limit */
function randomBelow(limit) {
  seed = (seed * 1664525 + 1013904223) % 2 ** 32;
  return Math.floor(seed / 2 ** 32 * limit);
}

// The rules.

const VARIANT = process.env.TTT_VARIANT ?? "classic";
const SIZE = VARIANT === "classic" ? 3 : 9;

/** @param {number} size @returns {number[][]} */
function emptyGrid(size) {
  return Array.from({ length: size }, () => Array(size).fill(NOBODY));
}

/**
 * Whether the player has three in a row, in the 3x3 part of the grid with this corner.
 * @param {number[][]} grid @param {number} top @param {number} left @param {number} player
 */
function hasLine(grid, top, left, player) {
  /** @type {(row: number, col: number, down: number, right: number) => boolean} */
  const line = (row, col, down, right) =>
    [0, 1, 2].every((i) => grid[top + row + i * down][left + col + i * right] === player);
  return [0, 1, 2].some((i) => line(i, 0, 0, 1) || line(0, i, 1, 0)) ||
    line(0, 0, 1, 1) || line(0, 2, 1, -1);
}

/** Ultimate has nine small boards. Classic is one small board alone. */
class Board {
  cells = emptyGrid(SIZE);
  /** Who has won each small board. */
  owners = emptyGrid(3);
  /** @type {Move | null} */
  last = null;
  winner = NOBODY;

  /** @param {number} turn */
  constructor(turn) {
    this.turn = turn;
  }

  /** @returns {Move[]} */
  legalMoves() {
    if (this.winner !== NOBODY) return [];
    // In Ultimate, the last move's square picks the next small board, unless that is closed.
    if (SIZE === 9 && this.last) {
      const moves = this.movesIn(this.last.row % 3, this.last.col % 3);
      if (moves.length > 0) return moves;
    }
    const moves = [];
    for (let row = 0; row < SIZE / 3; row++) {
      for (let col = 0; col < SIZE / 3; col++) moves.push(...this.movesIn(row, col));
    }
    return moves;
  }

  /**
   * The free squares of a small board. One that is won has none.
   * @param {number} boardRow @param {number} boardCol @returns {Move[]}
   */
  movesIn(boardRow, boardCol) {
    if (this.owners[boardRow][boardCol] !== NOBODY) return [];
    const moves = [];
    for (let row = boardRow * 3; row < boardRow * 3 + 3; row++) {
      for (let col = boardCol * 3; col < boardCol * 3 + 3; col++) {
        if (this.cells[row][col] === NOBODY) moves.push({ row, col });
      }
    }
    return moves;
  }

  /** @param {Move} move */
  after(move) {
    const board = new Board(this.turn);
    board.cells = this.cells.map((row) => [...row]);
    board.owners = this.owners.map((row) => [...row]);
    board.play(move);
    return board;
  }

  /** @param {Move} move */
  play(move) {
    const player = this.turn;
    const boardRow = Math.floor(move.row / 3), boardCol = Math.floor(move.col / 3);
    this.cells[move.row][move.col] = player;
    this.last = move;
    this.turn = -player;
    if (hasLine(this.cells, boardRow * 3, boardCol * 3, player)) {
      this.owners[boardRow][boardCol] = player;
      if (SIZE === 3 || hasLine(this.owners, 0, 0, player)) this.winner = player;
    }
    if (VARIANT === "ultimate-majority" && this.winner === NOBODY && !this.legalMoves().length) {
      this.winner = Math.sign(this.owners.flat().reduce((lead, owner) => lead + owner));
    }
  }
}

// Talking to the referee.

async function main() {
  const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const readLine = async () => (await lines.next()).value ?? process.exit();
  const readMove = async () => {
    const [row, col] = (await readLine()).split(" ").map(Number);
    return { row, col };
  };

  const board = new Board(OPPONENT);
  for (;;) {
    const last = await readMove();
    if (last.row === -1) board.turn = ME;
    else board.play(last);
    const moves = [];
    for (let count = Number(await readLine()); count > 0; count--) moves.push(await readMove());
    const move = chooseMove(board, moves);
    console.log(`${move.row} ${move.col}`);
    board.play(move);
  }
}

main();
