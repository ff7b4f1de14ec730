package io.mqlab.engine;

import io.mqlab.api.CannotRunException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Undoes a run's steps, last first. What cannot be undone is no reason to lose the results. */
public final class Teardown implements AutoCloseable {
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final List<String> leftBehind = new ArrayList<>();

  public void add(Runnable step) {
    steps.push(step);
  }

  /** Once closed: what could not be removed or undone on the user's cluster and hosts. */
  public List<String> leftBehind() {
    return leftBehind;
  }

  @Override
  public void close() {
    if (!steps.isEmpty()) {
      try (Teardown rest = this) {
        steps.pop().run();
      } catch (CannotRunException e) {
        leftBehind.add("mqlab " + e.getMessage());
      }
    }
  }
}
