package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example that the plug-in guide teaches from. */
class NatsPlugInIT {
  private static final Path EXAMPLE = Mqlab.CHECKOUT.resolve("examples/nats-plugin");

  @TempDir private Path folder;

  @Test
  @Tag("long")
  void threeReplicasOnDiskSurviveAKillAndAPartition() {
    RunResult result =
        run("verify nats --fault kill-node,partition-leader --duration 3s --fault-interval 1s")
            .exits(0)
            .result();

    assertThat(result.faults()).hasSize(2).anyMatch(it -> it.failover() != null);
    assertThat(result.messages().truncated()).isZero();
  }

  @Test
  void aStreamInMemoryIsErasedWhenEveryNodeIsKilled() {
    Mqlab.Ended run =
        run(
                "verify nats --set topic.storage=memory --duration 4s",
                "--timeline=at 2s kill all for 1s")
            .exits(1);

    assertThat(run.result().messages().truncated()).isPositive();
    assertThat(run.out()).contains("Set topic.storage=file.");
  }

  @Test
  void aBenchmarkAccountsForBodiesTooSmallForTheEnvelope() {
    RunResult result =
        run("bench nats --nodes 3 --messages 1000 --rate 500 --size 16B").exits(0).result();

    assertThat(result.messages().received()).isEqualTo(1000);
  }

  @Test
  void whatItWouldIgnoreIsRefused() {
    assertThat(run("verify nats --dry-run --set topic.storge=file").exits(2).err())
        .contains("Did you mean 'topic.storage'?");
    assertThat(run("verify nats --dry-run --set topic.storage=disk").exits(2).err())
        .contains("file|memory");
    assertThat(run("verify nats --dry-run --partitions 2").exits(2).err()).contains("one stream");
  }

  @Test
  void itIsAsShortAsTheGuideSays() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLE.resolve("src"))) {
      assertThat(files.filter(Files::isRegularFile).flatMap(it -> Mqlab.read(it).lines()).count())
          .isBetween(1L, 599L);
    }
  }

  private Mqlab.Ended run(String words, String... more) {
    String jar = "--plugin=" + EXAMPLE.resolve("target/nats-plugin.jar");
    return new Mqlab(folder)
        .run(words, Stream.concat(Stream.of(jar), Stream.of(more)).toArray(String[]::new));
  }
}
