package io.mqlab.engine.workload.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Payload;
import io.mqlab.engine.workload.LoadSchedule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenLoopTest {
  private static final long SECOND = 1_000_000_000L;

  private long now;
  private final Clock clock =
      new Clock() {
        @Override
        public long nanos() {
          return now;
        }

        @Override
        public void pause(long nanos) {
          now += Math.max(1, nanos);
        }
      };

  @Test
  void aStallDoesNotMoveTheTimesOfLaterMessages() {
    LoadSchedule.Turns turns = schedule(10, 10, false).turnsOf(0, 1);
    assertThat(turns.await()).isZero();

    now += 3 * SECOND;

    assertThat(turns.await()).isEqualTo(SECOND / 10);
    assertThat(now).isEqualTo(3 * SECOND);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 3, 7, 333, 1000})
  void aSenderThatKeepsUpSendsRateTimesDurationAndLeavesNothing(double rate) {
    LoadSchedule schedule = schedule(rate, 10, false);

    long sent = sendAll(schedule.turnsOf(0, 1), 0);

    assertThat(sent).isEqualTo((long) (rate * 10));
    assertThat(schedule.unsent(sent, (nanos, messages) -> {})).isZero();
  }

  @Test
  void aRateBeyondReachEndsOnTimeAndOwnsUpToWhatWasNeverSent() {
    LoadSchedule schedule = schedule(1e9, 10, false);
    Histogram waits = new Histogram(3);

    long sent = sendAll(schedule.turnsOf(0, 1), SECOND / 100);
    long unsent = schedule.unsent(sent, waits::recordValueWithCount);

    assertThat(now).isBetween(10 * SECOND, 11 * SECOND + SECOND / 100);
    assertThat(sent + unsent).isEqualTo(10_000_000_000L);
    assertThat(waits.getTotalCount()).isEqualTo(unsent);
    assertThat(waits.getValueAtPercentile(50)).isBetween(5 * SECOND, 7 * SECOND);
  }

  @Test
  void aHeldLoadOutlastsItsDurationUntilReleased() {
    LoadSchedule schedule = schedule(1, 2, true);
    LoadSchedule.Turns turns = schedule.turnsOf(0, 1);
    assertThat(LongStream.generate(turns::await).limit(5).max()).hasValue(4 * SECOND);

    schedule.release(6 * SECOND);

    assertThat(sendAll(turns, 0)).isEqualTo(1);
    assertThat(schedule.overrunMs()).isEqualTo(4000);
  }

  @Test
  void aNewRateGivesUpWhatWasOverdue() {
    LoadSchedule schedule = schedule(1000, 10, false);
    LoadSchedule.Turns turns = schedule.turnsOf(1, 2);
    now = 5 * SECOND;

    schedule.changeRate(10);

    assertThat(turns.await()).isEqualTo(5 * SECOND + SECOND / 10);
    assertThat(turns.await()).isEqualTo(5 * SECOND + 3 * SECOND / 10);
  }

  @ParameterizedTest
  @CsvSource({"0,0.98,1.01", "0.5,1.85,2.01", "0.75,3.5,4.01"})
  void aLargeBatchOfPayloadsCompressesOnlyAsMuchAsWasAsked(
      double compressibility, double least, double most) throws IOException {
    Supplier<byte[]> bodies =
        Payloads.of(new Payload.Generated(1024, compressibility), 1).source(0, 1);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    Set<ByteBuffer> distinct = new HashSet<>();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      for (int message = 0; message < 2048; message++) {
        byte[] body = bodies.get();
        distinct.add(ByteBuffer.wrap(body));
        out.write(body);
      }
    }

    assertThat(distinct).hasSize(2048);
    assertThat(2048.0 * 1024 / packed.size()).isBetween(least, most);
  }

  @Test
  void aPayloadFileGivesTheSameLinesHoweverItWasSaved(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("lines"), "\ufeff{\"a\": \"é\"}\r\n\r\n b \r\n");
    Supplier<byte[]> bodies = Payloads.of(new Payload.Lines(file), 1).source(0, 1);

    assertThat(Stream.generate(bodies).limit(3).map(body -> new String(body, UTF_8)))
        .containsExactly("{\"a\": \"é\"}", " b ", "{\"a\": \"é\"}");
  }

  private long sendAll(LoadSchedule.Turns turns, long nanosEach) {
    long sent = 0;
    for (; turns.await() != LoadSchedule.NEVER; sent++) {
      now += nanosEach;
    }
    return sent;
  }

  private LoadSchedule schedule(double rate, int seconds, boolean held) {
    Load load =
        new Load(
            Optional.of(Duration.ofSeconds(seconds)),
            OptionalLong.empty(),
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
    return new LoadSchedule(load, held, clock);
  }
}
