package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ControlInputTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  private final AtomicInteger stops = new AtomicInteger();
  private final CompletableFuture<Long> abandonedAt = new CompletableFuture<>();

  @Test
  void aSignOfLifeIsNoOrderToStop() {
    InputStream input = new ByteArrayInputStream("bundle\n\nstop\n\n".getBytes(UTF_8));

    assertThat(listen(input, Clock.SYSTEM)).isEqualTo("bundle");

    assertThat(abandonedAt).succeedsWithin(AMPLE);
    assertThat(stops).hasValue(1);
  }

  @Test
  void aMinuteOfSilenceEndsAWorkerWhoseInputIsStillOpen() throws IOException {
    AtomicLong now = new AtomicLong();
    Clock hurried =
        new Clock() {
          @Override
          public long nanos() {
            return now.get();
          }

          @Override
          public void pause(long nanos) {
            now.addAndGet(nanos);
          }
        };
    Pipe pipe = Pipe.open();
    try (OutputStream control = Channels.newOutputStream(pipe.sink())) {
      control.write("bundle\n".getBytes(UTF_8));

      assertThat(listen(Channels.newInputStream(pipe.source()), hurried)).isEqualTo("bundle");

      assertThat(abandonedAt).succeedsWithin(AMPLE).isEqualTo(Duration.ofSeconds(60).toNanos());
    }
  }

  private String listen(InputStream input, Clock clock) {
    return ControlInput.listen(
        input, clock, stops::incrementAndGet, () -> abandonedAt.complete(clock.nanos()));
  }
}
