package io.mqlab.engine.record.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.BatchContents;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IntervalCountsTest {
  @Test
  void aBatchIsTimedExactlyAsItsMessagesWouldBeOneByOne() {
    Random random = new Random(1);
    IntervalCounts together = new IntervalCounts();
    IntervalCounts apart = new IntervalCounts();
    for (int round = 0; round < 2000; round++) {
      long[] due = new long[1 + random.nextInt(200)];
      long spacing = random.nextInt(1 << random.nextInt(24));
      for (int message = 0; message < due.length; message++) {
        // A change of rate can put one a little out of turn.
        due[message] = message * spacing - (random.nextInt(20) == 0 ? random.nextInt(5000) : 0);
      }
      long now = due.length * spacing + random.nextLong(1L << random.nextInt(38));
      BatchContents batch = new BatchContents();
      batch.add(0, due, 0, due.length, 100);

      together.countAndTime(batch, now);
      for (long each : due) {
        apart.count(100, now);
        apart.time(now - each, 1);
      }
    }

    assertThat(together.latencyMicros()).isEqualTo(apart.latencyMicros());
    assertThat(together.messages()).isEqualTo(apart.messages());
    assertThat(together.bytes()).isEqualTo(apart.bytes());
  }
}
