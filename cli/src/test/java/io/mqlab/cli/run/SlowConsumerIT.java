package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slow consumer keeps its connection and its group, or the summary says that it did not. */
class SlowConsumerIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void kafkaPutsItOutOfItsGroupAndTheSummarySaysWhy(String protocol) {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "bench "
                    + TestKafka.shared().url()
                    + " --messages 2 --rate max --warmup 0s --processing-time 4s --set"
                    + " consumer.max.poll.records=1 --set consumer.max.poll.interval.ms=2000"
                    + " --drain-timeout 6s --set consumer.group.protocol="
                    + protocol);

    assertThat(run.out())
        .contains("A consumer lost its place in its group", "max.poll.interval.ms allows 2.0 s");
  }

  @Test
  @Tag("long")
  void rabbitMqKeepsItThoughNoPrefetchLimitsTheDeliveries() {
    RunResult result =
        new Mqlab(folder)
            .run(
                "bench rabbitmq --messages 30000 --rate max --processing-time 500ms --drain-timeout"
                    + " 40s --set queue.x-queue-type=classic --set consumer.prefetch=0")
            .result();

    assertThat(result.findings()).extracting(Finding::rule).doesNotContain("client-disconnected");
    assertThat(result.messages().duplicated()).isZero();
  }
}
