package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The search's result depends on the machine's noise, so this holds it only to its promises. */
class TuneIT {
  @TempDir Path folder;

  @Test
  void itMeasuresCandidatesAndNeverTouchesDurability() throws IOException {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "tune "
                    + TestKafka.shared().url()
                    + " --size 100B --rate 200 --budget 30s --json --out tuned --set"
                    + " producer.batch.size=0 --set producer.acks=all");

    assertThat(run.exitCode()).as(run.err()).isIn(ExitCode.PASS, ExitCode.UNKNOWN);
    TuneResult result = Json.parse(run.out(), TuneResult.class);
    assertThat(result.candidates())
        .filteredOn(it -> it.deliveredPerSecond() != null)
        .hasSizeGreaterThan(1);
    try (Stream<Path> trials = Files.list(folder.resolve("tuned/trials"))) {
      assertThat(trials.map(it -> new RunFolder(it).readResult().settings().get("producer.acks")))
          .containsOnly("all");
    }
    Properties producer = new Properties();
    producer.load(new StringReader(Mqlab.read(folder.resolve("tuned/producer.properties"))));
    assertThat(producer)
        .containsEntry("acks", "all")
        .containsEntry("batch.size", result.recommended().getOrDefault("producer.batch.size", "0"));
    assertThat(folder.resolve("tuned/report.html"))
        .content()
        .contains("Latency against throughput");
    assertThat(
            InProcess.run("report", folder.resolve("tuned"), "--json").exits(run.exitCode()).out())
        .isEqualTo(run.out());
  }
}
