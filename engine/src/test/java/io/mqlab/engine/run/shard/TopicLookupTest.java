package io.mqlab.engine.run.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TopicLookupTest {
  private final CannotRunException noAnswer = new CannotRunException("no answer", null, true);

  private final AtomicInteger looks = new AtomicInteger();

  @Test
  void triesAgainAfterNoAnswer() {
    assertThat(look(Duration.ofHours(1), false, noAnswer)).contains("found");
  }

  @Test
  void aRefusalEndsItAtOnce() {
    assertThatThrownBy(
            () -> look(Duration.ofHours(1), false, new CannotRunException("wrong password")))
        .hasMessage("wrong password");
  }

  @Test
  void theLastCallKeepsTheCause() {
    assertThatThrownBy(() -> look(Duration.ZERO, false, noAnswer)).isSameAs(noAnswer);
  }

  @Test
  void aStopKeepsTheCause() {
    assertThatThrownBy(() -> look(Duration.ofHours(1), true, noAnswer)).isSameAs(noAnswer);
  }

  private Optional<String> look(Duration longest, boolean stopped, CannotRunException first) {
    return TopicLookup.until(
        Clock.SYSTEM.after(longest),
        () -> stopped,
        () -> {
          if (looks.getAndIncrement() == 0) {
            throw first;
          }
          return Optional.of("found");
        });
  }
}
