package io.mqlab.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Version;
import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Applications;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands that findings suggest, as a user would paste them, and sees the findings go.
 */
@Tag("long")
class RemediesSoak {
  private static final String BODY = "x".repeat(1000);
  private static final Map<String, String> KAFKA_TOOLS =
      Map.of(
          "kafka-configs", "org.apache.kafka.tools.ConfigCommand",
          "kafka-topics", "org.apache.kafka.tools.TopicCommand",
          "kafka-consumer-groups", "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand",
          "kafka-reassign-partitions", "org.apache.kafka.tools.reassign.ReassignPartitionsCommand",
          "kafka-leader-election", "org.apache.kafka.tools.LeaderElectionCommand",
          "kafka-metadata-quorum", "org.apache.kafka.tools.MetadataQuorumCommand",
          "kafka-features", "org.apache.kafka.tools.FeatureCommand");

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private String doctor;

  @Test
  void kafka() throws Exception {
    String jars = classPath("org.apache.kafka:kafka-tools:4.4.0");
    for (Map.Entry<String, String> tool : KAFKA_TOOLS.entrySet()) {
      install(
          tool.getKey() + ".sh",
          "java -XX:TieredStopAtLevel=1 -cp " + jars + " " + tool.getValue());
    }
    try (TestKafka kafka =
        new TestKafka(
            3,
            host ->
"""
auto.leader.rebalance.enable=false
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=5000
""")) {
      doctor = "doctor " + kafka.url() + " --duration 3s";
      try (Applications apps = new Applications(kafka)) {
        apps.topic("on-two", Collections.nCopies(12, List.of(1, 2)));
        mend("leader-skew");
        mend("empty-broker");
        kafka.admin().deleteTopics(List.of("on-two")).all().get();
        for (int topic = 0; topic < 7; topic++) {
          apps.topic(
              "lax-" + topic,
              List.of(List.of(1, 2, 3), List.of(2, 3, 1), List.of(3, 1, 2)),
              "unclean.leader.election.enable=" + (topic < 4));
        }
        apps.commit("ahead", "lax-0", 5000);
        kafka
            .admin()
            .updateFeatures(
                Map.of(
                    "transaction.version",
                        new FeatureUpdate((short) 0, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE),
                    "eligible.leader.replicas.version",
                        new FeatureUpdate((short) 0, FeatureUpdate.UpgradeType.SAFE_DOWNGRADE)),
                new UpdateFeaturesOptions())
            .all()
            .get();
        mend(
            "min-insync-replicas",
            "unclean-election",
            "commit-beyond-end",
            "late-transaction-requests",
            "last-replica-standing");

        apps.topic("alone", List.of(List.of(3)));
        apps.topic("paired", List.of(List.of(1, 3)), "min.insync.replicas=2");
        kafka.node(3).kill();
        String[] ofTheOutage = {
          "controller-down", "offline-partitions", "under-min-isr", "under-replicated"
        };
        paste(await(ofTheOutage), List.of(ofTheOutage)::contains);
        kafka.node(3).revive();
        awaitGone(ofTheOutage);
        mend("leader-skew");

        apps.topic("hot", List.of(List.of(1)));
        apps.write(
            apps.producer(Map.of("metadata.max.age.ms", 1000)),
            2000,
            n -> new ProducerRecord<>("hot", BODY));
        // Kafka may put the new partitions on the same broker, and a second finding moves them.
        paste(await("hot-topic"), "hot-topic"::equals);
        Clock.SYSTEM.after(Duration.ofSeconds(5)).sleep();
        paste(diagnose(), "hot-topic"::equals);
        awaitGone("hot-topic");
      }
      for (String protocol : List.of("classic", "consumer")) {
        Map<String, Object> settings = new HashMap<>(Map.of("group.protocol", protocol));
        settings.put(protocol.equals("classic") ? "client.id" : "group.remote.assignor", "range");
        String[] advised = idleConsumers(kafka, settings, true).orElseThrow().split("=", 2);
        settings.put(advised[0], advised[1]);
        assertThat(idleConsumers(kafka, settings, false)).isEmpty();
      }
    }
  }

  /**
   * Four consumers of two topics with three partitions each. It returns the setting to mend them.
   */
  private Optional<String> idleConsumers(
      TestKafka kafka, Map<String, Object> settings, boolean expected) throws Exception {
    try (Applications apps = new Applications(kafka)) {
      String group = "group-" + UUID.randomUUID();
      for (CountDownLatch joined :
          Stream.generate(() -> apps.read(group, settings, "lax-0", "lax-1")).limit(4).toList()) {
        assertThat(joined.await(2, TimeUnit.MINUTES)).isTrue();
      }
      Clock.SYSTEM.after(Duration.ofSeconds(12)).sleep();
      return findings(expected ? await("idle-consumers") : diagnose()).stream()
          .filter(it -> it.rule().equals("idle-consumers"))
          .map(it -> it.remedy().replaceFirst(".* set (\\S+=[\\w.]*\\w).*", "$1"))
          .findFirst();
    }
  }

  @Test
  void rabbitMq() throws Exception {
    try (TestRabbit rabbit =
            new TestRabbit(
                Map.of("management-plugin", "true", "collect_statistics_interval", "500"));
        Channel channel = rabbit.channel()) {
      environment.putAll(rabbit.environment());
      environment.values().removeIf(String::isEmpty);
      environment.remove("PATH");
      install(
          "rabbitmqctl",
          "\"$BINDIR/erlexec\" +B -boot start_clean -noshell -run escript start -escript main"
              + " rabbitmqctl_escript -extra \"$RABBITMQ_HOME/escript/rabbitmqctl\"");
      doctor =
          "doctor " + rabbit.url() + " --duration 6s --management-url " + rabbit.managementUrl();
      for (String name : List.of("plain", "a b'$(id).*")) {
        channel.queueDeclare(name, true, false, false, null);
      }
      for (int n = 0; n < 100_000; n++) {
        channel.basicPublish("", "plain", null, new byte[1]);
      }
      channel.queueDeclare("", true, false, false, null);
      paste(await("long-queue"), "long-queue"::equals);
      if (!Version.parse(rabbit.version()).orElseThrow().atLeast(3, 12)) {
        paste(await("lazy-mode"), "lazy-mode"::equals);
        awaitGone("lazy-mode");
      }
      mend("abandoned-queue");
      mend("unbounded-queue");
    }
  }

  @Test
  void rocketMq() throws Exception {
    install(
        "mqadmin",
        "java -XX:TieredStopAtLevel=1 -Duser.home=%s -Drocketmq.home.dir=%s -cp %s org.apache.rocketmq.tools.command.MQAdminStartup"
            .formatted(folder, folder, classPath("org.apache.rocketmq:rocketmq-tools:5.3.3")));
    Mqlab.Running up =
        new Mqlab(folder)
            .start("up rocketmq --nodes 3 --set broker.allAckInSyncStateSet=false --out up");
    try {
      assertThat(
              Clock.SYSTEM
                  .after(Duration.ofMinutes(4))
                  .await(() -> Mqlab.read(up.out()).contains("MQLAB_LAB")))
          .isTrue();
      doctor =
          "doctor "
              + Mqlab.read(up.out()).replaceFirst("(?s).*MQLAB_URL=(\\S+).*", "$1")
              + " --duration 3s";
      mend("async-replication");
    } finally {
      up.process().destroy();
      up.await();
    }
  }

  private void mend(String... rules) throws Exception {
    RunFolder found = await(rules);
    assertThat(findings(found))
        .filteredOn(it -> List.of(rules).contains(it.rule()))
        .allMatch(it -> it.command() != null);
    paste(found, List.of(rules)::contains);
    awaitGone(rules);
  }

  /** Tools that print an error may still exit with 0. */
  private void paste(RunFolder run, Predicate<String> rules) throws Exception {
    for (Finding finding : findings(run)) {
      if (finding.command() != null && rules.test(finding.rule())) {
        ProcessBuilder shell =
            new ProcessBuilder("bash", "-c", finding.command())
                .directory(run.path().toFile())
                .redirectErrorStream(true);
        shell.environment().putAll(environment);
        shell.environment().merge("PATH", folder.toString(), (path, tools) -> tools + ":" + path);
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s%n%s", finding.command(), output).isZero();
        assertThat(output).as(finding.command()).doesNotContain("Exception", "Error");
      }
    }
  }

  private RunFolder await(String... rules) throws IOException {
    return diagnoseUntil(found -> found.containsAll(List.of(rules)));
  }

  private void awaitGone(String... rules) throws IOException {
    DoctorResult result =
        diagnoseUntil(found -> Collections.disjoint(found, List.of(rules)))
            .read(DoctorResult.class);
    assertThat(result.checked()).contains(rules);
  }

  private RunFolder diagnoseUntil(Predicate<List<String>> wanted) throws IOException {
    Deadline deadline = Clock.SYSTEM.after(Duration.ofSeconds(90));
    while (true) {
      RunFolder run = diagnose();
      List<String> rules = findings(run).stream().map(Finding::rule).toList();
      if (wanted.test(rules) || deadline.passed()) {
        assertThat(rules).as("%s", findings(run)).matches(it -> wanted.test(rules));
        return run;
      }
    }
  }

  private RunFolder diagnose() throws IOException {
    return new Mqlab(Files.createTempDirectory(folder, "visit")).run(doctor).runFolder();
  }

  private static List<Finding> findings(RunFolder run) {
    return run.read(DoctorResult.class).findings();
  }

  private void install(String name, String command) throws IOException {
    Path tool = Files.writeString(folder.resolve(name), "#!/bin/sh\nexec " + command + " \"$@\"\n");
    Files.setPosixFilePermissions(tool, PosixFilePermissions.fromString("rwx------"));
  }

  private static String classPath(String... artifacts) {
    return new Downloads(Cache.from(System.getenv()), progress -> {}, () -> false)
        .classPath(List.of(artifacts)).stream()
            .map(Path::toString)
            .collect(Collectors.joining(":"));
  }
}
