package io.mqlab.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.store.run.Json;
import io.mqlab.store.scenario.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same promise on each broker. */
class DurabilityTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "kafka, flushed, topic.flush.messages=1",
    "kafka, replicated, topic.min.insync.replicas=2",
    "rabbitmq, flushed, topic.x-queue-type=quorum",
    "rocketmq, flushed, broker.flushDiskType=SYNC_FLUSH",
    "rocketmq, replicated, broker.flushDiskType=ASYNC_FLUSH"
  })
  void eachBrokerGetsItsOwnSettingsAndThreeNodes(String target, String level, String setting) {
    Scenario scenario =
        Scenarios.check(ScenarioCommand.on(Mode.BENCH, target).with(Option.DURABILITY, level));

    assertThat(scenario.settings().all())
        .extracting(it -> it.name() + "=" + it.value())
        .contains(setting);
    assertThat(scenario.cluster().nodes()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "kafka --durability flushed --set producer.acks=1, breaks the promise",
    "kafka --durability replicated --set client.acks=0, breaks the promise",
    "kafka --durability flushed --set topic.flush.messages=100, breaks the promise",
    "kafka --durability replicated --nodes 1, at least 2",
    "kafka://127.0.0.1:1 --durability flushed --topic t, existing topic",
    "rabbitmq --durability flushed --set queue.x-queue-type=stream, breaks the promise",
    "rabbitmq --durability replicated --set producer.confirms=false, breaks the promise",
    "rocketmq --durability flushed --set broker.enableDLegerCommitLog=true, breaks the promise",
    "rocketmq --durability replicated --set broker.allAckInSyncStateSet=false, breaks the promise",
    "rocketmq://127.0.0.1:1 --durability flushed, does not change your brokers",
    "kafka --durability strong, replicated"
  })
  void whatWouldBreakThePromiseIsRefused(String words, String why) {
    assertThat(
            InProcess.run((Object[]) ("bench " + words + " --dry-run").split(" ")).exits(2).err())
        .contains(why);
  }

  @Test
  void sidesThatPromiseDifferentThingsGetAWarning() throws IOException {
    String rocket = "\"broker.flushDiskType\": \"%s\", \"topic.replicas\": \"1\"";
    Path kafka = Path.of("src/test/resources/format-1/series/001-bench-kafka-0").toAbsolutePath();

    assertThat(compare(kafka, rocket.formatted("SYNC_FLUSH")))
        .contains(
            "promise different things",
            "one copy, not flushed on base; one copy, flushed to disk on new");
    assertThat(compare(kafka, rocket.formatted("ASYNC_FLUSH")))
        .doesNotContain("promise different things");
  }

  /** Against a copy of the run that has only these settings. */
  private String compare(Path run, String settings) throws IOException {
    ObjectNode result = Json.parse(Mqlab.read(run.resolve("result.json")), ObjectNode.class);
    result
        .put("runId", "other")
        .set("settings", Json.parse("{" + settings + "}", ObjectNode.class));
    Path other = Files.createTempDirectory(folder, "other");
    Files.writeString(other.resolve("result.json"), result.toString());
    return InProcess.run("compare", run, other, "--out", other.resolve("out")).out();
  }
}
