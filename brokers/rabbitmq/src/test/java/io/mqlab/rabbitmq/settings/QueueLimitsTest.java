package io.mqlab.rabbitmq.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.rabbitmq.client.ClientObservations;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueLimitsTest {
  @ParameterizedTest
  @CsvSource({
    "QUORUM, 3.10.8, , , 500, false",
    "QUORUM, 4.0.5, , , 2, false",
    "QUORUM, 4.0.5, , , 19, true",
    "QUORUM, 4.0.5, delivery-limit, -1, 500, false",
    "QUORUM, 3.10.8, delivery-limit, 1, 0, true",
    "CLASSIC, 4.0.5, , , 500, false",
    "CLASSIC, 3.10.8, message-ttl, 0, 0, true",
    "CLASSIC, 3.10.8, message-ttl, 3600000, 0, false",
    "CLASSIC, 3.10.8, max-length, 99, 0, true",
    "CLASSIC, 3.10.8, max-length, 101, 0, false",
    "QUORUM, 3.10.8, max-length-bytes, 9999, 0, true"
  })
  void aRuleCastsDoubtOnlyWhereTheTrafficCouldReachIt(
      QueueType type, String version, String rule, Long limit, long redeliveries, boolean acted) {
    Map<String, Object> none = Map.of();
    ClientObservations observations = traffic(false);
    observations.mostRedeliveries.accumulate(redeliveries);

    for (QueueLimits limits :
        List.of(
            new QueueLimits(type, rule == null ? none : Map.of("x-" + rule, limit), none),
            new QueueLimits(type, none, rule == null ? none : Map.of(rule, limit)))) {
      assertThat(limits.mayHaveActed(observations, ServerVersion.of(version))).isEqualTo(acted);
    }
  }

  @Test
  void aFullQueueThatRejectsRemovesNothing() {
    QueueLimits limits =
        new QueueLimits(
            QueueType.QUORUM, Map.of("x-max-length", 1), Map.of("overflow", "reject-publish"));

    assertThat(limits.mayHaveActed(traffic(false), ServerVersion.of("3.13.7"))).isFalse();
  }

  @Test
  void theUsualDeliveryLimitLeavesNoDoubtOfDeadLettersThatOneWorkerReads() {
    ClientObservations observations = traffic(true);
    ServerVersion version = ServerVersion.of("4.1.0");
    QueueLimits usual = new QueueLimits(QueueType.QUORUM, Map.of(), Map.of());
    QueueLimits capped =
        new QueueLimits(QueueType.QUORUM, Map.of(), Map.of("max-length", 1_000_000));

    assertThat(usual.mayHaveActed(observations, version)).isTrue();
    assertThat(usual.mayHaveActedOnDeadLetters(observations, version)).isFalse();
    assertThat(capped.mayHaveActedOnDeadLetters(observations, version)).isTrue();
  }

  private static ClientObservations traffic(boolean partial) {
    ClientObservations observations = new ClientObservations(partial);
    observations.messages.add(100);
    observations.bytes.add(10_000);
    return observations;
  }
}
