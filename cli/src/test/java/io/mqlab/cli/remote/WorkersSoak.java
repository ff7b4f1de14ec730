package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shards started by hand: on the other brokers, and with a shard that is killed or stopped. */
class WorkersSoak {
  private static final String LOAD = "--rate 300 --duration 3s --warmup 1s";

  @TempDir Path folder;

  @Test
  void shardsShareRabbitQueues() throws Exception {
    TestRabbit rabbit = TestRabbit.shared();

    RunResult result = merged(start(rabbit.url(), LOAD), 0);

    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
    assertThat(rabbit.names()).noneMatch(it -> it.contains(result.runId()));
  }

  @Test
  void shardsShareARocketTopic() throws Exception {
    TestRocket rocket = TestRocket.shared();

    RunResult result = merged(start(rocket.url(), LOAD), 0);

    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
    assertThat(rocket.names()).noneMatch(it -> it.contains(result.runId()));
  }

  @Test
  void aKilledShardIsNamedAndItsTopicsAreKept() throws Exception {
    TestKafka kafka = TestKafka.shared();
    List<Mqlab.Running> shards =
        start(kafka.url(), "--rate 300 --duration 8s --warmup 0s --drain-timeout 10s");

    shards.remove(2).awaitProgress(" load ").process().destroyForcibly();

    RunResult result = merged(shards, 3);
    assertThat(result.reason()).contains("Missing: shard 2");
    assertThat(result.messages().lost()).isNull();
    assertThat(result.findings()).anyMatch(it -> it.rule().equals("left-behind"));
    assertThat(kafka.admin().listTopics().names().get()).contains("mqlab-" + result.runId() + "-0");
  }

  @Test
  void stoppingOneShardStopsThemAll() {
    List<Mqlab.Running> shards =
        start(TestKafka.shared().url(), "--rate 300 --duration 1h --warmup 0s");

    shards.get(1).awaitProgress(" load ").process().destroy();

    RunResult result = merged(shards, 3);
    assertThat(result.reason()).contains("shard 1 stopped, as it was interrupted");
    assertThat(result.findings()).noneMatch(it -> it.rule().equals("left-behind"));
  }

  @Test
  void consumersThatRunOutOfTimeLeaveMessagesUnreadAndNotLost() {
    RunResult result =
        merged(
            start(TestKafka.shared().url(), LOAD + " --processing-time 200ms --drain-timeout 3s"),
            3);

    assertThat(result.messages().unread()).isPositive();
    assertThat(result.messages().lost()).isNull();
  }

  private List<Mqlab.Running> start(String url, String load) {
    String command = "bench " + url + " " + load + " --run-id " + UUID.randomUUID();
    return IntStream.range(0, 3)
        .mapToObj(it -> new Mqlab(folder).start(command + " --shard " + it + "/3 --out " + it))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private RunResult merged(List<Mqlab.Running> shards, int exitCode) {
    shards.forEach(shard -> shard.await().exits(3));
    return new Mqlab(folder).run("merge 0 1 2").exits(exitCode).result();
  }
}
