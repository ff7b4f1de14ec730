package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.lab.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.TopicConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code clean URL} with a killed run, a live one that is all but idle, and others' topics. */
class CleanIT {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
  private static final String LOOKALIKE = "mqlab-00000000000000cc";

  private final List<Process> started = new ArrayList<>();
  @TempDir Path folder;

  @AfterEach
  void endRuns() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void kafka() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String users = kafka.createTopic(1, Map.of());
    List<String> others = List.of("mqlab-orders", LOOKALIKE + "-0");
    kafka
        .admin()
        .createTopics(others.stream().map(it -> new NewTopic(it, 1, (short) 1)).toList())
        .all()
        .get();
    Callable<Collection<String>> names =
        () -> {
          Set<String> all = new TreeSet<>(kafka.admin().listTopics().names().get());
          kafka.admin().listGroups().all().get().forEach(group -> all.add(group.groupId()));
          return all;
        };
    await().atMost(LONGEST_WAIT).until(() -> names.call().containsAll(others));

    String said = cleanBeside(kafka.url(), names, "--topics 2", "--topic " + users);

    assertThat(said).contains("removed topic", "removed group");
    assertThat(names.call()).contains(users).containsAll(others);
  }

  @Test
  void rabbitMq() throws Exception {
    TestRabbit rabbit = TestRabbit.shared();
    List<String> others = List.of("mqlab-orders", LOOKALIKE + "-t0-p0-g0");
    try (Channel channel = rabbit.channel()) {
      for (String queue : others) {
        channel.queueDeclare(queue, true, false, false, null);
      }
      try {
        String said =
            cleanBeside(
                rabbit.url() + " --management-url " + rabbit.managementUrl(),
                rabbit::names,
                "--set queue.policy.max-length=100000");

        assertThat(said).contains("removed queue", "removed exchange", "removed policy");
        assertThat(rabbit.names()).containsAll(others);
      } finally {
        for (String queue : others) {
          channel.queueDelete(queue);
        }
      }
    }
  }

  @Test
  void rocketMq() throws Exception {
    TestRocket rocket = TestRocket.shared();
    List<String> others = List.of("mqlab-orders", LOOKALIKE + "-0");
    for (String topic : others) {
      rocket
          .admin()
          .createTopic(
              rocket.brokerAddress(), topic, new TopicConfig(topic, 1, 1, 6), TestRocket.CALL_MS);
    }
    Callable<Collection<String>> names =
        () -> {
          Set<String> all = rocket.names();
          try {
            all.addAll(
                rocket
                    .admin()
                    .getKVListByNamespace("mqlab", TestRocket.CALL_MS)
                    .getTable()
                    .keySet());
          } catch (MQClientException noHeartbeatYet) {
            // The first one makes the namespace.
          }
          return all;
        };

    String said = cleanBeside(rocket.url(), names, "--groups 2");

    assertThat(said).contains("removed topic", "removed group");
    assertThat(names.call()).containsAll(others);
  }

  @Test
  void optionsThatWouldBeIgnoredAreRefused() {
    assertThat(InProcess.run("clean", "--hosts", "h1", "--dry-run").exits(2).err())
        .contains("go with a cluster's URL");
    assertThat(InProcess.run("clean", "kafka://127.0.0.1:1", "--uploads").exits(2).err())
        .contains("a command each");
    assertThat(InProcess.run("clean", "kafka://127.0.0.1:1", "--run", "orders").exits(2).err())
        .contains("16 hex digits");
    assertThat(InProcess.run("clean", "amqp://127.0.0.1:1").exits(2).err())
        .contains("--management-url");
    assertThat(InProcess.run("clean", "kafka").exits(2).err()).contains("URL of a running one");
  }

  /** Kills runs with these options, cleans beside a paused one, and returns what clean said. */
  private String cleanBeside(String url, Callable<Collection<String>> names, String... doomed)
      throws Exception {
    Set<String> before = Set.copyOf(names.call());
    Mqlab.Running live = start(url, "--consumers 0");
    await().atMost(LONGEST_WAIT).until(() -> hearts(names, before).size() == 1);
    String liveRun = hearts(names, before).iterator().next();
    List<Mqlab.Running> killed = new ArrayList<>();
    for (String options : doomed) {
      killed.add(start(url, options));
    }
    live.awaitProgress("acked");
    for (Mqlab.Running run : killed) {
      run.awaitProgress("acked").process().destroyForcibly().waitFor();
    }
    Set<String> deadRuns = hearts(names, before);
    deadRuns.remove(liveRun);
    assertThat(deadRuns).hasSameSizeAs(doomed);
    Set<String> toStay =
        names.call().stream()
            .filter(name -> deadRuns.stream().noneMatch(name::contains))
            .collect(Collectors.toSet());

    Mqlab.Ended cleaned;
    signal("STOP", live);
    try {
      cleaned = InProcess.run((Object[]) ("clean " + url).split(" ")).exits(0);
    } finally {
      signal("CONT", live);
    }

    await()
        .atMost(LONGEST_WAIT)
        .untilAsserted(() -> assertThat(names.call()).hasSameElementsAs(toStay));
    assertThat(cleaned.out())
        .containsPattern(liveRun + ": (its process, \\d+, is still there|it is running)")
        .contains(LOOKALIKE + ": it has no heartbeat")
        .doesNotContain("mqlab-orders");
    live.process().destroy();
    assertThat(live.await().result().messages().failed()).isZero();
    await()
        .atMost(LONGEST_WAIT)
        .untilAsserted(() -> assertThat(names.call()).noneMatch(it -> it.contains(liveRun)));
    return cleaned.out();
  }

  private Mqlab.Running start(String url, String options) throws Exception {
    Mqlab.Running run =
        new Mqlab(Files.createTempDirectory(folder, "run"))
            .start("bench " + url + " --rate 1 --duration 10m --warmup 0s " + options);
    started.add(run.process());
    return run;
  }

  /** The runs that have a new heartbeat. */
  private static Set<String> hearts(Callable<Collection<String>> names, Set<String> before)
      throws Exception {
    return names.call().stream()
        .filter(name -> !before.contains(name))
        .map(name -> RunNames.runOf(name, RunNames.HEARTBEAT))
        .flatMap(Optional::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static void signal(String name, Mqlab.Running run) {
    Commands.require(List.of("sh", "-c", "kill -" + name + " " + run.process().pid()));
  }
}
