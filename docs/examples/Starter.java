// A tic-tac-toe bot. Make chooseMove cleverer: the rest is done.

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

public class Starter {
    static final int ME = 1, OPPONENT = -1, NOBODY = 0;

    /**
     * Returns one of the legal moves. A board can tell you:
     *
     *   board.cells[row][col]  who has that square: ME, OPPONENT or NOBODY
     *   board.turn             who moves next
     *   board.legalMoves()     what they can play: nothing, once the game is over
     *   board.after(move)      a copy of the board, with that move played
     *   board.winner           who has won, or NOBODY
     */
    static Move chooseMove(Board board, List<Move> moves) {
        for (Move move : moves) {
            if (board.after(move).winner == ME) {
                note("I can win with " + move);
                return move;
            }
        }

        // Your turn! Which of these moves would let the opponent win?
        note("Moves to choose from: " + moves.size());
        return moves.get(random.nextInt(moves.size()));
    }

    /** Shows the text beside this move. System.out counts as a move. */
    static void note(String text) {
        System.err.println(text);
    }

    /** It is seeded so that a game can be repeated. */
    static final Random random =
        new Random(Long.parseLong(System.getenv().getOrDefault("TTT_SEED", "0")));

    // The rules.

    static final String VARIANT = System.getenv().getOrDefault("TTT_VARIANT", "classic");
    static final int SIZE = VARIANT.equals("classic") ? 3 : 9;

    /** Both count from 0 at the top left. */
    record Move(int row, int col) {
        @Override
        public String toString() {
            return row + " " + col;
        }
    }

    /** Each line of a 3x3 grid, whose squares are numbered row by row. */
    static final int[][] LINES = {
        {0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6},
    };

    /** Whether the player has three in a row, in the 3x3 part of the grid with this corner. */
    static boolean hasLine(int[][] grid, int top, int left, int player) {
        for (int[] line : LINES) {
            int marks = 0;
            for (int square : line) {
                if (grid[top + square / 3][left + square % 3] == player) marks++;
            }
            if (marks == 3) return true;
        }
        return false;
    }

    /** Ultimate has nine small boards. Classic is one small board alone. */
    static class Board {
        final int[][] cells = new int[SIZE][SIZE];
        final int[][] owners = new int[3][3]; // Who has won each small board.
        int turn;
        Move last = null;
        int winner = NOBODY;

        Board(int turn) {
            this.turn = turn;
        }

        List<Move> legalMoves() {
            List<Move> moves = new ArrayList<>();
            if (winner != NOBODY) return moves;
            // In Ultimate, the last move's square picks the next small board, unless it is closed.
            if (SIZE == 9 && last != null) {
                moves.addAll(movesIn(last.row() % 3, last.col() % 3));
                if (!moves.isEmpty()) return moves;
            }
            for (int row = 0; row < SIZE / 3; row++) {
                for (int col = 0; col < SIZE / 3; col++) moves.addAll(movesIn(row, col));
            }
            return moves;
        }

        /** The free squares of a small board. One that is won has none. */
        List<Move> movesIn(int boardRow, int boardCol) {
            List<Move> moves = new ArrayList<>();
            if (owners[boardRow][boardCol] != NOBODY) return moves;
            for (int row = boardRow * 3; row < boardRow * 3 + 3; row++) {
                for (int col = boardCol * 3; col < boardCol * 3 + 3; col++) {
                    if (cells[row][col] == NOBODY) moves.add(new Move(row, col));
                }
            }
            return moves;
        }

        Board after(Move move) {
            Board board = new Board(turn);
            for (int row = 0; row < SIZE; row++) board.cells[row] = cells[row].clone();
            for (int row = 0; row < 3; row++) board.owners[row] = owners[row].clone();
            board.play(move);
            return board;
        }

        void play(Move move) {
            int player = turn;
            int boardRow = move.row() / 3, boardCol = move.col() / 3;
            cells[move.row()][move.col()] = player;
            last = move;
            turn = -player;
            if (hasLine(cells, boardRow * 3, boardCol * 3, player)) {
                owners[boardRow][boardCol] = player;
                if (SIZE == 3 || hasLine(owners, 0, 0, player)) winner = player;
            }
            if (VARIANT.equals("ultimate-majority") && winner == NOBODY && legalMoves().isEmpty()) {
                int lead = 0;
                for (int[] row : owners) lead += row[0] + row[1] + row[2];
                winner = Integer.signum(lead);
            }
        }
    }

    // Talking to the referee.

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Board board = new Board(OPPONENT);
        while (in.hasNextInt()) {
            Move last = new Move(in.nextInt(), in.nextInt());
            if (last.row() == -1) {
                board.turn = ME;
            } else {
                board.play(last);
            }
            List<Move> moves = new ArrayList<>();
            for (int count = in.nextInt(); count > 0; count--) {
                moves.add(new Move(in.nextInt(), in.nextInt()));
            }
            Move move = chooseMove(board, moves);
            System.out.println(move);
            board.play(move);
        }
    }
}
