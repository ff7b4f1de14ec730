package io.mqlab.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Applications;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scrape;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.lab.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example's alerts, in a real Prometheus. It needs prometheus and promtool on the PATH. */
@Tag("long")
class PrometheusSoak {
  @TempDir Path folder;

  @Test
  void alertsFireAndClearAsABrokerAndThenTheClusterGoAndComeBack() throws Exception {
    Path example = Mqlab.CHECKOUT.resolve("examples/prometheus");
    String listen = "127.0.0.1:" + Scrape.freePort();
    String web = "127.0.0.1:" + Scrape.freePort();
    Files.copy(example.resolve("alerts.yml"), folder.resolve("alerts.yml"));
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            Mqlab.read(example.resolve("prometheus.yml"))
                .replace("127.0.0.1:9464", listen)
                .replace("127.0.0.1:9465", listen));
    Commands.require(List.of("promtool", "check", "config", config.toString()));
    Process prometheus =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + config,
                "--web.listen-address=" + web,
                "--storage.tsdb.path=" + folder.resolve("data"))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    String firing = web + "/api/v1/query?query=ALERTS%7Balertstate=%22firing%22%7D";
    try (TestKafka kafka = new TestKafka(3, host -> "");
        Applications apps = new Applications(kafka)) {
      apps.topic("t", List.of(List.of(1, 2, 3)), "min.insync.replicas=2");
      Mqlab.Running watch =
          new Mqlab(folder)
              .start("doctor " + kafka.url() + " --watch --duration 3s --listen " + listen);
      try {
        Path metrics =
            Files.writeString(
                folder.resolve("metrics"), Scrape.await(listen, "mqlab_cluster_up 1"));
        Commands.require(
            Commands.script("promtool check metrics <\"$1\"", List.of(metrics.toString())));
        kafka.node(3).kill();
        Scrape.await(firing, it -> it.contains("broker-down"));
        kafka.node(1).kill();
        kafka.node(2).kill();
        assertThat(Scrape.await(firing, it -> it.contains("MqlabClusterAway")))
            .contains("broker-down");
        IntStream.rangeClosed(1, 3).forEach(id -> kafka.node(id).revive());
        Scrape.await(firing, it -> it.contains("\"result\":[]"));
      } finally {
        watch.process().destroy();
      }
      assertThat(watch.await().out())
          .contains("Away ")
          .containsPattern("Cleared .* broker-down: broker 3");
    } finally {
      prometheus.destroy();
    }
  }
}
