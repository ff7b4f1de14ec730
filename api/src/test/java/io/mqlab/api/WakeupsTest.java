package io.mqlab.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WakeupsTest {
  @Test
  void eachIsWokenOnceAtTheEarliestTimeAskedFor() {
    Wakeups wakeups = new Wakeups(3);
    wakeups.at(0, 30);
    wakeups.at(1, 20);
    wakeups.at(0, 10);
    wakeups.at(1, 25);
    wakeups.at(2, 99);

    assertThat(wakeups.take(9)).isEqualTo(Wakeups.NONE);
    assertThat(List.of(wakeups.take(50), wakeups.take(50), wakeups.take(50)))
        .containsExactly(0, 1, Wakeups.NONE);
    assertThat(wakeups.earliestNanos()).isEqualTo(99);
  }
}
