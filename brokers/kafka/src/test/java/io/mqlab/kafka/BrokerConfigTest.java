package io.mqlab.kafka;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a broker's own files come to in a run. */
class BrokerConfigTest {
  @TempDir Path folder;
  private final List<String> files = new ArrayList<>();

  @Test
  void whereAFileIsSilentTheBrokersDefaultsStandAndNotMqlabs() throws IOException {
    give("server.properties", "node.id=1\ndefault.replication.factor=3");
    assertThat(verify("kafka").settings().in(Scope.BROKER))
        .containsEntry("min.insync.replicas", "1");
  }

  @Test
  void ofSeveralNodesTheLeastSafeSettingCountsEvenIfItIsSilence() throws IOException {
    String shared = "\nzookeeper.connect=a,b,c/kafka\ndefault.replication.factor=2\n";
    give("1.properties", "broker.id=1" + shared + "min.insync.replicas=2\nlog.retention.hours=1");
    give(
        "2.properties",
        "broker.id=2" + shared + "unclean.leader.election.enable=true\nlog.retention.minutes=5");
    Scenario run = verify("kafka");

    assertThat(run.cluster().controllers()).isEqualTo(3);
    assertThat(run.cluster().version()).startsWith("3.9");
    assertThat(run.settings().in(Scope.BROKER))
        .containsEntry("min.insync.replicas", "1")
        .containsEntry("unclean.leader.election.enable", "true")
        .containsEntry("log.retention.minutes", "5")
        .doesNotContainKey("log.retention.hours");
  }

  @Test
  void aClusterThatFlagsScaleDownCanStillKeepItsOffsets() throws IOException {
    give(
        "server.properties", "offsets.topic.replication.factor=3\ntransaction.state.log.min.isr=2");

    assertThat(verify("kafka").settings().in(Scope.BROKER))
        .containsEntry("offsets.topic.replication.factor", "3");
    assertThat(verify("kafka", "--nodes=1").settings().in(Scope.BROKER))
        .doesNotContainKeys("offsets.topic.replication.factor", "transaction.state.log.min.isr");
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
