package io.mqlab.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A log of 100-byte messages that gains 100 a second, and is looked at each second. */
class LogWatchTest {
  private static final Partition PARTITION = new Partition(0, 0);
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private long seconds;
  private long start;
  private long end = 5000;
  private boolean answers = true;

  @ParameterizedTest
  @CsvSource({
    // The run's own messages begin at 5000.
    "604800, , 5, 5448, false",
    "604800, , 5, 4000, true",
    "10, , 30, 6900, true",
    "10, , 30, 7500, false",
    // By the end of the run they would have been old enough.
    "10, , 5, 5400, false",
    ", 100000, 30, 7000, true",
    ", 100000, 30, 7900, false",
    ", , 30, 5001, false"
  })
  void aCutNeedsARuleThatAllowedItAtThatTime(
      Long ageSeconds, Long bytes, int atSecond, long to, boolean explained) {
    LogWatch watch =
        watch(
            new Log.Retention(
                ageSeconds == null ? NO_LIMIT : ageSeconds * 1000,
                bytes == null ? NO_LIMIT : bytes));

    for (seconds = 1; seconds <= 60; seconds++) {
      end += 100;
      start = seconds == atSecond ? to : start;
      watch.poll();
    }

    assertThat(watch.retentionExplains(Set.of(PARTITION))).isEqualTo(explained);
    assertThat(watch.disturbed()).isEqualTo(!explained);
  }

  @Test
  void nothingIsExplainedOfALogThatWasOutOfSightAtFirst() {
    answers = false;
    LogWatch watch = watch(new Log.Retention(1, 1));
    answers = true;

    assertThat(watch.retentionExplains(Set.of(PARTITION))).isFalse();
    assertThat(watch.retentionExplains(Set.of())).isTrue();
  }

  @Test
  void anEndThatMovesBackIsRemembered() {
    LogWatch watch = watch(new Log.Retention(NO_LIMIT, NO_LIMIT));
    for (long next : List.of(4000L, 6000L)) {
      end = next;
      watch.poll();
    }

    assertThat(watch.disturbed()).isTrue();
  }

  private LogWatch watch(Log.Retention retention) {
    Log log =
        new Log() {
          @Override
          public Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
            return Optional.of(Map.of(PARTITION, new Bounds(start, end))).filter(any -> answers);
          }

          @Override
          public Optional<Retention> retention() {
            return Optional.of(retention);
          }

          @Override
          public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
            throw new UnsupportedOperationException();
          }

          @Override
          public Optional<Map<Partition, Long>> startOffsets(Deadline deadline) {
            throw new UnsupportedOperationException();
          }

          @Override
          public boolean compacted() {
            throw new UnsupportedOperationException();
          }
        };
    Clock clock =
        new Clock() {
          @Override
          public long nanos() {
            return TimeUnit.SECONDS.toNanos(seconds);
          }

          @Override
          public void pause(long nanos) {
            throw new UnsupportedOperationException();
          }
        };
    return new LogWatch(log, 100, clock);
  }
}
