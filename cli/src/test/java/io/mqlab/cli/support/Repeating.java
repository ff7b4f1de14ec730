package io.mqlab.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An application's threads, each doing one thing again and again. Their failures fail the test. */
public final class Repeating implements AutoCloseable {
  private static final int MOST_TURNS = 100_000;

  @FunctionalInterface
  public interface Turn {
    void take(int number) throws Exception;
  }

  private final List<Thread> threads = new ArrayList<>();
  private final List<Exception> failures = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  public void every(int millis, Turn turn) {
    Thread thread =
        new Thread(
            () -> {
              try {
                for (int number = 0; number < MOST_TURNS && !closed; number++) {
                  turn.take(number);
                  Thread.sleep(millis);
                }
              } catch (Exception e) {
                failures.add(e);
              }
            });
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  @Override
  public void close() {
    closed = true;
    Clock.SYSTEM
        .after(Duration.ofSeconds(30))
        .await(() -> threads.stream().noneMatch(Thread::isAlive));
    assertThat(failures).isEmpty();
  }
}
