package io.mqlab.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.cli.Main;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.cli.support.ShownCommand;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerConfigTest {
  static final Path SAMPLES = Mqlab.CHECKOUT.resolve("cli/src/test/resources/broker-config");
  private static final String POOLS =
      """
      apiVersion: v1
      kind: List
      items:
        - apiVersion: kafka.strimzi.io/v1
          kind: KafkaNodePool
          metadata: {name: a}
          spec: {replicas: 4, roles: [broker]}
        - apiVersion: kafka.strimzi.io/v1
          kind: KafkaNodePool
          metadata: {name: b}
          spec: {replicas: 1, roles: [controller]}
        - apiVersion: kafka.strimzi.io/v1
          kind: Kafka
          spec:
            kafka:
              config: {default.replication.factor: 3, min.insync.replicas: 2}
      ---
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaTopic
      metadata: {name: safe}
      spec: {partitions: 6, config: {cleanup.policy: [compact, delete]}}
      ---
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaTopic
      metadata: {name: other}
      spec: {topicName: "it's $(id)", replicas: 2, config: {min.insync.replicas: 1}}
      ---
      apiVersion: v1
      kind: Secret
      stringData: {token: hunter22}
      """;

  @TempDir Path folder;
  private final List<Path> files = new ArrayList<>();
  private int diagnoses;

  @ParameterizedTest
  @CsvSource({
    "server.properties, unclean-election single-replica min-insync-replicas",
    "strimzi.yaml, unclean-election min-insync-replicas single-replica ephemeral-storage",
    "rabbitmq.conf, single-replica network-partition memory-alarm disk-alarm",
    "definitions.json, mirrored-queue transient-queue"
  })
  void theDoctorNeedsNoClusterAndEndsWithARunThatLoads(String sample, String rules)
      throws IOException {
    files.add(SAMPLES.resolve(sample));

    assertThat(rules()).containsExactlyInAnyOrder(rules.split(" "));
    String summary = doctor("--fail-on=warning").exits(1).out();
    assertThat(summary).contains("Only a running cluster shows this.");
    assertThat(summary.strip().lines().toList()).last().asString().contains("mqlab verify");
    assertThat(ShownCommand.inLines("", summary))
        .allSatisfy(
            it -> InProcess.run(InProcess.join(it.words(), "--dry-run").toArray()).exits(0));
  }

  @Test
  void whereAFileIsSilentTheDoctorJudgesTheBrokersDefaults() throws IOException {
    give("broker.conf", "brokerName = a");
    assertThat(rules()).containsExactlyInAnyOrder("single-replica", "async-flush");
  }

  @Test
  void strimziGivesTheReleaseTheNodesAndTheLinesToMend() {
    files.add(SAMPLES.resolve("strimzi.yaml"));
    Scenario run = verify("kafka");

    assertThat(run.cluster().version()).isEqualTo("3.9.0");
    assertThat(run.cluster().nodes()).isEqualTo(3);
    assertThat(run.settings().in(Scope.BROKER))
        .containsEntry("min.insync.replicas", "1")
        .containsEntry("unclean.leader.election.enable", "true");
    assertThat(List.of(doctor().out(), run.settings().spell("topic.min.insync.replicas", "2")))
        .allMatch(it -> it.contains("spec.kafka.config.min.insync.replicas=2 (strimzi.yaml:11)"));
    assertThat(dryRun("kafka", "--nodes=5", "--set=broker.min.insync.replicas=2").out())
        .contains(
            "nodes: 5", "replicas: overridden (--nodes", "insync.replicas: overridden (--set");
  }

  @Test
  void theRunStandsForTheLeastSafeTopicUnlessAnotherIsChosen() throws IOException {
    give("all, in one.yaml", POOLS);
    Scenario run = verify("kafka");

    assertThat(List.of(run.cluster().nodes(), run.cluster().controllers())).containsExactly(4, 1);
    assertThat(run.topics()).isEqualTo(new Topics.Created(1, 1, OptionalInt.of(2)));
    assertThat(run.settings().in(Scope.TOPIC)).isEqualTo(Map.of("min.insync.replicas", "1"));
    assertThat(doctor().out()).contains("'--like=it'\\''s $(id)'").doesNotContain("hunter22");

    Scenario safe = verify("kafka", "--like=safe");
    assertThat(safe.topics()).isEqualTo(new Topics.Created(1, 6, OptionalInt.of(3)));
    assertThat(safe.settings().in(Scope.TOPIC))
        .isEqualTo(Map.of("cleanup.policy", "compact,delete"));
    assertThat(dryRun("kafka", "--like=sfe").exits(2).err()).contains("Did you mean 'safe'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kafka    | num.io.threads=2; log.dirs=/hunter22; metric.reporters=hunter22.R; listeners=A://hunter22:1; remote.log.storage.system.enable=true; listener.name.a.plain.sasl.jaas.config=x password="hunter22"; cordoned.log.dirs=/hunter22
          rabbitmq | heartbeat=2; default_pass=hunter22; log.file=/hunter22; raft.data_dir=/hunter22; motd_file=/hunter22; cluster_formation.classic_config.nodes.1=r@hunter22; auth_backends.1=hunter22
          rocketmq | fileReservedTime=2; storePathRootDir=/hunter22; namesrvAddr=hunter22:1; messageStorePlugIn=hunter22.P; storeCheckpoint=/hunter22; fetchNamesrvAddrByAddressServer=true; secretKey=hunter22
          """)
  void noAddressPathClassOrSecretReachesANodeOrAnOutput(String broker, String lines)
      throws IOException {
    List<String> keys = Stream.of(lines.split("; ")).map(it -> it.replaceFirst("=.*", "")).toList();
    give("node.conf", lines.replace("; ", "\n"));

    assertThat(verify(broker).settings().in(Scope.BROKER))
        .containsKey(keys.get(0))
        .doesNotContainKeys(keys.stream().skip(1).toArray(String[]::new));
    assertThat(dryRun(broker).out()).contains(keys).doesNotContain("hunter22");
    assertThat(dryRun(broker, "--json").out() + doctor("--json").out()).doesNotContain("hunter22");
  }

  @Test
  void aQueueGetsThePolicyThatRabbitMqWouldGiveIt() throws IOException {
    give(
        "definitions.json",
        """
        {"vhosts": [{"name": "v", "metadata": {"default_queue_type": "quorum"}}],
         "users": [{"name": "u", "password_hash": "hunter22"}],
         "queues": [
          {"vhost": "v", "name": "orders", "durable": true, "arguments": {}},
          {"vhost": "v", "name": "old", "durable": true, "arguments": {"x-queue-type": "classic"}},
          {"vhost": "v", "name": "reply", "durable": false, "auto_delete": true}],
         "policies": [
          {"vhost": "/", "name": "elsewhere", "pattern": "", "priority": 99, "definition": {"expires": 1}},
          {"vhost": "v", "name": "x", "pattern": "", "priority": 9, "apply-to": "exchanges", "definition": {"expires": 1}},
          {"vhost": "v", "name": "ha", "pattern": "^o", "priority": 2, "definition": {"ha-mode": "nodes", "ha-params": ["r@a", "r@b"]}},
          {"vhost": "v", "name": "cap", "pattern": "der", "priority": 1, "definition": {"max-length": 9, "message-ttl": 70}}],
         "parameters": [{"vhost": "v", "component": "operator_policy", "name": "op",
          "value": {"pattern": "s$", "definition": {"max-length": 50, "message-ttl": 60}}}]}
        """);

    assertThat(verify("rabbitmq").settings().in(Scope.TOPIC))
        .isEqualTo(
            Map.of(
                "x-queue-type",
                "classic",
                "durable",
                "true",
                "policy.ha-mode",
                "exactly",
                "policy.ha-params",
                "2"));
    assertThat(verify("rabbitmq", "--like=v/orders").settings().in(Scope.TOPIC))
        .isEqualTo(
            Map.of(
                "x-queue-type",
                "quorum",
                "durable",
                "true",
                "policy.max-length",
                "9",
                "policy.message-ttl",
                "60"));
    assertThat(rules()).containsExactly("mirrored-queue");
    assertThat(dryRun("rabbitmq").out())
        .contains("queue v/old, the least safe")
        .doesNotContain("hunter22");
  }

  @Test
  void aNodesGroupSizeIsNotHiddenByMqlabsThreeReplicas() throws IOException {
    give("rabbitmq.conf", "default_queue_type = quorum\nquorum_queue.initial_cluster_size = 1");

    assertThat(verify("rabbitmq").settings().in(Scope.TOPIC))
        .containsEntry("x-quorum-initial-group-size", "1");
    assertThat(rules()).contains("single-replica");
  }

  @Test
  void aFixedMastersFileDecidesAndItsSlavesAreCounted() throws IOException {
    give("s.conf", "brokerName=a\nbrokerRole=SLAVE\nflushDiskType=ASYNC_FLUSH");
    assertThat(dryRun("rocketmq").exits(2).err()).contains("Give its master's file too");

    give(
        "m.conf",
        "brokerName=a\nbrokerRole=SYNC_MASTER\nflushDiskType=SYNC_FLUSH\ninSyncReplicas=2");
    Scenario run = verify("rocketmq");
    assertThat(run.cluster().nodes()).isEqualTo(2);
    assertThat(run.settings().in(Scope.BROKER))
        .containsEntry("flushDiskType", "SYNC_FLUSH")
        .containsEntry("enableControllerMode", "false");
    assertThat(rules()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          kafka    | a.properties | min.insync.replicas=${hunter22}          | 2 | :1: min.insync.replicas is filled in elsewhere
          kafka    | a.properties | min.insync.replicas=2 # hunter22         | 2 | a comment needs a line of its own
          rabbitmq | a.conf | cluster_partition_handling = pause_if_all_down | 3 | :1: cluster_partition_handling cannot be honoured
          rabbitmq | a.conf | load_definitions = /hunter22                   | 3 | load_definitions cannot be honoured
          rabbitmq | a.conf | default_policies.operator.a.max_length = 5     | 3 | makes an operator policy
          rabbitmq | a.json | {"queues": [{"vhost": "/", "name": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}], "policies": [{"pattern": "(.*a){20}b"}]} | 2 | takes too long
          rabbitmq | a.json | {"policies": [{"pattern": "", "apply-to": "Queues"}]} | 2 | apply-to must be all
          kafka    | a.yaml | {apiVersion: kafka.strimzi.io/v1, kind: kafkatopic} | 2 | Did you mean KafkaTopic?
          rocketmq | a.conf | flushDiskType=sync_flush                       | 2 | flushDiskType must be ASYNC_FLUSH or SYNC_FLUSH
          kafka    | a.properties | acks=1                                   | 2 | go to --config
          kafka    | a.properties | spring.kafka.producer.acks=1             | 2 | go to --config
          kafka    | a.yaml | {mode: verify, target: kafka}                  | 2 | Give it to 'mqlab run'
          """)
  void whatCannotBeHonouredIsRefusedByNameAndTheDoctorDoesNotPassIt(
      String broker, String name, String text, int doctorsCode, String message) throws IOException {
    give(name, text);

    assertThat(dryRun(broker).exits(2).err()).contains(message).doesNotContain("hunter22");
    Mqlab.Ended diagnosis = doctor().exits(doctorsCode);
    assertThat(diagnosis.out() + diagnosis.err()).contains(message).doesNotContain("hunter22");
  }

  @ParameterizedTest
  @CsvSource({
    "kafka, server.properties",
    "kafka, strimzi.yaml",
    "rabbitmq, rabbitmq.conf",
    "rabbitmq, definitions.json"
  })
  void aBrokersFileAmongClientsIsSentToItsFlag(String broker, String sample) {
    Path file = SAMPLES.resolve(sample);

    assertThat(dryRun(broker, "--config=" + file).exits(2).err()).contains("--broker-config");
    assertThat(doctor("--client-config=" + file).exits(2).err()).contains("--broker-config");
  }

  @Test
  void aClientsFileIsNotTakenForABrokersByTheNamesThatTheyShare() throws IOException {
    Path kcat =
        Files.writeString(
            folder.resolve("a.conf"),
            "message.max.bytes=9999\nsocket.send.buffer.bytes=9999\nrequest.required.acks=1");
    Path spring =
        Files.writeString(
            folder.resolve("a.properties"),
            "spring.rabbitmq.publisher-confirm-type=simple\nqueues[0].durable=true");

    dryRun("kafka", "--config=" + kcat).exits(0);
    dryRun("rabbitmq", "--config=" + spring).exits(0);
  }

  @Test
  void theFilesMustBeTheTargetsAndTheTargetOneToStart() {
    files.add(SAMPLES.resolve("rabbitmq.conf"));

    assertThat(dryRun("kafka").exits(2).err()).contains("is for rabbitmq, not for kafka");
    assertThat(dryRun("amqp://localhost").exits(2).err()).contains("a cluster to start");
  }

  @Test
  void aScenarioNamesFilesBesideItAndItsDryRunIsOneToo() throws IOException {
    Files.writeString(folder.resolve("a,b.conf"), "cluster_partition_handling = autoheal");
    Files.writeString(folder.resolve("c.conf"), "default_queue_type = stream");
    Path scenario =
        Files.writeString(
            folder.resolve("s.yaml"),
            "mode: bench\ntarget: rabbitmq\nbroker-config: ['a,b.conf', c.conf]");

    String first = InProcess.run("run", scenario, "--dry-run").exits(0).out();
    assertThat(first).contains("handling=autoheal", "x-queue-type=stream", "nodes: 3");
    assertThat(InProcess.run("run", Files.writeString(scenario, first), "--dry-run").out())
        .isEqualTo(first);
  }

  private void give(String name, String text) throws IOException {
    files.add(Files.writeString(folder.resolve(name), text));
  }

  private String[] command(List<String> words, String... flags) {
    return Stream.concat(
            InProcess.join(words, flags).stream(),
            files.stream().map(it -> "--broker-config=" + it))
        .toArray(String[]::new);
  }

  private Scenario verify(String broker, String... flags) {
    var parsed =
        Main.commandLine().parseArgs(command(List.of("verify", broker), flags)).subcommand();
    return Scenarios.check(
        ScenarioCommand.on(Mode.VERIFY, broker)
            .overriddenBy(ScenarioOptions.given(parsed.commandSpec())));
  }

  private Mqlab.Ended dryRun(String broker, String... flags) {
    return InProcess.run((Object[]) command(List.of("verify", broker, "--dry-run"), flags));
  }

  private Mqlab.Ended doctor(String... flags) {
    return InProcess.run(
        (Object[]) command(List.of("doctor", "--out=" + folder.resolve("d" + diagnoses++)), flags));
  }

  private List<String> rules() throws IOException {
    return Json.parse(doctor("--json").out(), DoctorResult.class).findings().stream()
        .filter(it -> it.severity() != Finding.Severity.INFO)
        .map(Finding::rule)
        .toList();
  }
}
