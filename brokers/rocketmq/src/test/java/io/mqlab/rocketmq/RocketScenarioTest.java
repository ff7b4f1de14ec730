package io.mqlab.rocketmq;

import static io.mqlab.testsupport.Scenarios.check;
import static io.mqlab.testsupport.Scenarios.flags;
import static io.mqlab.testsupport.Scenarios.inForce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.omb.OmbWorkload;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What RocketMQ's plug-in makes of scenarios and driver files, with no broker. */
class RocketScenarioTest {
  private static final String WORKLOAD =
      """
      topics: 3
      partitionsPerTopic: 1
      messageSize: 200
      useRandomizedPayloads: true
      subscriptionsPerTopic: 2
      consumerPerSubscription: 1
      producersPerTopic: 2
      producerRate: 40000
      testDurationMinutes: 7
      """;

  static final String DRIVER =
      """
      name: Ours
      driverClass: io.openmessaging.benchmark.driver.rocketmq.RocketMQBenchmarkDriver
      namesrvAddr: a.invalid:9876;b.invalid
      clusterName: DefaultCluster
      autoBatch: TRUE
      batchCQ: True
      backpressureConcurrency: 64
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rocketmq | tls: true | --tls is not offered
          rocketmq | client: wire | no wire client
          rocketmq | fault: membership | membership is not offered
          rocketmq | nodes: 5; replicas: 3 | multiple of --replicas
          rocketmq | controllers: 1 | is for controller mode
          rocketmq | nodes: 3; set: {broker.brokerRole: ASYNC_MASTER} | allAckInSyncStateSet=false
          rocketmq | set: {broker.enableDLegerCommitLog: true, broker.enableControllerMode: true} | not both
          rocketmq | set: {broker.namesrvAddr: x} | mqlab sets broker.namesrvAddr itself
          rocketmq | set: {producer.sendMsgTimeOut: 5} | Did you mean 'sendMsgTimeout'?
          rocketmq | set: {producer.sendMsgTimeout: 5s} | whole number
          rocketmq | set: {producer.sendMsgTimeout: -1} | at least 1
          rocketmq | set: {producer.autoBatch: ja} | one of true, false
          rocketmq | set: {producer.compressType: gzip} | LZ4, ZSTD, ZLIB
          rocketmq | set: {producer.pullBatchSize: 5} | Write consumer.pullBatchSize
          rocketmq | set: {consumer.messageModel: BROADCASTING} | cannot honour
          rocketmq | set: {topic.queue.typ: BatchCQ} | Did you mean 'queue.type'?
          rocketmq | set: {client.accessKey: alice} | needs both
          rocketmq://a.invalid | jmx: a.invalid:1 | neither --jmx
          rocketmq://a.invalid | management-url: http://a.invalid | neither --jmx
          rocketmq://a.invalid/orders | rate: 1 | not of the form
          rocketmq://alice@a.invalid | rate: 1 | ACCESS_KEY:SECRET_KEY
          rocketmq://alice:100%@a.invalid | rate: 1 | stray %
          """)
  void whatCannotBeHonouredIsRefused(String target, String lines, String complaint) {
    assertThatThrownBy(() -> check(read("target: " + target + "\n" + lines.replace("; ", "\n"))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(complaint);
  }

  @Test
  void anApplicationsFileMayHoldOtherThingsButNotTls() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("app.properties"), "namesrvAddr=x\nowner=us\nsendMsgTimeout=9\n");
    ScenarioDraft draft = read("target: rocketmq://a.invalid\nconfig: app.properties");

    assertThat(check(draft).settings().in(Scope.CLIENT)).containsEntry("sendMsgTimeout", "9");

    Files.writeString(file, "useTLS=true\n");
    assertThatThrownBy(() -> check(draft)).hasMessageContaining("useTLS");
  }

  /** Lines are parted by semicolons. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rocketmq | producer.retryTimesWhenSendFailed=0;namesrvAddr=h | producer.retryTimesWhenSendFailed=0
          """)
  void aFileMeansWhatItsOwnClientMakesOfIt(String target, String lines, String expected)
      throws IOException {
    assertThat(inForce(resolve(target, lines))).contains(expected.split(" "));
  }

  @Test
  void theNameServerTakesAHost() throws IOException {
    assertThat(
            check(read("target: rocketmq\nhosts: [a, b, c, d, e]\nreplicas: 1")).cluster().nodes())
        .isEqualTo(4);
  }

  @Test
  void aDriverFileNamesTheClusterAndTheSettings() throws IOException {
    ScenarioDraft draft =
        OmbWorkload.read(
            Files.writeString(folder.resolve("w.yaml"), WORKLOAD),
            OmbDriver.read(
                Files.writeString(folder.resolve("d.yaml"), DRIVER + "accessKey:\n"),
                List.of(Scenarios.BROKER)),
            ScenarioDraft.EMPTY,
            Map.of(),
            note -> {});

    Scenario scenario = check(draft);

    assertThat(scenario.target()).hasToString("rocketmq://a.invalid:9876,b.invalid");
    assertThat(scenario.settings().in(Scope.CLIENT)).isEmpty();
    assertThat(scenario.settings().in(Scope.PRODUCER))
        .isEqualTo(Map.of("autoBatch", "TRUE", "backPressureForAsyncSendNum", "64"));
    assertThat(scenario.settings().in(Scope.TOPIC))
        .isEqualTo(Map.of("clusterName", "DefaultCluster", "queue.type", "BatchCQ"));
  }

  private ScenarioDraft read(String text) throws IOException {
    return Scenarios.read(folder, "mode: bench\n" + text);
  }

  private ResolvedScenario resolve(String target, String lines) throws IOException {
    Path file = Files.writeString(folder.resolve("app.conf"), lines.replace(';', '\n'));
    return Scenarios.resolve(
        flags("--mode=verify", "--target=" + target, "--config=" + file), Map.of());
  }
}
