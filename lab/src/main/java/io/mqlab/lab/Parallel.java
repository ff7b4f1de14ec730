package io.mqlab.lab;

import io.mqlab.api.Daemons;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tasks that each have a thread, and deadlines of their own. One thread starts them. */
public final class Parallel implements AutoCloseable {
  private final List<CompletableFuture<Void>> running = new ArrayList<>();

  public void start(Runnable task) {
    running.add(begin(task));
  }

  /** A task in a thread of its own, which does not keep the JVM alive. */
  public static CompletableFuture<Void> begin(Runnable task) {
    return CompletableFuture.runAsync(task, Parallel::inThread);
  }

  /** As {@link #begin}, for a task whose failure shows in some other way. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void detach(Runnable task) {
    begin(task);
  }

  public static <T> CompletableFuture<T> ask(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question, Parallel::inThread);
  }

  /**
   * Does something for all the items at once, and passes on the first failure when all are done.
   */
  public static <T> void forEach(Collection<T> items, Consumer<T> task) {
    try (Parallel tasks = new Parallel()) {
      items.forEach(item -> tasks.start(() -> task.accept(item)));
    }
  }

  public boolean failed() {
    return running.stream().anyMatch(CompletableFuture::isCompletedExceptionally);
  }

  /** Waits for all, and passes on the first failure. */
  @Override
  public void close() {
    join(CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)));
  }

  /** Waits for a task, and passes on its failure as it was. */
  public static <T extends @Nullable Object> T join(CompletableFuture<T> task) {
    try {
      return task.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static void inThread(Runnable task) {
    Daemons.start("lab", task);
  }
}
