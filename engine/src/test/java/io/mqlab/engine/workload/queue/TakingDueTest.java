package io.mqlab.engine.workload.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Payload;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schedule as a client of whole batches sees it. */
class TakingDueTest implements Clock {
  private static final long SECOND = 1_000_000_000L;

  private final long[] times = new long[7];
  private long now;

  @ParameterizedTest
  @CsvSource({"333,1000000,1", "333,1000000,3", "1000,101,3", "0.7,1000000,1", "1000,1,2"})
  void messagesHaveTheSameTimesAsOneByOneAndNoneGoesEarly(double rate, long limit, int producers) {
    LoadSchedule.Turns oneByOne = schedule(rate, limit).turnsOf(producers - 1, producers);
    List<Long> expected =
        LongStream.generate(oneByOne::await).takeWhile(due -> due >= 0).boxed().toList();
    now = 0;

    LoadSchedule.Turns turns = schedule(rate, limit).turnsOf(producers - 1, producers);
    List<Long> taken = new ArrayList<>();
    for (int count = turns.takeDue(times); count >= 0; count = turns.takeDue(times)) {
      Arrays.stream(times, 0, count).forEach(taken::add);
      assertThat(count == 0 || times[count - 1] <= now).isTrue();
      pause(turns.nanosUntilDue(4));
    }

    assertThat(taken).isEqualTo(expected);
  }

  @Test
  void theRateCanFallToZeroAndRiseWithoutLimit() {
    LoadSchedule schedule = schedule(1000, 1_000_000);
    LoadSchedule.Turns turns = schedule.turnsOf(0, 1);
    now = SECOND;

    schedule.changeRate(0);
    assertThat(turns.takeDue(times)).isZero();
    assertThat(turns.nanosUntilDue(100)).isPositive();
    int revision = schedule.revision();

    schedule.changeRate(Double.POSITIVE_INFINITY);
    assertThat(schedule.revision()).isNotEqualTo(revision);
    assertThat(turns.takeDue(times)).isEqualTo(times.length);
    assertThat(times).containsOnly(SECOND);
    assertThat(turns.paced()).isFalse();
    assertThat(turns.nanosUntilDue(100)).isZero();

    schedule.endNow();
    assertThat(turns.takeDue(times)).isEqualTo(LoadSchedule.NEVER);
  }

  private LoadSchedule schedule(double rate, long messages) {
    Load load =
        new Load(
            Optional.of(Duration.ofSeconds(5)),
            OptionalLong.of(messages),
            Duration.ZERO,
            OptionalDouble.of(rate),
            new Payload.Generated(100, 0),
            0,
            1,
            1,
            1,
            OptionalLong.empty(),
            Duration.ZERO,
            Integer.MAX_VALUE);
    return new LoadSchedule(load, false, this);
  }

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public void pause(long nanos) {
    now += Math.max(1, nanos);
  }
}
