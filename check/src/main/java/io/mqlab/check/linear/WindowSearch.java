package io.mqlab.check.linear;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search that carries only a few promising configs through the history. One that reaches the end
 * proves the history linearizable. A dead end proves nothing yet: the search goes back and tries
 * that stretch wider, further back and wider each time. It reports a violation only from a frontier
 * that gave up nothing, and that began either at the start or with no assumption about the past.
 *
 * <p>It keeps O(log n) checkpoints, so its memory follows the window and not the history.
 */
final class WindowSearch {
  /** The sizes that the search starts from. Tests shrink them, to reach all its paths. */
  record Tuning(int width, int checkpointSteps) {
    static final Tuning DEFAULT = new Tuning(8, 16);
  }

  private final ObjectCalls calls;
  private final SearchSpace space;
  private final Tuning tuning;

  /** Oldest first. The first is exhaustive, so there is never a reason to go further back. */
  private final List<Frontier> checkpoints = new ArrayList<>();

  WindowSearch(ObjectCalls calls, SearchSpace space, Tuning tuning) {
    this.calls = calls;
    this.space = space;
    this.tuning = tuning;
  }

  /** The same search with no limit on its width, which is Lowe's. */
  static @Nullable Violation exhaustively(ObjectCalls calls, SearchSpace space) {
    Frontier frontier = Frontier.atStart(space, calls);
    while (!frontier.window().isFinished()) {
      if (!frontier.advance(Frontier.UNLIMITED)) {
        return frontier.violation(calls);
      }
    }
    return null;
  }

  @Nullable Violation find() {
    Frontier frontier = Frontier.atStart(space, calls);
    int obstacle = -1;
    int width = tuning.width();
    long reach = 0;
    while (!frontier.window().isFinished()) {
      int step = frontier.window().step();
      if (step % tuning.checkpointSteps() == 0) {
        save(frontier);
      }
      if (frontier.advance(step <= obstacle ? width : tuning.width())) {
        continue;
      } else if (frontier.isExhaustive()) {
        return frontier.violation(calls);
      }
      if (step > obstacle) {
        obstacle = step;
        width = tuning.width();
        reach = tuning.checkpointSteps();
      } else {
        Violation local = refuteLocally(obstacle, reach, width);
        if (local != null) {
          return local;
        }
        reach = Math.min(4 * reach, Integer.MAX_VALUE);
      }
      width = (int) Math.min(Frontier.UNLIMITED, 2L * width);
      int index = checkpointBefore(obstacle - reach);
      checkpoints.subList(index + 1, checkpoints.size()).clear();
      frontier = checkpoints.remove(index);
    }
    return null;
  }

  /** Most violations show within a short stretch, whatever came before it. */
  private @Nullable Violation refuteLocally(int obstacle, long reach, int width) {
    int room = (int) Math.min(Frontier.UNLIMITED, 64L * width);
    // A short stretch is worth another try now that there is more room.
    for (long back = tuning.checkpointSteps(); back <= reach; back *= 4) {
      Frontier frontier = checkpoints.get(checkpointBefore(obstacle - back)).withAnyPast();
      while (!frontier.isEmpty()
          && frontier.isExhaustive()
          && frontier.window().step() <= obstacle) {
        if (!frontier.advance(room) && frontier.isExhaustive()) {
          return frontier.violation(calls);
        }
      }
      if (frontier.isEmpty() || !frontier.isExhaustive()) {
        break;
      }
    }
    return null;
  }

  private int checkpointBefore(long step) {
    int index = checkpoints.size() - 1;
    while (index > 0 && checkpoints.get(index).window().step() > step) {
      index--;
    }
    return index;
  }

  /** Thins the checkpoints, so that the gaps between them grow with their age. */
  private void save(Frontier frontier) {
    if (frontier.isExhaustive()) {
      checkpoints.clear();
    }
    int now = frontier.window().step() / tuning.checkpointSteps();
    for (int i = checkpoints.size() - 1; i > 0; i--) {
      int then = checkpoints.get(i).window().step() / tuning.checkpointSteps();
      if (now - then > 8L * Integer.lowestOneBit(then)) {
        checkpoints.remove(i);
      }
    }
    checkpoints.add(frontier.copy());
  }
}
