package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.OmbSamples;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Series;
import io.mqlab.result.compare.Series.State;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.SeriesFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repeats, variants, suites, comparisons and OpenMessaging files, on a real broker. */
class SeriesIT {
  private static final String BRIEF = " --messages 200 --rate 2k --consumers 0";

  @TempDir Path folder;
  private Mqlab mqlab;

  @BeforeEach
  void setUp() {
    mqlab = new Mqlab(folder);
  }

  @Test
  @Tag("long")
  void catchesABrokerThatHasBecomeAFifthSlower() throws Exception {
    // By default a quota allows ten seconds' worth at once, which would hide it from a short run.
    // In one long window it paces each client from its first request, however busy the machine is.
    String pacing = "quota.window.num=1\nquota.window.size.seconds=600\n";
    try (TestKafka kafka = new TestKafka(host -> pacing)) {
      String bench =
          "bench "
              + kafka.url()
              + " --rate max --consumers 0 --size 100B --warmup 2s --duration 5s --repeat 4"
              + " --set producer.batch.size=2048 --set producer.buffer.memory=8192 --out ";
      limit(kafka, 100_000, ClientQuotaEntity.CLIENT_ID);
      mqlab.run(bench + "before").exits(0);
      // Client ids recur, and a quota of another kind keeps accounts of its own.
      limit(kafka, 80_000, ClientQuotaEntity.CLIENT_ID, ClientQuotaEntity.USER);
      mqlab.run(bench + "after").exits(0);
    }

    Comparison result =
        Json.parse(
            mqlab.run("compare before after --json --out c").exits(1).out(), Comparison.class);

    assertThat(result.reason()).startsWith("Regression beyond 5%: acknowledged -");
    assertThat(result.cases().get(0).rows().get(0).estimates().get(1).change().share())
        .isBetween(-0.25, -0.15);
    assertThat(folder.resolve("c/report.html")).content().contains("REGRESSION");
    assertThat(mqlab.run("compare after before").exits(0).out()).contains("Better: acknowledged +");
    mqlab.run("compare before/001-bench-kafka after/001-bench-kafka").exits(3);
  }

  @Test
  void interleavesVariantsAndRedrawsThem() throws Exception {
    String bench = "bench " + TestKafka.shared().url() + BRIEF;

    Mqlab.Ended ended =
        mqlab.run(bench + " --vary producer.acks=1,all --repeat 2 --out s").exits(0);

    SeriesFolder series = new SeriesFolder(folder.resolve("s"));
    assertThat(results(series).map(run -> run.settings().get("producer.acks")))
        .containsExactly("1", "all", "all", "1");
    assertThat(series.run(series.read().runs().get(3)).report()).exists();
    Files.delete(series.files().report());
    assertThat(mqlab.run("report s").exits(0).out()).isEqualTo(ended.out()).contains("2 runs each");
    assertThat(series.files().report()).exists();
  }

  @Test
  void aBadVariantIsRefusedBeforeAnyRuns() {
    Mqlab.Ended ended =
        mqlab
            .run("bench kafka --vary broker-home=" + folder.resolve("none") + ",x --out s")
            .exits(2);

    assertThat(ended.err()).contains("holds no Kafka server").doesNotContain("Run 1");
    assertThat(folder.resolve("s")).doesNotExist();
  }

  @Test
  void ctrlCKeepsWhatWasMeasured() {
    String bench = "bench " + TestKafka.shared().url() + " --rate 100 --consumers 0 --warmup 0";
    Mqlab.Running running =
        mqlab.start(bench + " --vary duration=300ms,10m --out s").awaitProgress("Run 2 of 10");

    running.process().destroy();

    assertThat(running.await().exits(3).out()).contains("1 passed", "8 never began", "interrupted");
    assertThat(new SeriesFolder(folder.resolve("s")).read().runs())
        .extracting(Series.Entry::state)
        .startsWith(State.FINISHED, State.INTERRUPTED, State.PLANNED);
    assertThat(folder.resolve("s/report.html")).exists();
  }

  @Test
  void aSuiteGoesOnPastARunThatCannotRun() throws Exception {
    Path suite = Files.createDirectory(folder.resolve("suite"));
    Files.writeString(suite.resolve("a.yaml"), "mode: bench\n");
    Files.writeString(suite.resolve("b.yaml"), "mode: bench\ntopic: no-such-topic\n");
    Files.writeString(suite.resolve("c.yaml"), "mode: bench\nsize: 10B\n");

    mqlab.run("run suite --repeat 1 --out s --target " + TestKafka.shared().url() + BRIEF).exits(3);

    assertThat(new SeriesFolder(folder.resolve("s")).read().runs())
        .extracting(Series.Entry::state)
        .containsExactly(State.FINISHED, State.COULD_NOT_RUN, State.FINISHED);
  }

  @Test
  void theStandardSuiteLoadsAndADryRunLeavesNothing() {
    Mqlab.Ended ended =
        mqlab.run("run --dry-run", Mqlab.CHECKOUT.resolve("examples/suite").toString()).exits(0);

    assertThat(ended.out().lines().filter(line -> line.startsWith("--- # "))).hasSize(13);
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  @Test
  void runsOpenMessagingFilesOnAnotherClusterThanTheDrivers() throws Exception {
    Files.writeString(folder.resolve("w.yaml"), OmbSamples.WORKLOAD);
    Files.writeString(folder.resolve("d.yaml"), OmbSamples.KAFKA_DRIVER);
    String smaller = " --replicas 1 --messages 600 --rate 1k --target " + TestKafka.shared().url();

    RunResult result = mqlab.run("run w.yaml --driver d.yaml" + smaller).exits(0).result();

    assertThat(result.messages().received()).isEqualTo(2 * 600);
    assertThat(result.settings()).containsEntry("producer.linger.ms", "3");
  }

  private static Stream<RunResult> results(SeriesFolder series) {
    return series.read().runs().stream().map(entry -> series.run(entry).readResult());
  }

  private static void limit(TestKafka kafka, double bytesPerSecond, String... kinds)
      throws Exception {
    Map<String, String> everyClient = new HashMap<>();
    Stream.of(kinds).forEach(kind -> everyClient.put(kind, null));
    ClientQuotaAlteration quota =
        new ClientQuotaAlteration(
            new ClientQuotaEntity(everyClient),
            List.of(new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond)));
    kafka.admin().alterClientQuotas(List.of(quota)).all().get();
  }
}
