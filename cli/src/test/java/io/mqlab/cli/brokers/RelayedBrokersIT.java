package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A delay puts the relay in the path, and a run whose traffic goes around it does not pass. */
class RelayedBrokersIT {
  @TempDir Path folder;

  @Test
  @Tag("long")
  void rabbitOutlivesTheLeadersZone() throws IOException {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "verify rabbitmq --nodes 4 --zone-delay 10ms --duration 1s"
                    + " --set n2.vm_memory_high_watermark.absolute=777000000 --timeline",
                "at 1s partition-zone leader until failover")
            .exits(0);

    assertThat(run.result().faults()).singleElement().matches(it -> it.failover() != null);
    assertThat(run.result().latency().publish().p50Ms()).isGreaterThan(20);
    assertThat(logsThatHold("777000000 bytes")).containsExactly("n2.log");
  }

  @Test
  void rocketReplicatesAcrossZones() throws IOException {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "verify rocketmq --zone-delay 50ms --fault none --duration 3s --rate 4"
                    + " --set n2.syncFlushTimeout=7777")
            .exits(0);

    assertThat(run.result().latency().publish().p50Ms()).isGreaterThan(100);
    assertThat(run.result().settings()).containsEntry("n2.syncFlushTimeout", "7777");
    assertThat(logsThatHold("syncFlushTimeout=7777")).containsExactly("n2.log");
  }

  private List<String> logsThatHold(String text) throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path log : files.filter(it -> it.toString().endsWith(".log")).toList()) {
        if (Files.readString(log).contains(text)) {
          names.add(log.getFileName().toString());
        }
      }
    }
    return names;
  }
}
