package io.mqlab.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.store.scenario.Option;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a broker's own files come to in a run. */
class BrokerConfigTest {
  @TempDir Path folder;
  private final List<String> files = new ArrayList<>();

  @Test
  void whereAFileIsSilentTheBrokersDefaultsStandAndNotMqlabs() throws IOException {
    give("rabbitmq.conf", "heartbeat = 30 # seconds");
    Scenario rabbit = verify("rabbitmq");
    assertThat(rabbit.settings().in(Scope.TOPIC)).containsEntry("x-queue-type", "classic");
    assertThat(rabbit.settings().in(Scope.BROKER))
        .isEqualTo(Map.of("heartbeat", "30", "cluster_partition_handling", "ignore"));
  }

  @Test
  void aFlagStandsInForAKeyThatCannotBeHonoured() throws IOException {
    give(
        "rabbitmq.conf",
        "cluster_partition_handling = pause_if_all_down\ndefault_queue_type = classic");
    Scenario run = verify("rabbitmq", "--set=broker.cluster_partition_handling=autoheal");

    assertThat(run.settings().in(Scope.BROKER))
        .containsEntry("cluster_partition_handling", "autoheal");
    assertThat(run.settings().respell("Set queue.x-queue-type=quorum and queue.durable=true."))
        .isEqualTo("Set default_queue_type=quorum (rabbitmq.conf:2) and queue.durable=true.");
  }

  private void give(String name, String text) throws IOException {
    files.add(Files.writeString(folder.resolve(name), text).toString());
  }

  private Scenario verify(String broker, String... flags) {
    return Scenarios.check(
        Scenarios.flags(flags)
            .with(Option.MODE, "verify")
            .with(Option.TARGET, broker)
            .with(Option.BROKER_CONFIG, String.join(Option.BROKER_CONFIG.separator(), files)));
  }
}
