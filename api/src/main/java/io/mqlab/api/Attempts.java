package io.mqlab.api;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls to a cluster that may be in a fault. Each call must have a time-out of its own. */
public final class Attempts {
  private static final Duration PAUSE = Duration.ofMillis(100);

  private Attempts() {}

  /** Empty if the call throws or returns null. */
  public static <T> Optional<T> once(Callable<@Nullable T> call) {
    try {
      return Optional.ofNullable(call.call());
    } catch (Exception noAnswer) {
      return Optional.empty();
    }
  }

  /**
   * Tries until the call succeeds.
   *
   * @param what follows "cannot" in the {@link CannotRunException}, if the time runs out
   */
  public static <T> T within(Duration limit, String what, Callable<T> call) {
    Deadline deadline = Clock.SYSTEM.after(limit);
    while (true) {
      try {
        return call.call();
      } catch (Exception e) {
        if (deadline.passed() || e instanceof InterruptedException) {
          throw new CannotRunException("cannot " + what + ": " + Causes.rootMessage(e) + ".", e);
        }
        deadline.atMost(PAUSE).sleep();
      }
    }
  }

  /** Asks all the nodes at once, so that a dead one delays no other, and keeps the answers. */
  public static <N, T> List<T> ofEach(List<N> nodes, Function<N, Optional<T>> question) {
    List<CompletableFuture<Optional<T>>> asked =
        nodes.stream()
            .map(
                node ->
                    CompletableFuture.supplyAsync(
                        () -> question.apply(node), task -> Daemons.start("ask", task)))
            .toList();
    return asked.stream().flatMap(answer -> answer.join().stream()).toList();
  }
}
