package io.mqlab.rocketmq.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import org.junit.jupiter.api.Test;

class SendWaitsTest {
  @Test
  void theWaitForAnswersIsBlamedOnlyIfItCapsTheRate() {
    SendWaits trips = new SendWaits();
    assertThat(trips.capBelow(1000, 1)).as("no producer waited").isEmpty();

    trips.add(10_000_000);
    trips.add(30_000_000);

    Finding cap = trips.capBelow(1000, 2).orElseThrow();
    assertThat(cap.evidence()).contains("20.0 ms", "2 producers could send at most 100/s");
    assertThat(cap.remedy()).startsWith("Give --producers 20 ");
    assertThat(trips.capBelow(1000, 20)).isEmpty();
  }
}
